import { afterAll, expect, test } from "bun:test";
import { NoDeprecatedCustomRule, parse, specifiedRules, validate } from "graphql";
import { allDone, openDesk } from "../support/desk.ts";
import { SHOPIFY_CLIENT, SHOPIFY_LOCATION, SHOPIFY_TOKEN, startShopify } from "../support/shopify.ts";

const shopify = await startShopify(12);
const desk = await openDesk({ PINCER_SECRET_SHOPIFY: SHOPIFY_TOKEN, PINCER_SECRET_SHOPIFY_HOST: "127.0.0.1" });
await desk.install("shopify", shopify.url);
const restock = { query: "tag:backpack", location: SHOPIFY_LOCATION };
const stock = () => shopify.variants.map(({ available }) => available);

afterAll(async () => {
  await desk.close();
  await shopify.stop();
});

const change = (recipe: object) => desk.run(desk.pincer.file("change.json", { id: "change", ...recipe }), {});

test("every operation fits Shopify's published schema, and uses nothing that is deprecated", () => {
  const rules = [...specifiedRules, NoDeprecatedCustomRule];
  const problems = desk.parts.library.skills
    .list()
    .flatMap(({ id, api }: any) =>
      validate(shopify.schema, parse(api.body.query), rules).map((error) => `${id}: ${error.message}`),
    );
  expect(problems).toEqual([]);
});

test("a client id and secret are traded for a token", async () => {
  const PINCER_SECRET_SHOPIFY = `${SHOPIFY_CLIENT.id}:${SHOPIFY_CLIENT.secret}`;
  const other = await openDesk({ PINCER_SECRET_SHOPIFY, PINCER_SECRET_SHOPIFY_HOST: "127.0.0.1" });
  try {
    await other.install("shopify", shopify.url);
    expect(await other.ids("shopify_list_locations")).toEqual([SHOPIFY_LOCATION]);
  } finally {
    await other.close();
  }
});

test("a search field that Shopify would ignore is an error, and plans nothing", async () => {
  const { code, err } = await desk.pincer.run(
    "run",
    "shopify_reprice",
    "--input",
    "query=status:draft",
    "--input",
    "percent=5",
    "--yes",
  );
  expect([code === 0, err]).toEqual([false, expect.stringMatching(/status.*Invalid search field/)]);
  expect(await desk.ids("shopify_list_variants", { query: "product_status:draft" })).toHaveLength(4);
});

test("the resources change prices, stock and tags, each with undo, and one product's variants never collide", async () => {
  const before = structuredClone(shopify.variants);
  shopify.mutations = 0;
  const jobs = [
    await change({ resource: "variants", set: { price: 20.5, compareAtPrice: "{% price + 10 %}" } }),
    await change({ resource: "stock", filter: { locationId: SHOPIFY_LOCATION }, add: { available: 3 } }),
    await change({ resource: "products", set: { tags: "{% $append(tags, 'sale') %}" } }),
  ];
  expect(jobs).toMatchObject([allDone(12), allDone(12), allDone(3)]);
  expect(shopify.variants).toMatchObject(
    before.map(({ price, available }) => ({
      price: "20.50",
      compareAtPrice: (Number(price) + 10).toFixed(2),
      available: available + 3,
      product: { tags: ["backpack", "sale"] },
    })),
  );
  expect(shopify.mutations).toBeLessThanOrEqual(4 + 2 + 3);
  for (const job of jobs) expect(await desk.undo(job)).toMatchObject({ state: "done" });
  expect(shopify.variants).toEqual(before);
  expect(shopify.collisions).toBe(0);
});

test("a sale between a batch's read and its write skips that row alone", async () => {
  const before = stock();
  desk.atWrite(2, () => shopify.variants[6]!.available--);
  const job = await change({ resource: "stock", filter: { locationId: SHOPIFY_LOCATION }, add: { available: 3 } });
  expect(job.counts).toMatchObject({ done: 11, skipped: 1 });
  expect(stock()).toEqual(before.map((units, at) => units + (at === 6 ? -1 : 3)));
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
  expect(shopify.collisions).toBe(0);
  const outcome = await desk.call("shopify_set_price", { id: "none", productId: "none", price: "1.00" });
  expect(outcome).toMatchObject({
    rows: [{ state: "failed", reason: expect.stringContaining("variant does not exist") }],
  });
});
