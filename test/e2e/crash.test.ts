import { afterAll, beforeAll, expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { adjustMany, goodsOf, inBatches } from "../support/goods.ts";
import { Pincer } from "../support/pincer.ts";
import { type ShopHook, startTestShop } from "../support/shop.ts";
import { addTen, adjustByTen, takeDifferences } from "../support/stock-recipes.ts";

const ROWS = 600;
const KILLS = 10;
const LONG = 600_000;

const shop = startTestShop({ products: ROWS });
const pincer = new Pincer();
let answer: ShopHook;

beforeAll(async () => {
  await pincer.serve();
  await pincer.use(shop);
  answer = await takeDifferences(shop, pincer);
  await pincer.json("skills", "import", pincer.file("goods.json", goodsOf(shop)));
}, LONG);

afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await shop.stop();
});

const stocks = () => shop.products().map(({ stock }) => stock);
const show = async (id: string) => JSON.parse((await pincer.run("jobs", "show", id, "--json")).out);

async function plan(recipe: object) {
  shop.writes.length = 0;
  shop.requests.length = 0;
  return JSON.parse((await pincer.run("run", pincer.file("recipe.json", recipe), "--json")).out).id;
}

/** A kill may leave whole batches unknown, and ten such rows in a row pause the job. Rejects at the next kill. */
async function untilDone(id: string) {
  const client = await pincer.client();
  for (;;) {
    const { state, settled } = await client.call("jobs.watch", { id });
    if (settled && (state !== "paused" || (await show(id)).pausedFor !== "failures")) return;
    if (settled) await client.call("jobs.resume", { id });
  }
}

/** Kills the gateway with a write in flight, which the shop has carried out, will carry out late, or never will. */
async function runWithKills(recipe: object, { times = KILLS, every = 50, site = answer } = {}) {
  const id = await plan(recipe);
  const lastWritten: number[] = [];
  let killing: Promise<unknown> | undefined;
  shop.hook = async (request, next) => {
    const kills = lastWritten.length;
    if (!request.isWrite || killing || kills === times || shop.writes.length < every * (kills + 1)) {
      return site(request, next);
    }
    lastWritten.push(request.id!);
    if (kills % 3 === 0) await site(request, next);
    killing = pincer.kill("SIGKILL");
    await killing;
    return kills % 3 === 1 ? site(request, next) : new Response(null, { status: 502 });
  };
  const approving = pincer.run("jobs", "approve", id);
  let watching: Promise<unknown> | undefined;
  for (let kill = 0; kill < times; kill++) {
    await until(() => killing, `kill ${kill + 1}`, 90_000);
    if (kill === 0) expect((await approving).code).toBe(1);
    await watching;
    killing = undefined;
    await pincer.serve();
    watching = untilDone(id).catch(() => {});
  }
  await watching;
  return { job: await show(id), lastWritten };
}

test(
  "with absolute values, a job that is killed ten times ends with every row done and right",
  async () => {
    const before = stocks();
    const { job } = await runWithKills(addTen(ROWS));
    expect([job.state, job.counts]).toEqual([
      "done",
      { total: ROWS, pending: 0, done: ROWS, failed: 0, skipped: 0, unknown: 0 },
    ]);
    expect(stocks()).toEqual(before.map((stock) => stock + 10));
    expect(job.rows.map((row) => [row.before.stock, row.after.stock])).toEqual(before.map((n) => [n, n + 10]));
  },
  LONG,
);

test(
  "with differences, ten kills double nothing, and leave unknown only rows that were in flight",
  async () => {
    const before = stocks();
    const { job, lastWritten } = await runWithKills(adjustByTen(ROWS));
    const added = stocks().map((stock, index) => stock - before[index]!);
    expect(job).toMatchObject({ state: "done", counts: { total: ROWS, pending: 0, failed: 0, skipped: 0 } });
    expect(added).toEqual(job.rows.map(({ state }) => (state === "done" ? 10 : 0)));

    const unknown = job.rows.filter(({ state }) => state === "unknown").map(({ key }) => Number(key));
    expect(unknown).toEqual(expect.arrayContaining(lastWritten.filter((_, kill) => kill % 3 === 2)));
    expect(unknown.length).toBeLessThanOrEqual(3 * KILLS);
    const farFromAKill = (id: number) => lastWritten.every((killedAt) => Math.abs(id - killedAt) > 20);
    expect(unknown.filter(farFromAKill)).toEqual([]);
  },
  LONG,
);

const values = () => shop.snapshot().map(({ updatedAt: _, ...product }) => product);
const inState = (job: any, wanted: string) => job.rows.filter(({ state }) => state === wanted);
const undo = (job: any) => pincer.run("jobs", "undo", job.id, "--yes");

test(
  "with two calls for a row, kills between and during them repeat neither, and Undo takes back what landed",
  async () => {
    const before = values();
    const recipe = { id: "both", resource: "goods", limit: 30, set: { price: 1.5 }, add: { stock: 10 } };
    const { job } = await runWithKills(recipe, { times: 3, every: 13 });
    expect(job).toMatchObject({ state: "done", counts: { total: 30, pending: 0, failed: 0, skipped: 0 } });
    const changes = values().map(({ price, stock }, at) => [price, stock - before[at]!.stock]);
    expect(changes.slice(0, 30)).toEqual(job.rows.map(({ state }) => [1.5, state === "done" ? 10 : 0]));
    expect(job.counts.unknown).toBeLessThanOrEqual(9);
    for (const { reason } of inState(job, "unknown")) expect(reason).toStartWith("price changed, but stock may not");
    await undo(job);
    expect(values()).toEqual(before);
  },
  LONG,
);

test(
  "kills create no record twice, though no field is unique, and Undo deletes those that were made",
  async () => {
    const before = values();
    const create = Array.from({ length: 20 }, (_, n) => ({ sku: `NEW-${n}`, title: `New ${n}`, price: 2.5 }));
    const { job } = await runWithKills({ id: "new", resource: "goods", create }, { times: 3, every: 4 });
    // The shop refuses a SKU that it has, so only the requests would show a second create.
    const asked = shop.requests.flatMap(({ method, body }) => (method === "POST" ? body.sku : []));
    expect(asked).toEqual([...new Set(asked)]);
    expect(job).toMatchObject({ state: "done", counts: { total: 20, pending: 0, failed: 0, skipped: 0 } });
    const made = values().filter(({ sku }) => sku.startsWith("NEW-"));
    expect(made.map(({ id, sku, title, price }) => [String(id), { sku, title, price }]).sort()).toEqual(
      inState(job, "done")
        .map(({ key, after }) => [key, after])
        .sort(),
    );
    expect(job.counts.unknown).toBeWithin(1, 10);
    await undo(job);
    expect(values()).toEqual(before);
  },
  LONG,
);

test(
  "kills leave every delete done, and Undo brings each record back once",
  async () => {
    const create = Array.from({ length: 15 }, (_, n) => ({ sku: `OLD-${n}`, title: `Old ${n}`, price: n + 1 }));
    shop.hook = answer;
    const old = () =>
      values().flatMap(({ sku, title, price }) => (sku.startsWith("OLD-") ? { sku, title, price } : []));
    await pincer.json("run", pincer.file("old.json", { id: "old", resource: "products", create }), "--yes");
    const recipe = { id: "clear", resource: "products", filter: { search: "OLD-" }, delete: true };
    const { job } = await runWithKills(recipe, { times: 3, every: 3 });
    expect([job.counts, old()]).toEqual([expect.objectContaining({ total: 15, done: 15 }), []]);
    await undo(job);
    expect(old().sort((one, other) => one.price - other.price)).toEqual(create);
    for (const { id } of shop.products({ search: "OLD-" } as any)) shop.remove(id);
  },
  LONG,
);

test(
  "batches of absolute values, which land whole or not at all, end with every row done and right",
  async () => {
    const before = stocks();
    const recipe = inBatches(200, "shop_update_products", "products", { stock: "{% stock %}" });
    const { job } = await runWithKills(recipe, { times: 3, every: 4 });
    expect(job.counts).toMatchObject({ total: 200, done: 200 });
    expect(stocks()).toEqual(before.map((stock, at) => stock + (at < 200 ? 10 : 0)));
  },
  LONG,
);

test(
  "batches of differences, which land up to a bad row, double nothing",
  async () => {
    const before = stocks();
    const locked = [26, 57, 95, 133];
    const recipe = inBatches(200, "shop_adjust_many", "items", { by: "{% stock - $old.stock %}" });
    const { job } = await runWithKills(recipe, { times: 3, every: 35, site: adjustMany(shop, locked) });
    const added = stocks().map((stock, at) => stock - before[at]!);
    expect(job).toMatchObject({ state: "done", counts: { total: 200, pending: 0, skipped: 0 } });
    expect(added.slice(0, 200)).toEqual(job.rows.map(({ state }) => (state === "done" ? 10 : 0)));
    expect(locked).toEqual(expect.arrayContaining(inState(job, "failed").map(({ key }) => Number(key))));
    expect(job.counts.unknown).toBeWithin(1, 91);
  },
  LONG,
);

test("a second gateway on the same home is refused, and the first goes on", async () => {
  const { pid } = pincer.address;
  const { code, err } = await pincer.run("serve");
  expect([code, err]).toEqual([1, expect.stringContaining("Another gateway is running")]);
  await pincer.json("jobs", "list");
  expect(pincer.address.pid).toBe(pid);
});

test(
  "SIGTERM finishes the rows in flight, and the job goes on at the next start",
  async () => {
    const before = stocks().slice(0, 20);
    const id = await plan(adjustByTen(20));
    const release = Promise.withResolvers<void>();
    let held = 0;
    shop.hook = async (request, next) => {
      if (request.isWrite && shop.writes.length >= 1 && ++held) await release.promise;
      return answer(request, next);
    };
    const approving = pincer.run("jobs", "approve", id);
    await until(() => held === 3);
    const { url } = pincer.address;
    const ending = pincer.kill("SIGTERM");
    await until(async () => !(await fetch(`${url}/healthz`).catch(() => undefined))?.ok, "the stop to begin");
    release.resolve();
    await ending;
    expect((await approving).code).toBe(1);
    expect(shop.writes).toHaveLength(4);
    expect((await show(id)).counts).toMatchObject({ done: 4, pending: 16, unknown: 0 });

    await pincer.serve();
    await until(async () => (await show(id)).state === "done");
    expect(stocks().slice(0, 20)).toEqual(before.map((stock) => stock + 10));
  },
  LONG,
);
