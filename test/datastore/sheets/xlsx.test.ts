import { expect, test } from "bun:test";
import { strToU8, zipSync } from "fflate";
import { typeTable } from "../../../src/datastore/index.ts";
import { readWorkbook } from "../../../src/datastore/sheets/xlsx.ts";
import { rowsXml, workbook } from "../../support/xlsx.ts";

const STOCK = { SKU: "string", Quantity: "number" } as const;
const HEADER = ["SKU", "Quantity"];
const RECALCULATE = { calculation: '<calcPr fullCalcOnLoad="1"/>' };

async function read(file, columns?) {
  const sheet = { kind: "sheet", name: "stock.xlsx", tabs: await readWorkbook(file, "stock.xlsx") };
  return typeTable(sheet, columns, { name: "sheet", key: "SKU" }).lines.map(({ values }) => values);
}
const rowsOf = async (file, columns) => (await read(file, columns)).map(Object.values);

test.each<[string, (xml: string) => string]>([
  ["single quotes", (xml) => xml.replaceAll('"', "'")],
  ["indentation", (xml) => xml.replaceAll("><", ">\n  <")],
  ["a prefix", (xml) => (xml.includes("/main") ? xml.replace(/<(\/?)/g, "<$1x:").replace("xmlns=", "xmlns:x=") : xml)],
  ["another prefix for links", (xml) => xml.replace("xmlns:r=", "xmlns:q=").replaceAll("r:id", "q:id")],
  ["no cell addresses", (xml) => xml.replace(/ r="\w+"/g, "")],
  ["spaces in tags", (xml) => xml.replace(/ (\w+)="/g, '\n$1 = "').replace(/<\/(\w+)>/g, "</$1 >")],
  ["attributes in another order", (xml) => xml.replace(/<(\w+) (\w+="[^"]*") (\w+="[^"]*")/g, "<$1 $3 $2")],
  ["CDATA and character references", (xml) => xml.replace("A&amp;B", "<![CDATA[A&B]]>").replace("<v>9", "<v>&#57;")],
  ["comments", (xml) => xml.replace("</sheetData>", '<!-- <row r="9"><c r="A9"><v>7</v></c></row> -->$&')],
  ["end tags for empty elements", (xml) => xml.replace(/<(\w+)([^<>]*)\/>/g, "<$1$2></$1>")],
  ["runs of rich text", (xml) => xml.replace("<t>A&amp;B</t>", "<r><t>A&amp;</t></r><r><rPr><b/></rPr><t>B</t></r>")],
  ["absolute paths", (xml) => xml.replace('Target="xl', 'Target="/xl').replace('Target="work', 'Target="/xl/work')],
  ["a byte-order mark", (xml) => `\uFEFF<?xml version="1.0" encoding="UTF-8"?>\r\n${xml}`],
])("a workbook whose XML has %s reads the same", async (_, spell) => {
  const rows = [
    ["SKU", "Title", "Quantity", "Starts"],
    [{ zeros: 123 }, "A&B", 9, { date: 44973 }],
  ];
  const file = workbook({ Stock: rows }, { spell, chartTab: true, properties: '<workbookPr date1904="true"/>' });
  expect(await rowsOf(file, { SKU: "string", Title: "string", Quantity: "number", Starts: "date" })).toEqual([
    ["00123", "A&B", 9, "2027-02-17"],
  ]);
});

test.each(["A1048576", "XFD1048576"])("a cell at %s that only has a style does not count", async (address) => {
  const xml = `${rowsXml([HEADER, ["A-1", 9]])}<row r="1048576"><c r="${address}" s="1"/></row>`;
  expect(await rowsOf(workbook({ Stock: xml }), STOCK)).toEqual([["A-1", 9]]);
});

test.each([
  ["no result", "<f>4+5</f>", {}],
  ["an empty result", "<f>4+5</f><v></v>", RECALCULATE],
  ["0, to be recalculated", "<f>4+5</f><v>0</v>", RECALCULATE],
])("a formula saved with %s is refused, but only where it is used", async (_, xml, options) => {
  const file = workbook({ Stock: [HEADER, ["A-1", { xml }]] }, options);
  await expect(read(file, STOCK)).rejects.toThrow(/row 2, column "Quantity".*=4\+5.*save it once/);
  expect(await rowsOf(file, { SKU: "string" })).toEqual([["A-1"]]);
});

test("a formula gives its saved result, also 0 or nothing, and an error is an empty cell", async () => {
  const cells = [
    { xml: "<f>1-1</f><v>0</v>" },
    { xml: '<f>""</f><v></v>', type: "str" },
    { xml: "<f>1/0</f><v>#DIV/0!</v>", type: "e" },
  ];
  const file = workbook({ Stock: [HEADER, ...cells.map((cell, at) => [`A-${at}`, cell])] });
  expect(await rowsOf(file, STOCK)).toEqual([["A-0", 0], ["A-1"], ["A-2"]]);
});

test("a code too long for a spreadsheet's numbers is refused, and a barcode keeps its digits", async () => {
  const withCode = (digits) => read(workbook({ Stock: [["SKU"], [{ xml: `<v>${digits}</v>` }]] }), { SKU: "string" });
  expect(await withCode("5012345678900")).toEqual([{ SKU: "5012345678900" }]);
  for (const digits of ["8123456789012345678", "4111111111111110"])
    await expect(withCode(digits)).rejects.toThrow("rounded");
});

test("a merged cell's value is in each of its rows, and a merged title or note is no data", async () => {
  const rows = [["Spring list"], ["SKU", "Price"], ["A-1", 70], ["A-2"], ["A-3"], ["Ask before ordering"], ["A-4", 5]];
  const file = workbook({ Stock: rows }, { merged: ["A1:B1", "B3:B5", "A6:B6"] });
  expect(await rowsOf(file, { SKU: "string", Price: "number" })).toEqual([
    ["A-1", 70],
    ["A-2", 70],
    ["A-3", 70],
    ["Ask before ordering"],
    ["A-4", 5],
  ]);
});

test("the columns of a two-row header go by their own title, or by both", async () => {
  const rows = [
    ["SKU", "Price", null, "Stock"],
    [null, "Retail", "Trade"],
    ["A-1", 70, 50, 3],
  ];
  const file = workbook({ Stock: rows }, { merged: ["A1:A2", "B1:C1", "D1:D2"] });
  expect(await rowsOf(file, { SKU: "string", Trade: "number", Stock: "number" })).toEqual([["A-1", 50, 3]]);
  expect(await rowsOf(file, { SKU: "string", Stock: "number" })).toEqual([["A-1", 3]]);
  expect(await rowsOf(file, { SKU: "string", "Price Retail": "number" })).toEqual([["A-1", 70]]);
  expect(await read(file)).toEqual([{ SKU: "A-1", "Price Retail": 70, "Price Trade": 50, Stock: 3 }]);
  await expect(read(file, { SKU: "string", Price: "number" })).rejects.toThrow('two columns called "Price"');
});

test.each([
  ["of another kind", zipSync({ "content.xml": strToU8("<office:document-content/>") })],
  ["damaged or cut short", workbook({ Stock: [HEADER] }).subarray(0, 500)],
  ["damaged or cut short", workbook({ Stock: '<row r="1"><c r="A1><v>1</v></c></row>' })],
])("an archive that is no workbook is refused as %s", async (cause, file) => {
  await expect(read(file, STOCK)).rejects.toThrow(
    new RegExp(`^stock.xlsx cannot be read as a workbook: it is ${cause}.*save it`),
  );
});
