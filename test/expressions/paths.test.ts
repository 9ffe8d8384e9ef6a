import { expect, test } from "bun:test";
import { checkPath, queryPath, selectPath } from "../../src/expressions/index.ts";
import { DATA } from "../support/basics.ts";

test.skipIf(!DATA)("paths pass the JSONPath compliance suite", async () => {
  const { tests } = await Bun.file(`${DATA}/jsonpath-cts/cts.json`).json();
  const passes = ({ selector, document, result, results, invalid_selector }: any) => {
    try {
      checkPath(selector, "path");
    } catch {
      return invalid_selector;
    }
    const found = queryPath(document, selector);
    return !invalid_selector && (results ?? [result]).some((allowed: unknown) => Bun.deepEquals(allowed, found));
  };
  expect(tests.length).toBeGreaterThan(600);
  expect(tests.filter((one: unknown) => !passes(one)).map((one: any) => one.name)).toEqual([]);
});

test("a name applied to an array maps over its elements, and gives a list even of one", () => {
  expect(selectPath({ items: [{ id: 1 }, { id: 2 }, {}] }, "$.items.id")).toEqual([1, 2]);
  expect(selectPath({ items: [{ id: 1 }] }, "$.items.id")).toEqual([1]);
  expect(queryPath({ items: [{ id: 1 }] }, "$..id")).toEqual([1]);
});

test("a singular path gives its value, or nothing", () => {
  expect(selectPath([{ id: 1 }], "$")).toEqual([{ id: 1 }]);
  expect(selectPath({ a: [{ b: null }] }, "$.a[0].b")).toBeNull();
  expect(selectPath({}, "$.a")).toBeUndefined();
});

test("a wildcard reads 100,000 rows", () => {
  const items = Array.from({ length: 100_000 }, (_, id) => ({ id }));
  expect(queryPath({ items }, "$.items[*].id")).toHaveLength(100_000);
});

test("a pattern in a filter cannot backtrack", () => {
  expect(queryPath([`${"a".repeat(5000)}!`, "aa"], "$[?match(@, '(a+)+')]")).toEqual(["aa"]);
});

test("a broken path is refused with its place", () => {
  expect(() => checkPath("items[", "response.records")).toThrow(/^response.records: "items\[" is not a JSONPath/);
});
