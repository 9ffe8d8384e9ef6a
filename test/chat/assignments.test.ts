import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { editedValues, parseAssignments } from "../../src/chat/assignments.ts";

test("a value runs to the next name, or is in quotes", () => {
  expect(parseAssignments(" tag=day pack amount=5")).toEqual({ tag: "day pack", amount: "5" });
  expect(parseAssignments('tag=“a b=c” note="" sheet.decimal=,')).toEqual({
    tag: "a b=c",
    note: "",
    "sheet.decimal": ",",
  });
  expect(parseAssignments("note= amount=5")).toEqual({ note: "", amount: "5" });
  expect(parseAssignments("")).toEqual({});
  expect(() => parseAssignments("backpack 5")).toThrow("name=value");
});

test("any quoted values come back as they were", () => {
  const values = fc.dictionary(
    fc.stringMatching(/^[a-z]{1,8}$/),
    fc.string().filter((text) => !text.includes('"')),
  );
  const roundTrip = fc.property(values, (given) => {
    const text = Object.entries(given).map(([name, value]) => `${name}="${value}"`);
    expect(parseAssignments(text.join(" "))).toEqual({ ...given });
  });
  fc.assert(roundTrip, { seed: 2 });
});

test("an edit is values, or else words for the model", () => {
  const names = ["tag", "amount", "add.levels[at='1'].stock"].map((name) => ({ name, value: "1" }));
  expect(editedValues("amount: 20\ntag = tent", names)).toEqual({ amount: "20", tag: "tent" });
  expect(editedValues("tag=tent amount=2", names)).toEqual({ tag: "tent", amount: "2" });
  expect(editedValues("add.levels[at='1'].stock=3", names)).toEqual({ "add.levels[at='1'].stock": "3" });
  const amount = [{ name: "amount", value: "5" }];
  expect(editedValues("20", amount)).toEqual({ amount: "20" });
  for (const other of ["thanks", "你好", "https://shop.test/p?id=5", "shop.test/p?id=5"]) {
    expect(editedValues(other, amount)).toBeUndefined();
    expect(editedValues(other, [{ name: "tag", value: "tent" }])).toBeUndefined();
  }
  expect(editedValues("make it twenty", names)).toBeUndefined();
});
