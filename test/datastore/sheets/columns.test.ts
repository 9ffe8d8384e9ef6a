import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { type ColumnType, typeTable } from "../../../src/datastore/index.ts";

function column(type: ColumnType, cells: unknown[], options: { decimal?: "." | ","; dates?: "dmy" | "mdy" } = {}) {
  const records = cells.map((cell, id) => ({ id, cell }));
  const { lines } = typeTable(records, { id: "number", cell: type }, { name: "sheet", ...options });
  return lines.map(({ values }) => values.cell);
}

test.each<[string, number]>([
  ["0", 0],
  ["1,5", 1.5],
  ["0,125", 0.125],
  [".5", 0.5],
  ["1234.567", 1234.567],
  ["1,234,567", 1234567],
  ["1 200", 1200],
  ["1\u202f200,50\u00a0€", 1200.5],
  ["CHF 1’200.50", 1200.5],
  ["₹12,34,567.00", 1234567],
  ["R$ 19,99", 19.99],
  ["19,- €", 19],
  ["￥１２", 12],
  ["12元", 12],
  ["-$5.00", -5],
  ["($5.00)", -5],
  ["5-", -5],
  ["−5", -5],
  ["'+5", 5],
  ["1.2E+3", 1200],
])("%s is the number %d", (text, number) => {
  expect(column("number", [text])).toEqual([number]);
});

test.each(["15%", "5 pcs", "5k", "1,2,3", "10-20", "-", "$", "(5", "--5", "0x10", "1e999", "1 2", "#REF!"])(
  "%s is refused as a number",
  (text) => expect(() => column("number", [text])).toThrow("is not a number"),
);

test("an empty cell is never 0", () => {
  expect(column("number", ["", "  ", null, "N/A", 0])).toEqual([undefined, undefined, undefined, undefined, 0]);
});

test("1,200 is settled by its column or by an option, and otherwise asked about with its row", () => {
  expect(column("number", ["1,200", "3.5"])).toEqual([1200, 3.5]);
  expect(column("number", ["1,200", "0,0"])).toEqual([1.2, 0]);
  expect(column("number", ["1,200"], { decimal: "." })).toEqual([1200]);
  expect(() => column("number", ["5", "1,200"])).toThrow(/row 2.*"1,200" could be 1200 or 1.2.*sheet.decimal=\./);
  expect(() => column("number", ["1,5", "2.5", "1,200"])).toThrow("could be");
  expect(() => column("number", ["1,5"], { decimal: "." })).toThrow('under "sheet.decimal=."');
});

test("a column in any region's notation is read rightly or asked about, never misread", () => {
  const locale = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "pt-BR", "sv-SE", "zh-CN");
  const numbers = fc.array(fc.tuple(fc.integer({ min: -9e6, max: 9e6 }), fc.constantFrom(1, 100, 1000)), {
    maxLength: 3,
  });
  const property = fc.property(locale, numbers, (region, fractions) => {
    const values = fractions.map(([whole, divisor]) => whole / divisor);
    let read: unknown;
    try {
      read = column(
        "number",
        values.map((value) => value.toLocaleString(region)),
      );
    } catch (error) {
      return void expect(String(error)).toContain("could be");
    }
    expect(read).toEqual(values);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each([
  "2027/2/17",
  "20270217",
  "2027年2月17日",
  "17/02/2027",
  "2/17/27",
  "17. 2. 2027",
  "17-Feb-27",
  "Wednesday, February 17th, 2027",
  "17 de febrero de 2027",
  "17 févr. 2027",
  "2027-02-17 00:00:00",
  "46435",
])("%s is the date 2027-02-17", (text) => {
  expect(column("date", [text])).toEqual(["2027-02-17"]);
});

test("a date keeps its time and offset", () => {
  expect(column("date", ["2/17/2027 1:05 PM", "2027-02-17T00:00:00.000Z", "2027-02-17 19:00:00 -0500"])).toEqual([
    "2027-02-17T13:05:00",
    "2027-02-17T00:00:00.000Z",
    "2027-02-17T19:00:00-05:00",
  ]);
});

test.each(["2027-02-30", "13/13/2027", "Feb 2027", "17 Feb", "soon", "2027-02-17 25:00"])(
  "%s is refused as a date",
  (text) => {
    expect(() => column("date", [text])).toThrow("is not a date");
  },
);

test("03/04/2027 is settled by its column or by an option, and otherwise asked about with its row", () => {
  expect(column("date", ["03/04/2027", "25/04/2027"])[0]).toBe("2027-04-03");
  expect(column("date", ["03/04/2027", "04/25/2027"])[0]).toBe("2027-03-04");
  expect(column("date", ["03/04/2027"], { dates: "mdy" })).toEqual(["2027-03-04"]);
  expect(column("date", ["03.04.2027"])).toEqual(["2027-04-03"]);
  expect(() => column("date", ["04/04/2027", "03/04/2027"])).toThrow(
    /row 2.*2027-04-03 or 2027-03-04.*sheet.dates=dmy/,
  );
});

test("yes and no are read in their usual spellings", () => {
  expect(column("boolean", ["TRUE", "yes", 1, "FALSCH", "否", false])).toEqual([true, true, true, false, false, false]);
  expect(() => column("boolean", ["maybe"])).toThrow("neither true nor false");
});

test("text stays as it is, and a code that a spreadsheet rounded is refused", () => {
  expect(column("string", ["007", "NA", 14, "'90s jacket", "1E5"])).toEqual(["007", "NA", "14", "'90s jacket", "1E5"]);
  expect(() => column("string", ["4.00638E+12"])).toThrow("rounded");
});
