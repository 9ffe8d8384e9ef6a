// Slow: each test waits out a time limit.
import { expect, test } from "bun:test";
import { evaluate, LimitError, queryPath } from "../../src/expressions/index.ts";

const run = (source: string) => evaluate(source, {}, {});

test("an endless expression is stopped, and those started with it keep their own time", async () => {
  const results = await Promise.allSettled([run("($f := function() { $f() }; $f())"), run("$sum([1..9].($ * 2))")]);
  expect(results).toMatchObject([{ reason: { message: expect.stringContaining("2 seconds") } }, { value: 90 }]);
});

test("endless recursion is an error, not a crash", async () => {
  await expect(run("($f := function($n) { 1 + $f($n) }; $f(1))")).rejects.toBeInstanceOf(LimitError);
});

test("a path that would run for hours is stopped", () => {
  const numbers = Array.from({ length: 500 }, (_, n) => n);
  expect(() => queryPath(numbers, "$[?$[?$[?$[?@<0]]]]")).toThrow("more than 2 seconds");
});
