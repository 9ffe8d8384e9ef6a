import { afterAll, beforeAll, expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { Pincer } from "../support/pincer.ts";
import { type ShopHook, startTestShop } from "../support/shop.ts";
import { addTen, adjustByTen, takeDifferences } from "../support/stock-recipes.ts";

const ROWS = 600;
const KILLS = 10;
const LONG = 280_000;

const shop = startTestShop({ products: ROWS });
const pincer = new Pincer();
let answer: ShopHook;

beforeAll(async () => {
  await pincer.serve();
  await pincer.use(shop);
  answer = await takeDifferences(shop, pincer);
}, LONG);

afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await shop.stop();
});

const stocks = () => shop.products().map(({ stock }) => stock);
const show = async (id: string) => JSON.parse((await pincer.run("jobs", "show", id, "--json")).out);

async function plan(recipe: object) {
  shop.writes.length = 0;
  return JSON.parse((await pincer.run("run", pincer.file("recipe.json", recipe), "--json")).out).id;
}

/** Kills the gateway with a write in flight, which the shop has carried out, will carry out late, or never will. */
async function runWithKills(recipe: object) {
  const id = await plan(recipe);
  const lastWritten: number[] = [];
  let killing: Promise<unknown> | undefined;
  shop.hook = async (request, next) => {
    const kills = lastWritten.length;
    if (!request.isWrite || killing || kills === KILLS || shop.writes.length < 50 * (kills + 1)) {
      return answer(request, next);
    }
    lastWritten.push(request.id!);
    if (kills % 3 === 0) await answer(request, next);
    killing = pincer.kill("SIGKILL");
    await killing;
    return kills % 3 === 1 ? answer(request, next) : new Response(null, { status: 502 });
  };
  const approving = pincer.run("jobs", "approve", id);
  for (let kill = 0; kill < KILLS; kill++) {
    await until(() => killing, `kill ${kill + 1}`, 90_000);
    if (kill === 0) expect((await approving).code).toBe(1);
    killing = undefined;
    await pincer.serve();
  }
  const client = await pincer.client();
  await until(async () => (await client.call("jobs.watch", { id })).settled, "the job's end", 90_000);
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
