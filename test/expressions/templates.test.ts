import { expect, test } from "bun:test";
import * as fc from "fast-check";
import jsonata from "jsonata";
import { InputError } from "../../src/errors.ts";
import {
  checkPattern,
  checkTemplate,
  dateVariables,
  evaluate,
  isReservedName,
  matchesPattern,
  render,
  usesVariable,
} from "../../src/expressions/index.ts";

const run = (source: string, context: unknown = {}) => evaluate(source, context, dateVariables(0, "UTC"));

test("only a whole {% %} string is evaluated, and what yields nothing is dropped", async () => {
  const template = { a: "{% id %}", b: "id {% id %}", c: ["{% no %}", "{% $n * 1.1 %}"], d: "{% no %}", e: null };
  expect(await render(template, { id: 0 }, { n: 1300 })).toStrictEqual({ a: 0, b: "id {% id %}", c: [1430], e: null });
});

test("a row's text is never evaluated", async () => {
  expect(await render("{% title %}", { title: "{% 1 + 1 %}" }, {})).toBe("{% 1 + 1 %}");
});

test("a field reference gives what JSONata gives", async () => {
  const name = fc.constantFrom("a", "b", "length", "constructor");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, "", "x", null, false, [], [1], [1, 2]),
      fc.dictionary(name, tie("value"), { noNullPrototype: true }),
      fc.array(fc.record({ a: fc.nat() }, { noNullPrototype: true })),
    ),
  }));
  const property = fc.asyncProperty(value, fc.array(name, { minLength: 1, maxLength: 3 }), async (row, names) => {
    for (const source of [names.join("."), `$v.${names.join(".")}`]) {
      const expected = await jsonata(source).evaluate(row, { v: row });
      expect(JSON.stringify(await evaluate(source, row, { v: row }))).toBe(JSON.stringify(expected));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  `$pad("é😀", -5, "ab")`,
  `$pad("x", 3)`,
  `$join(["a", "b"], ", ")`,
  `$distinct([1, "1", 1, {"a": 1, "b": 2}, {"b": 2, "a": 1}])`,
  `$distinct([{"a": 1}, {"a": 1}].a)`,
  `$replace("Ab ab", /(a)(x)?b/i, "$1-")`,
  `$split("a,\u00a0b", /,\\s*/)`,
  `$match("a/1 b/22", /(\\w)\\/(\\d+)/)`,
])("%s gives what JSONata's own functions give", async (source) => {
  expect(JSON.stringify(await run(source))).toBe(JSON.stringify(await jsonata(source).evaluate({})));
});

test.each([
  `$pad("", 2000000000)`,
  "[1..9000000]",
  `($big := $pad("", 1000000); $string([1..1500].$big))`,
  `$reduce([1..40], function($s, $i) { $s & $s }, "x")`,
  `$reduce([1..60], function($o, $i) { {"a": $o, "b": $o} }, 1)`,
  `$join([1..9000].$string(), $pad("", 1000000))`,
])("%s is refused as too large", async (source) => {
  await expect(run(source)).rejects.toThrow("too large");
});

test("patterns cannot backtrack", async () => {
  const text = `${"a".repeat(5000)}!`;
  expect(await run("$contains(text, /^(a+)+$/)", { text })).toBe(false);
  expect(matchesPattern("^(a+)+$", text)).toBe(false);
  expect(matchesPattern("^\\S+$", "tent")).toBe(true);
  expect(() => checkPattern("(?=a)", "pattern")).toThrow("look-arounds");
  expect(() => checkTemplate("{% $contains(a, /(a)\\1/) %}", "where")).toThrow("back-references");
});

test("a result that is no JSON is an error", async () => {
  await expect(run("1 / 0")).rejects.toBeInstanceOf(InputError);
  await expect(run("$sum")).rejects.toThrow("is a function");
  await expect(run("$nope(1)")).rejects.toThrow("no function $nope");
});

test("bad syntax is refused with its place and a hint", () => {
  expect(() => checkTemplate({ a: ["{% x == 1 %}"] }, "args")).toThrow(/^args\.a\[0\]: .*JSONata has =/);
});

test("a variable counts as used only where it is one", () => {
  expect(usesVariable({ a: ["{% stock - $old.stock %}"] }, "old")).toBe(true);
  expect(usesVariable({ a: "{% '$old' & $older %}", b: "$old" }, "old")).toBe(false);
  expect(["count", "today", "amount"].map(isReservedName)).toEqual([true, true, false]);
});

test("$today is the date in the zone", () => {
  expect(dateVariables(Date.parse("2027-02-10T23:30:00Z"), "Asia/Shanghai").today).toBe("2027-02-11");
});

test.each([
  ["2028-02-25", "2028-03-03"],
  ["2027-03-25T09:00:00+01:00", "2027-04-01T09:00:00+01:00"],
  ["2027-12-28T23:59:59.000Z", "2028-01-04T23:59:59.000Z"],
  ["2027/02/10 08:00", "2027/02/17 08:00"],
  ["25.02.2027", "04.03.2027"],
  ["25.02.2027, 08:00", "04.03.2027, 08:00"],
  ["20270225T080000Z", "20270304T080000Z"],
  ["2027.02.25", "2027.03.04"],
  [null, undefined],
])("$addDays keeps the spelling of %s", async (date, expected) => {
  expect(await run("$addDays(date, 7)", { date })).toBe(expected);
});

test("$addDays refuses what is no date", async () => {
  await expect(run("$addDays('2027-02-30', 1)")).rejects.toThrow("needs a date");
  await expect(run("$addDays('03/04/2027', 1)")).rejects.toThrow("needs a date");
});
