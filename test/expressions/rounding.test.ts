import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { evaluate } from "../../src/expressions/index.ts";

test.each([
  ["$round(134.5 * 1.15, 2)", 154.68],
  ["$round(79.5 * 1.15, 2)", 91.43],
  ["$round(1.005, 2)", 1.01],
  ["$round(2.5)", 3],
  ["$round(-2.5)", -3],
  ["$round(-0.4)", 0],
  ["$round(1250, -2)", 1300],
  ["$round(1e21, 2)", 1e21],
  ["$round(0.1, 400)", 0.1],
  ["[0.5, 1.5].$round()", [1, 2]],
  ["$round(nothing)", undefined],
  ["$formatNumber(134.5 * 1.15, '0.00')", "154.68"],
  ["$formatNumber(-1234.565, '#,##0.00;(#,##0.00)')", "(1,234.57)"],
  ["$formatNumber(0.125, '0%')", "13%"],
  ["$formatNumber(2.5, '0 pieces')", "3 pieces"],
  ["$formatNumber(1225, '0.00e0')", "1.23e3"],
  ["$formatNumber(2.345, '0,00', {'decimal-separator': ',', 'grouping-separator': '.'})", "2,35"],
])("%s is %p", async (source, value) => {
  expect(await evaluate(source, {}, {})).toEqual(value);
});

test("a price raised by a percentage rounds as whole-number arithmetic does", () =>
  fc.assert(
    fc.asyncProperty(fc.nat(1_000_000), fc.integer({ min: 1, max: 200 }), async (cents, percent) => {
      const right = Math.floor((cents * percent + 50) / 100) / 100;
      const row = { price: cents / 100, factor: percent / 100 };
      const source = "[$round(price * factor, 2), $formatNumber(price * factor, '0.00')]";
      expect(await evaluate(source, row, {})).toEqual([right, right.toFixed(2)]);
    }),
    { seed: 7, numRuns: 1000 },
  ));
