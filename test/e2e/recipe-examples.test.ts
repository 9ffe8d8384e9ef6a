import { afterAll, afterEach, beforeEach, expect, test } from "bun:test";
import { join } from "node:path";
import { ROOT } from "../support/basics.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop, type TestShop } from "../support/shop.ts";

const page = await Bun.file(join(ROOT, "docs/recipes.md")).text();
const examples = [...page.matchAll(/```json\n(.*?)```/gs)].map(([, json]) => JSON.parse(json!));
const pincer = new Pincer();
let shop: TestShop;

// Not every example can be undone, so each gets a new shop.
beforeEach(() => {
  shop = startTestShop({ products: 20 });
  return pincer.use(shop);
}, 120_000);
afterEach(() => shop.stop());
afterAll(() => pincer[Symbol.asyncDispose]());

const state = () => shop.snapshot().map(({ updatedAt: _, ...product }) => product);

/** What each example does to the shop, and the inputs that it needs. */
const EFFECTS: Record<string, { rows?: number; inputs?: () => string[]; check(before: any[], job: any): void }> = {
  raise_tents: { rows: 3, check: (before) => expect(shop.product(2).price).toBeCloseTo(before[1].price * 1.05, 1) },
  restock_all: {
    check: (before) => expect(shop.products().map(({ stock }) => stock)).toEqual(before.map(({ stock }) => stock + 10)),
  },
  restock: { rows: 3, check: (before) => expect(shop.product(8).stock).toBe(before[7].stock + 10) },
  end_clearance: { rows: 4, check: () => expect(shop.products({ tag: "clearance" })).toEqual([]) },
  delete_drafts: { rows: 1, check: () => expect(shop.products()).toHaveLength(19) },
  book_delivery: { rows: 2, check: (before) => expect(shop.product(2).stock).toBe(before[1].stock + 12) },
  compare_prices: {
    rows: 3,
    check: (before, job) => expect(job.rows[1].after).toEqual({ dearerBy: before[1].price - before[0].price }),
  },
  stock_from_sheet: {
    rows: 1,
    inputs: () => ["--input", `sheet=${pincer.file("stock.csv", `SKU,Quantity\n${shop.product(4).sku},77\n`)}`],
    check: () => expect(shop.product(4).stock).toBe(77),
  },
};

test.each(examples)("the example $id does what the page says, and is undone where it can be", async (recipe) => {
  const before = state();
  const { rows = before.length, inputs, check } = EFFECTS[recipe.id]!;
  const job = await pincer.json("run", pincer.file("recipe.json", recipe), "--yes", ...(inputs?.() ?? []));
  expect(job.counts).toMatchObject({ total: rows, done: rows });
  check(before, job);
  if (!(recipe.action || recipe.resource) || !(recipe.set || recipe.add)) return;
  await pincer.json("jobs", "undo", job.id, "--yes");
  expect(state()).toEqual(before);
});
