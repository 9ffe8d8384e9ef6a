import { beforeEach, expect, test } from "bun:test";
import { MINUTE } from "../../src/clock.ts";
import { DataStore, queryInput, readSheet } from "../../src/datastore/index.ts";
import { type Db, openDatabase } from "../../src/db/index.ts";
import { pointers } from "../../src/db/schema/pointers.ts";
import { TestClock } from "../support/clock.ts";

const CHAT = "telegram:1";
let db: Db;
let clock: TestClock;
let store: DataStore;

beforeEach(() => {
  db = openDatabase(":memory:");
  clock = new TestClock();
  store = new DataStore(db, clock);
});

function listing(count: number) {
  const products = Array.from({ length: count }, (_, at) => ({
    id: at + 1,
    title: `Pack ${at + 1}`,
    status: at % 2 ? "inactive" : "active",
    tags: at % 3 ? ["tent"] : ["backpack", "sale"],
    stock: at % 10,
    sale: { startsAt: at === 4 ? "2027-01-03" : null },
  }));
  return { count, data: { products } };
}

const query = (pointer: string, rest: object = {}): Promise<any> =>
  store.query(CHAT, queryInput.parse({ pointer, ...rest }));

test("a result is shown whole up to 3,000 characters, and is a pointer past that", () => {
  expect(store.present(CHAT, "page", "x".repeat(3000))).toHaveLength(3000);
  expect(store.present(CHAT, "skill", { a: 1 })).toBe('{"a":1}');
  expect(store.present(CHAT, "read page", "x".repeat(3001))).toMatch(/ref_read_page_1_\w+: a text of 3001 characters/);
});

test("a summary gives the count, the place of the records, their shape and a sample", () => {
  const summary = store.present(CHAT, "list", listing(100));
  expect(summary).toContain("100 records at $.data.products");
  expect(summary).toContain('status: "active"|"inactive"');
  expect(summary).toContain('sale: {startsAt: null|"2027-01-03"}');
  expect(summary).toContain('{"id":1,"title":"Pack 1"');
});

test("a summary does not grow with the count, and stays short whatever the value", () => {
  const length = (value: unknown) => store.present(CHAT, "list", value).length;
  expect(length(listing(20_000)) - length(listing(50))).toBeLessThan(10);
  const wide = Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`field ${n}`, { text: "x".repeat(99) }]));
  for (const value of [wide, [wide, wide], { ["k".repeat(5000)]: [wide] }, Array(5000).fill(1), "\n".repeat(5000)]) {
    expect(length(value)).toBeLessThanOrEqual(1200);
  }
});

test("pointers in arguments become their values, at any depth", () => {
  const pointer = store.put(CHAT, "list", listing(2));
  const args = { all: pointer, nested: [{ ids: `${pointer}#$.data.products[*].id` }], sku: "ref_blue_1_a", n: 0 };
  expect(store.resolve(CHAT, args)).toEqual({ all: listing(2), nested: [{ ids: [1, 2] }], sku: "ref_blue_1_a", n: 0 });
  expect(() => store.resolve(CHAT, `${pointer}#$.nope`)).toThrow("has nothing at $.nope");
  expect(() => store.resolve("telegram:2", pointer)).toThrow("not of this conversation");
});

test("the least recently used of 50 pointers goes first, in its own conversation only", () => {
  const foreign = store.put("telegram:2", "n", "kept");
  const [first, second] = Array.from({ length: 50 }, (_, n) => store.put(CHAT, "n", n));
  store.resolve(CHAT, first);
  store.put(CHAT, "n", 50);
  expect(store.resolve(CHAT, first)).toBe(0);
  expect(() => store.resolve(CHAT, second)).toThrow("expired");
  expect(store.resolve("telegram:2", foreign)).toBe("kept");
});

test("a pointer expires 30 minutes after its last use, and is then swept", async () => {
  const [used, unused] = [store.put(CHAT, "n", 1), store.put(CHAT, "n", 2)];
  await clock.advance(29 * MINUTE);
  store.resolve(CHAT, used);
  await clock.advance(MINUTE);
  expect(() => store.resolve(CHAT, unused)).toThrow("expired");
  store.sweep();
  expect(db.select({ name: pointers.name }).from(pointers).all()).toEqual([{ name: used }]);
});

test("a filter is exact, and a page says how to go on", async () => {
  const pointer = store.put(CHAT, "list", listing(200));
  const page = await query(pointer, { filter: { status: "active" }, fields: ["id"] });
  expect(page).toMatchObject({ total: 100, nextOffset: 50 });
  expect(page.items).toEqual(Array.from({ length: 50 }, (_, n) => ({ id: 2 * n + 1 })));
  expect((await query(pointer, { filter: { tags: "backpack", stock: "0" } })).total).toBe(7);
  expect(await query(pointer, { path: "$.data.products.id", offset: 199 })).toEqual({
    total: 200,
    offset: 199,
    items: [200],
  });
  expect(await query(pointer, { path: "$.count" })).toBe(200);
});

test("records sort by value, with empty ones last", async () => {
  const pointer = store.put(CHAT, "list", [{ n: "9.5" }, { n: null }, { n: "10" }, { n: "9.25" }]);
  const order = async (sort: unknown) => (await query(pointer, { sort })).items.map(({ n }: any) => n);
  expect(await order("n")).toEqual(["9.25", "9.5", "10", null]);
  for (const sort of ["-n", "n desc", { field: "n", order: "desc" }]) {
    expect(await order(sort)).toEqual(["10", "9.5", "9.25", null]);
  }
});

test("an expression sums, groups and joins over all rows, not one page", async () => {
  const pointer = store.put(CHAT, "list", listing(200));
  const sold = store.put(CHAT, "sold", [{ product: 7 }]);
  expect(await query(pointer, { expression: "$sum(data.products.stock)" })).toBe(900);
  expect(await query(pointer, { filter: { stock: 0 }, expression: "{% $count($) %}" })).toBe(20);
  expect(await query(pointer, { expression: "data.products{status: $count(id)}" })).toEqual({
    active: 100,
    inactive: 100,
  });
  expect(await query(pointer, { expression: `data.products[id in $${sold}.product].title` })).toBe("Pack 7");
});

test("a wrong field or path is an error that shows the right ones", async () => {
  const pointer = store.put(CHAT, "list", listing(5));
  await expect(query(pointer, { filter: { state: "active" } })).rejects.toThrow('They have: "id", "title", "status"');
  await expect(query(pointer, { path: "$.products" })).rejects.toThrow("data: {products: [");
});

test("a long text can be read whole, in pages that are short enough to be shown", async () => {
  const text = '"quoted"\n'.repeat(1000);
  const pointer = store.put(CHAT, "page", text);
  let read = "";
  for (let offset = 0; offset !== undefined; ) {
    const page = JSON.parse(store.present(CHAT, "query", await query(pointer, { offset })));
    read += page.text;
    offset = page.nextOffset;
  }
  expect(read).toBe(text);
});

test("a sheet is summarised and queried as its lines, and handed on as it is", async () => {
  const sheet = await readSheet(Buffer.from("Stock\nSKU;Qty\n007;5\n008;6"), "stock.csv");
  const pointer = store.put(CHAT, "file", sheet);
  expect(store.describe(CHAT, pointer)).toContain('the table "stock.csv", with 2 records');
  expect((await query(pointer, { filter: { Qty: 5 } })).items).toEqual([{ SKU: "007", Qty: "5" }]);
  expect(store.resolve(CHAT, pointer)).toEqual(sheet);
});
