import { afterAll, expect, test } from "bun:test";
import { allDone, openDesk } from "../support/desk.ts";
import { SHOPIFY_LOCATION, SHOPIFY_TOKEN, startShopify } from "../support/shopify.ts";

const shopify = startShopify(12);
const desk = await openDesk({ PINCER_SECRET_SHOPIFY: SHOPIFY_TOKEN, PINCER_SECRET_SHOPIFY_HOST: "127.0.0.1" });
await desk.install("shopify", shopify.url);
const restock = { query: "tag:backpack", location: SHOPIFY_LOCATION };
const stock = () => shopify.variants.map(({ available }) => available);

afterAll(async () => {
  await desk.close();
  await shopify.stop();
});

test("a list follows its cursor to the last page", async () => {
  expect(await desk.ids("shopify_list_prices", { first: 5 })).toHaveLength(12);
});

test("a restock waits out throttling, and can be undone", async () => {
  const before = stock();
  desk.atWrite(3, () => (shopify.throttleNext = 1));
  const job = await desk.run("shopify_restock", restock);
  expect(job).toMatchObject(allDone(12));
  expect(stock()).toEqual(before.map((units) => units + 10));
  expect(await desk.undo(job)).toMatchObject(allDone(12));
  expect(stock()).toEqual(before);
});

test("a sale between the read and the write is not overwritten", async () => {
  shopify.variants[0]!.available = 5;
  desk.atWrite(1, () => shopify.variants[0]!.available--);
  const job = await desk.run("shopify_restock", restock);
  expect(job.counts).toMatchObject({ done: 11, skipped: 1 });
  expect(stock()[0]).toBe(4);
});

test("prices are sent as text with two decimals, and a userError is a refusal", async () => {
  expect(await desk.run("shopify_reprice", { query: "tag:backpack", percent: 10 })).toMatchObject(allDone(12));
  expect(new Set(shopify.variants.map(({ price }) => price))).toEqual(new Set(["21.89"]));
  const outcome = await desk.call("shopify_set_price", { id: "none", productId: "none", price: "1.00" });
  expect(outcome).toMatchObject({
    rows: [{ state: "failed", reason: expect.stringContaining("variant does not exist") }],
  });
});
