import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { tableOf } from "../../support/sheets.ts";

const STOCK = { SKU: "string", Quantity: "number" } as const;
const DATA = "A-1,9\nB-2,4\n";

test.each<[string, string, string[]]>([
  ["a note with no SKU", `SKU,Quantity\n,to be agreed\n${DATA}`, ["2 note"]],
  ["a note beside the table", "SKU,Quantity,Remark\nA-1,9,\n,,call first\nB-2,4,", ["3 note"]],
  ["a footnote", `SKU,Quantity\n${DATA}Note: counted on Monday,see mail`, ["4 note"]],
  ["a Markdown fence", `\`\`\`csv\nSKU,Quantity\n${DATA}\`\`\``, ["5 note"]],
  ["a row of units", `SKU,Quantity\n,pcs\n${DATA}`, ["2 header"]],
  ["a row of units with a word for the SKU", `SKU,Quantity\ncode,(units)\n${DATA}`, ["2 header"]],
  ["three header rows", `Template=v2,\nSKU,Quantity\nitem_sku,fulfillment#1.quantity\n${DATA}`, ["3 header"]],
  ["its header in two languages", `SKU,Quantity\n货号,数量\n${DATA}`, ["2 header"]],
  ["a repeated header", "SKU,Quantity\nA-1,9\nSKU,Quantity\nB-2,4", ["3 header"]],
  ["totals", `SKU,Quantity\n${DATA}Total:,"1,013"\n合计,13 件`, ["4 total", "5 total"]],
  ["a total beside the SKUs", "Name,SKU,Quantity\nx,A-1,9\ny,B-2,4\nGrand total,,13 pcs", ["4 total"]],
  ["a header in two rows", "SKU,Depot,\n,Shelf,Quantity\nA-1,x,9\nB-2,y,4", []],
])("a sheet with %s gives its data, and lists the rest", async (_, file, passed) => {
  const rows = [
    ["A-1", 9],
    ["B-2", 4],
  ];
  expect(await tableOf(file, STOCK)).toEqual({ rows, passed });
});

test("field codes under the header are passed over also where every column is text", async () => {
  const table = await tableOf("SKU,Title\nitem_sku,item_name\nA-1,Tent", { SKU: "string", Title: "string" });
  expect(table).toEqual({ rows: [["A-1", "Tent"]], passed: ["2 header"] });
});

test.each([`C-3,lots\n${DATA}`, "TENT,lots\nPACK,4", "C-3,pcs"])(
  "a first product with a word for its quantity is refused",
  async (lines) => {
    await expect(tableOf(`SKU,Quantity\n${lines}`, STOCK)).rejects.toThrow(/row 2.*is not a number/);
  },
);

test("a product whose SKU starts with Total is data", async () => {
  expect((await tableOf("SKU,Quantity\nTOTAL-1,9", STOCK)).rows).toEqual([["TOTAL-1", 9]]);
});

test('"not stocked" is an empty cell', async () => {
  expect((await tableOf("SKU,Quantity\nA-1,not stocked\nB-2,4", STOCK)).rows).toEqual([["A-1"], ["B-2", 4]]);
});

test("every filled line under the header is data or is listed", async () => {
  const line = fc.tuple(
    fc.constantFrom("", "A-1", "sku", "Total", "code", "SKU"),
    fc.constantFrom("", "4", "N/A"),
    fc.constantFrom("", "x"),
  );
  const property = fc.asyncProperty(fc.array(line), async (lines) => {
    const { rows, passed } = await tableOf(["SKU,Quantity,Remark", ...lines].join("\n"), STOCK);
    expect(rows.length + passed.length).toBe(lines.filter((cells) => cells.join("")).length);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["tabs", 'SKU\tTitle\tQuantity\nA-1\t"Big, red\t9\nB-2\tTent\t4\nC-3\tPole 40"\t7'],
  ["commas", 'SKU,Title,Quantity\r\nA-1,"Big,9\r\nB-2,Tent,4\r\nC-3,Pole 40",7'],
  ["ditto marks", 'SKU;Title;Quantity\nA-1;";9\nB-2;Tent;4\nC-3;";7'],
  ["the title first", 'Title,SKU,Quantity\n"Big,A-1,9\nTent,B-2,4\nPole 40",C-3,7'],
])("a stray quote that would swallow lines is refused, in a file with %s", async (_, file) => {
  await expect(tableOf(file, STOCK)).rejects.toThrow(/line 2.*closes on line 4/);
});

test("a description of several lines, and inches inside a title, are read", async () => {
  const file = 'SKU,Title,Quantity\nA-1,"Light, dry\nwarm, cheap, red",9\nB-2,Pole 40",4';
  expect((await tableOf(file, STOCK)).rows.flat()).toEqual(["A-1", 9, "B-2", 4]);
});

test("a web page saved as .xls is named, with the remedy", async () => {
  await expect(tableOf("<html><table><tr><td>SKU</td></tr></table></html>", STOCK)).rejects.toThrow(
    /web page.*save it as \.xlsx/,
  );
});

test.each(["", "\uFEFF\r\n", "SKU,Quantity\n,\n", "SKU,Quantity\n,pcs", "[]"])(
  "a given file of %j is refused as empty",
  async (file) => {
    await expect(tableOf(file, STOCK, { refuseEmpty: true })).rejects.toThrow("stock is empty");
  },
);
