import { describe, expect, test } from "bun:test";
import { readSheet } from "../../../src/datastore/index.ts";
import { desk, failureOf, put } from "../desk.ts";

const products = () => ["CUP-001", "MUG-002", "JUG-003"].map((sku, at) => ({ id: at + 1, sku, stock: 10, price: 5 }));
const sheetOf = async (...lines: string[]) => ({ sheet: await readSheet(Buffer.from(lines.join("\n")), "stock.csv") });

const joined = (change: object, join = {}, columns = {}) => ({
  inputs: [{ name: "sheet", type: "table", columns: { SKU: "string", Qty: "number", ...columns } }],
  join: { table: "sheet", column: "SKU", on: "{% sku %}", ...join },
  ...change,
});
const SET = { set: { stock: "{% $line.Qty %}" } };
const TAKE = { add: { stock: "{% -$line.Qty %}" } };

describe("several lines for one row", () => {
  const order = () => sheetOf("SKU,Qty", "CUP-001,2", "CUP-001,2", "MUG-002,2", "MUG-002,3", "JUG-003,1");

  test("add up, and are undone together", async () => {
    const shop = desk(products());
    const job = await shop.run(joined(TAKE), await order());
    expect(shop.stocks()).toEqual([6, 5, 9]);
    expect(job.preview.warnings).toEqual(["Added up, as they share a row: 4 lines of stock.csv (2, 3, 4, 5)."]);
    await shop.undo(job);
    expect(shop.stocks()).toEqual([10, 10, 10]);
  });

  test("count once where they are equal and repeats is once", async () => {
    const shop = desk(products());
    const job = await shop.run(joined(TAKE, { repeats: "once" }), await order());
    expect(shop.stocks()).toEqual([8, 5, 9]);
    expect(job.preview.warnings.join()).toContain("same as an earlier line: 1 line of stock.csv (3)");
  });

  test("are each asked the recipe's where", async () => {
    const shop = desk(products());
    const job = await shop.run(joined({ ...TAKE, where: "{% $line.Qty > 2 %}" }), await order());
    expect(shop.stocks()).toEqual([10, 7, 10]);
    expect(job.preview.warnings.join()).toContain("(where): 4 lines of stock.csv (2, 3, 4, 6)");
  });

  test("are refused where the action would send only one of them", async () => {
    const action = { skill: "put", args: { id: "{% id %}", by: "{% -$line.Qty %}" } };
    expect(await failureOf(desk(products()).plan(joined({ ...TAKE, action }), await order()))).toContain("$old.stock");
  });

  test("do not disagree by an empty cell", async () => {
    const shop = desk(products());
    const sheet = await sheetOf("SKU,View,Qty", "CUP-001,,9.0000", "CUP-001,de,", "MUG-002,de,", "MUG-002,,4");
    const job = await shop.run(joined(SET), sheet);
    expect(shop.stocks()).toEqual([9, 4, 10]);
    expect(job.preview.warnings).toEqual([expect.stringContaining("Merged")]);
  });

  test("that disagree are refused with the column that tells them apart, which join.where picks by", async () => {
    const shop = desk(products());
    const sheet = await sheetOf("SKU,Place,Qty", "CUP-001,Depot,9", "CUP-001,Kiosk,2", "MUG-002,Kiosk,0");
    const plan = (join: object) => shop.plan(joined(SET, join, { Place: "string" }), sheet);
    expect(await failureOf(plan({}))).toMatch(
      /lines 2 and 3 .* CUP-001, but disagree on Qty .* \{% Place = "Depot" %}/,
    );
    expect(await failureOf(plan({ where: "{% Plaice = 'Depot' %}" }))).toContain("Did you mean Place?");
    expect(await failureOf(plan({ where: "{% Place = 'depot' %}", missing: "include" }))).toContain("picks no line");
    const job = await shop.approve(await plan({ where: "{% Place = 'Depot' %}" }));
    expect(shop.stocks()).toEqual([9, 10, 10]);
    expect(job.preview.warnings).toEqual(["Left out by join.where: 2 lines of stock.csv (3, 4)."]);
  });
});

test("given rows that share a key add up, unless they set a field to two values", async () => {
  const shop = desk(products());
  const rows = [2, 2, 3].map((sold) => ({ id: 1, sold }));
  const parts = { source: { rows }, add: { stock: "{% -sold %}" } };
  const job = await shop.run(parts);
  expect([shop.stocks(), job.preview.warnings]).toEqual([[3, 10, 10], [expect.stringContaining("added up")]]);
  const both = { ...parts, add: { stock: 1 }, set: { price: "{% sold %}" }, action: put("stock", "price") };
  expect(await failureOf(shop.plan(both))).toContain("price would be both 2 and 3");
});

test("an empty cell leaves only its own field alone", async () => {
  const shop = desk(products().map((product) => ({ ...product, note: "old" })));
  const set = { ...SET.set, price: "{% $round($line.Price * 2) %}", note: "{% $line.Note & '!' %}" };
  const parts = joined({ set, action: put("stock", "price", "note") }, {}, { Price: "number", Note: "string" });
  const job = await shop.run(parts, await sheetOf("SKU,Qty,Price,Note", "CUP-001,,4,", "MUG-002,0,,new", "JUG-003,,,"));
  expect(shop.items).toMatchObject([
    { stock: 10, price: 8, note: "old" },
    { stock: 0, price: 5, note: "new!" },
    { stock: 10, price: 5, note: "old" },
  ]);
  expect(job.rows.map(({ state }) => state)).toEqual(["done", "done", "skipped"]);
  expect(job.preview.warnings.join()).toContain("An empty cell leaves its field alone in 3 lines");
});

test("every line that matches no row is listed, with the file and the row that it nearly matches", async () => {
  const shop = desk(products());
  const lines = ["Name,SKU,Qty", "Ask the supplier,,soon", ",cup-001,3", ",MUG-002 ,4", ",JUG‑3,9", ",X-1,1", ",X-1,2"];
  const job = await shop.plan(joined({ ...SET, label: "{% 'The ' & sku %}" }), await sheetOf(...lines));
  expect(job.rows.map(({ key }) => key)).toEqual(["2"]);
  expect(shop.jobs.json(job.id, { rows: true })).toMatchObject({
    files: ["stock.csv"],
    unmatched: [
      { row: 2, key: "", file: "stock.csv", text: "Ask the supplier, soon" },
      { row: 3, key: "cup-001", near: { key: "1", label: "The CUP-001", value: "CUP-001" } },
      { row: 5, near: { value: "JUG-003" } },
      { row: 6, key: "X-1" },
      { row: 7, key: "X-1" },
    ],
  });
  expect([...shop.jobs.csv(job.id)].join("")).toContain(
    "line 3 of stock.csv matches no row; it nearly matches CUP-001",
  );
});

test("a misspelt column or join.on is refused, and a table that matches nothing says so", async () => {
  const plan = async (parts: object) => desk(products()).plan(parts, await sheetOf("SKU,Qty", "X-1,1"));
  expect(await failureOf(plan(joined({ set: { stock: "{% $line.qty %}" } })))).toContain("Did you mean $line.Qty?");
  expect(await failureOf(plan(joined(SET, { on: "{% SKU %}" })))).toContain("join.on: no row has SKU");
  expect((await plan(joined(SET))).reason).toBe("3 rows were listed. 3 have no line in stock.csv.");
});
