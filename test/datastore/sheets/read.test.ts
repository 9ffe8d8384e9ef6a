// Slow: it reads files at the stated limits.
import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import * as fc from "fast-check";
import {
  type ColumnType,
  csvHeader,
  csvLine,
  MAX_FILE_BYTES,
  readSheet,
  typeTable,
} from "../../../src/datastore/index.ts";
import { InputError } from "../../../src/errors.ts";
import { DATA } from "../../support/basics.ts";
import { workbook } from "../../support/xlsx.ts";

type Columns = Record<string, ColumnType>;

const COLUMNS: Columns = { SKU: "string", "Unit Price": "number", Starts: "date" };
const CLEAN = "SKU,Unit Price,Starts\n00123,1299.5,2027-02-17\nA-7,,2027-03-04\n";
const LINES = [
  { SKU: "00123", "Unit Price": 1299.5, Starts: "2027-02-17" },
  { SKU: "A-7", Starts: "2027-03-04" },
];

async function read(file: string | Uint8Array, columns?: Columns) {
  const sheet = await readSheet(typeof file === "string" ? Buffer.from(file) : file, "stock.csv");
  // A sheet is stored as JSON before it is typed.
  return typeTable(JSON.parse(JSON.stringify(sheet)), columns, { name: "sheet" }).lines.map(({ values }) => values);
}

test.each<[string, string | Uint8Array]>([
  ["nothing special", CLEAN],
  ["tabs", CLEAN.replaceAll(",", "\t")],
  ["bars", CLEAN.replaceAll(",", "|")],
  ["a sep= line", `sep=;\r\n${CLEAN.replaceAll(",", ";")}`],
  ["a byte-order mark", `\uFEFF${CLEAN}`],
  ["Windows line ends", CLEAN.replaceAll("\n", "\r\n")],
  ["old Mac line ends", CLEAN.replaceAll("\n", "\r")],
  ["mixed line ends", CLEAN.replace("\n", "\r\n")],
  ["UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le")],
  ["big-endian UTF-16", Buffer.from(`\uFEFF${CLEAN}`, "utf16le").swap16()],
  ["a title and blank rows", `Stock, spring\n\n,,\n${CLEAN.replace("A-7", "\n,,\nA-7")}\n\n`],
  ["a repeated header", CLEAN.replace("A-7", "SKU,Unit Price,Starts\nA-7")],
  ["other case and spacing", CLEAN.replace("SKU,Unit Price", " sku ,UNIT_price")],
  ["spaces before quotes", `"SKU", "Unit Price", "Starts"\n"00123", "1,299.50", "2027-02-17"\n"A-7", "", "2027-03-04"`],
  ["German habits", "Preise, netto\nSKU;Unit Price;Starts\n00123;1.299,50 €;17.02.2027\nA-7;;04.03.2027"],
  ["American habits", "Starts,Note,SKU,Unit Price\n2/17/2027,x,'00123,\"$1,299.50\"\n3/4/2027,y,'A-7,"],
  ["a formula that keeps zeros", CLEAN.replace("00123", '="00123"')],
  ["JSON", JSON.stringify({ page: 1, data: { items: LINES } })],
  [
    "a workbook",
    workbook({
      Notes: [["Read me"]],
      Stock: [
        ["Spring prices"],
        [],
        ["sku", "Unit price", "Starts"],
        [{ zeros: 123 }, 1299.5000000000002, { date: 46435 }],
        ["A-7", null, "4 Mar 2027"],
      ],
    }),
  ],
])("a file with %s gives the lines of a clean one", async (_, file) => {
  expect(await read(file, COLUMNS)).toStrictEqual(LINES);
});

test("with no columns named, the header is still found under a title", async () => {
  expect(await read("Stock list\n\nSKU,Qty,Qty\n007,1,2")).toEqual([{ SKU: "007", Qty: "1", "Qty (column 3)": "2" }]);
});

test("a long id in JSON keeps its digits", async () => {
  expect(await read('[{"id": 820982911946154508}]', { id: "string" })).toEqual([{ id: "820982911946154508" }]);
});

test("an empty file is a table with no lines", async () => {
  for (const file of ["", "SKU,Unit Price,Starts\n", "[]"]) expect(await read(file, COLUMNS)).toEqual([]);
});

const filled = [Object.keys(COLUMNS), ["a", 1, null]];

test.each<[string, string | Uint8Array]>([
  ['no column "Starts". It has "SKU", "Unit Price", "Begins"', CLEAN.replace("Starts", "Begins")],
  ['two columns called "SKU"', CLEAN.replace("Starts", "Starts,sku")],
  ["row 2 has 4 cells, but the header has 3", CLEAN.replace("1299", "1,299")],
  ["row 4 has 4 cells, but the header has 3", `${CLEAN}B,1,200,`],
  ["row 4: a quoted cell does not end", `${CLEAN}"B,1`],
  ['row 5, column "Unit Price": "lots"', `Title\n${CLEAN}B,lots,`],
  ["is not a table", "%PDF-1.7"],
  ["line 3 holds a zero byte", CLEAN.replace("A-7", "A\0")],
  ["is a web page", "<!doctype html><title>Log in</title>"],
  ["is not valid JSON", '[{"SKU": "a"}, {"SK'],
  ["old .xls workbook", Buffer.from("d0cf11e0a1b11ae1", "hex")],
  ["cannot be read as a workbook", workbook({ A: filled }).subarray(0, 300)],
  ['several tabs ("March", "April")', workbook({ March: filled, April: filled })],
  ["5 million cells", ",".repeat(5_000_001)],
  ["250,000 rows", `SKU,Quantity\n${"A,1\n".repeat(250_000)}`],
  ["5 million cells", workbook({ A: '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>' })],
  ["larger than 20 MB", new Uint8Array(MAX_FILE_BYTES + 1)],
])("a bad file is refused with: %s", async (message, file) => {
  const error = await read(file, COLUMNS).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(message);
});

test("a workbook that unpacks past the cap is refused", async () => {
  await expect(read(workbook({ A: " ".repeat(101 * 1024 * 1024) }))).rejects.toThrow("unpacks to more than 100 MB");
});

test("any text is read, or refused with a message", async () => {
  const piece = fc.constantFrom("SKU", "Starts", "Unit Price", ",", ";", "\n", "\r", '"', "1", ".", "[", "{", " ", "é");
  const property = fc.asyncProperty(fc.array(piece, { size: "medium" }), async (pieces) => {
    for (const columns of [COLUMNS, undefined]) {
      const result = await read(pieces.join(""), columns).catch((error) => error);
      expect(Array.isArray(result) || result instanceof InputError).toBe(true);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("text that starts like a formula is written as text, and numbers as numbers", () => {
  expect(csvLine(["=1+1", "+1", "-a", "@x", " =1", "a;=1", -5, "-5.50", null, ["a"], false])).toBe(
    `'=1+1,'+1,'-a,'@x,' =1,"a;=1",-5,-5.50,,"[""a""]",false\r\n`,
  );
  expect(csvHeader(["库存"])).toBe("\uFEFF库存\r\n");
});

test("what Pincer writes, it reads back", async () => {
  const unit = fc.constantFrom(...'a0,;\t"\n=+-@ 包');
  const text = fc.string({ unit, minLength: 1 }).filter((value) => value === value.trim() && !value.startsWith('="'));
  const property = fc.asyncProperty(fc.array(fc.record({ key: text, label: text })), async (rows) => {
    const file = csvHeader(["key", "label"]) + rows.map(({ key, label }) => csvLine([key, label])).join("");
    expect(await read(file, { key: "string", label: "string" })).toEqual(rows);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.skipIf(!DATA)("every file of csv-spectrum gives its expected rows, less the empty cells", async () => {
  const names = readdirSync(`${DATA}/csv-spectrum/csvs`);
  expect(names).toHaveLength(11);
  for (const name of names) {
    const json = await Bun.file(`${DATA}/csv-spectrum/json/${name.replace(".csv", ".json")}`).text();
    const expected = JSON.parse(json, (_, value) => (value === "" ? undefined : value));
    const csv = await Bun.file(`${DATA}/csv-spectrum/csvs/${name}`).text();
    // A copy of the set may have lost the line ends that these files are named for.
    expect(await read(name.includes("crlf") ? csv.replace(/\r?\n/g, "\r\n") : csv)).toEqual(expected);
  }
});

test.skipIf(!DATA)("Shopify's product exports are read", async () => {
  const file = (name: string) => Bun.file(`${DATA}/shop-csv/shopify-${name}.csv`).bytes();
  const variants = await read(await file("solidus-variants"), {
    "Variant Price": "number",
    "Variant Inventory Qty": "number",
  });
  expect(variants.slice(0, 3).map(Object.values)).toEqual([
    [10, 100],
    [20, 150],
    [30, 150],
  ]);
  const [lamp] = await read(await file("packt-products"), {
    Tags: "string",
    Published: "boolean",
    "Variant Price": "number",
  });
  expect(lamp).toEqual({ Tags: "Black, Lamp", Published: true, "Variant Price": 69.99 });
  expect((await read(await file("packt-products")))[1]?.Handle).toBe("black-armchairs");
});
