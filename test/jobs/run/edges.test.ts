import { describe, expect, test } from "bun:test";
import type { Outcome } from "../../../src/skills/index.ts";
import { BY, desk, ok, put, refused, statesOf } from "../desk.ts";
import { PRODUCTS, productDesk, products } from "../products.ts";

const UNAVAILABLE: Outcome = { kind: "unclear", message: "HTTP 503", unavailable: true };
const NO_ANSWER: Outcome = { kind: "unclear", message: "No answer" };
const LOGGED_OUT: Outcome = { kind: "logged_out", message: "Logged out" };
const NEW = { sku: "N-1", title: "New", price: 10 };

describe("a site that is unavailable for writes alone", () => {
  test("pauses the job with no row lost, however long that lasts", async () => {
    const shop = desk();
    shop.hook = ({ isWrite }) => (isWrite ? UNAVAILABLE : undefined);
    let job = await shop.run();
    expect([job.pausedFor, job.counts.pending, shop.writes().length]).toEqual(["site", 3, 4]);
    job = await shop.settled(shop.jobs.resume(job.id));
    expect([job.pausedFor, job.counts.pending, shop.writes().length]).toEqual(["site", 3, 5]);
    shop.hook = undefined;
    job = await shop.settled(shop.jobs.resume(job.id));
    expect([job.counts.done, shop.stocks()]).toEqual([3, [15, 15, 15]]);
  });

  test("is no reason to send a difference again", async () => {
    const shop = desk();
    shop.hook = ({ isWrite }) => (isWrite ? UNAVAILABLE : undefined);
    const job = await shop.run({ action: { skill: "put", args: { id: "{% id %}", by: "{% stock - $old.stock %}" } } });
    expect([statesOf(job), shop.writes().length]).toEqual([["unknown", "pending", "pending"], 1]);
  });

  test("one row that is answered so while others go through holds up nothing", async () => {
    const shop = desk(products(800));
    shop.hook = ({ isWrite, args }) => (isWrite && args.id === 2 ? UNAVAILABLE : undefined);
    const job = await shop.settled(shop.jobs.approve((await shop.plan({}, {}, { concurrency: 2 })).id, "bob"));
    expect([job.state, job.counts.unknown]).toEqual(["done", 1]);
  });
});

describe("a row with several calls", () => {
  const both = { on: PRODUCTS, set: { price: 150 }, add: { stock: 10 } };

  test("that is settled as done before its last call is half done, and Retry sends only the rest", async () => {
    const shop = productDesk(1);
    shop.hook = ({ args }, next) =>
      args.cents ? ok(Object.assign((next() as any).data, { cents: 14999 })) : undefined;
    const { id } = await shop.run(both);
    shop.jobs.settle(id, "1", "done", "ann");
    expect(shop.jobs.rows(id)[0]).toMatchObject({
      state: "failed",
      reason: "Price changed, but Stock did not: it was never sent",
    });
    await shop.approve(await shop.follow("retry", { id }));
    expect(shop.writes()).toEqual([
      { id: 1, cents: 15000 },
      { id: 1, by: 10 },
    ]);
  });

  test("does not carry the first call's old value back from a stale read", async () => {
    const shop = productDesk(1);
    const stale = structuredClone(shop.items[0]);
    const [first, second] = PRODUCTS.update;
    const carrying = { ...second, args: { ...second!.args, cents: "{% cents %}" } };
    const staleReads = [1, 2];
    let isThrottled = false;
    shop.hook = ({ isWrite, args }) => {
      if (args.by && !isThrottled) {
        isThrottled = true;
        return { kind: "throttled", message: "Slow down", retryAfterMs: 5000 };
      }
      const isAfterWait =
        isThrottled && !isWrite && shop.time.now > shop.calls.findLast((call) => call.isWrite)!.at + 5000;
      return isAfterWait && staleReads.pop() ? ok(stale) : undefined;
    };
    const job = await shop.run({ ...both, on: { ...PRODUCTS, update: [first, carrying] } });
    expect([statesOf(job), staleReads, shop.items[0].cents, shop.stocks()]).toEqual([["done"], [], 15000, [15]]);
  });
});

describe("a new record", () => {
  test("gets no second call in another store", async () => {
    const shop = productDesk(1);
    shop.hook = ({ args }) => (args.by ? LOGGED_OUT : undefined);
    const { id } = await shop.run({ on: PRODUCTS, create: [{ ...NEW, stock: 4 }] });
    shop.hook = undefined;
    shop.items[1] = { id: 101, sku: "K-1", title: "Kettle", cents: 500, stock: 0 };
    const job = await shop.settled(shop.jobs.resume(id));
    expect([job.rows[0]!.reason, shop.items[1].stock]).toEqual([expect.stringContaining("another store"), 0]);
  });

  test("is claimed by only one of two rows that are alike", async () => {
    const shop = productDesk(0);
    const on = { ...PRODUCTS, fields: { ...PRODUCTS.fields, sku: { type: "string" } } };
    let posts = 0;
    shop.hook = ({ name }, next) => {
      if (name !== "post") return posts === 3 ? LOGGED_OUT : undefined;
      if (++posts === 2) return refused(422, "Not now");
      return posts === 3 ? next() && NO_ANSWER : undefined;
    };
    const { id } = await shop.run({ on, create: [{ ...NEW, title: "First" }, NEW, NEW] });
    shop.hook = undefined;
    const job = await shop.settled(shop.jobs.resume(id));
    expect([job.state, job.counts.done, shop.items.length]).toEqual(["done", 2, 2]);
  });

  test("is not deleted by Undo once someone has changed a field that only its create writes", async () => {
    const shop = productDesk(0);
    const undo = await shop.follow("undo", await shop.run({ on: PRODUCTS, create: [NEW] }));
    shop.items[0].sku = "N-2";
    expect([statesOf(await shop.approve(undo)), shop.items.length]).toEqual([["skipped"], 1]);
  });
});

test("a difference that an undo of one field skipped is not taken off by both its retry and a whole undo", async () => {
  const shop = productDesk(1);
  const job = await shop.run({ on: PRODUCTS, set: { price: 150 }, add: { stock: 10 } });
  shop.items[0].stock = 2;
  const partial = await shop.settled(await shop.time.wait(shop.jobs.undo(job.id, { ...BY, fields: ["stock"] })));
  expect(statesOf(partial)).toEqual(["skipped"]);
  shop.items[0].stock = 50;
  await shop.approve(await shop.follow("retry", partial));
  await shop.undo(job);
  expect([shop.stocks(), shop.items[0].cents]).toEqual([[40], 13950]);
});

test("Undo leaves alone someone else's value in a row whose own write was turned away", async () => {
  const shop = productDesk(1);
  shop.hook = ({ isWrite }) => {
    if (isWrite) shop.items[0].cents = 99_900;
    return isWrite ? refused(422, "It is locked") : undefined;
  };
  const job = await shop.run({ on: PRODUCTS, set: { price: 150 } });
  expect([statesOf(job), statesOf(await shop.follow("undo", job))]).toEqual([["unknown"], ["skipped"]]);
});

describe("after a restore", () => {
  test("a record that has no unique value is not created beside one like it", async () => {
    const shop = productDesk(0);
    const plan = await shop.plan({ on: PRODUCTS, create: [{ title: "New", price: 10 }] });
    shop.items.push({ id: 7, title: "New", cents: 1000, stock: 0 });
    shop.jobs.afterRestore();
    expect([statesOf(await shop.approve(plan)), shop.writes()]).toEqual([["unknown"], []]);
  });

  test("Undo does not bring back a record that it could not look for, until that is retried", async () => {
    const shop = productDesk(1);
    const on = { ...PRODUCTS, fields: { ...PRODUCTS.fields, sku: { type: "string" } } };
    const job = await shop.run({ on, delete: true });
    shop.jobs.afterRestore();
    const undo = await shop.undo(job);
    expect([statesOf(undo), shop.items]).toEqual([["skipped"], []]);
    await shop.approve(await shop.follow("retry", undo));
    expect(shop.items).toMatchObject([{ sku: "T-1" }]);
  });
});

describe("a plan that release 0.1 made", () => {
  /** That release kept each row's whole record, and did not build its request. */
  function asReleased(shop: ReturnType<typeof desk>, action: object) {
    const { $client: sql } = shop.db;
    sql.run("UPDATE job_rows SET entry = json_remove(entry, '$.blank', '$.also')");
    for (const item of shop.items) {
      sql.run("UPDATE job_rows SET basis = ? WHERE key = ?", [JSON.stringify({ record: item }), String(item.id)]);
    }
    sql.run(
      "UPDATE job_parts SET value = json_set(value, '$.recipe.action', json(?)) WHERE value -> 'recipe' NOT NULL",
      [JSON.stringify(action)],
    );
  }

  test("skips a row whose request would change a field that its card did not show", async () => {
    const shop = desk([{ id: 1, stock: 5, price: 20 }]);
    const plan = await shop.plan();
    asReleased(shop, { skill: "put", args: { ...put("stock").args, price: "{% price * 2 %}" } });
    const job = await shop.approve(plan);
    expect([job.rows[0]!.reason, shop.writes()]).toEqual([expect.stringContaining("also change price to 40"), []]);
  });

  test("works a difference out from the fresh read, also in a given row that was once sent", async () => {
    const shop = desk([{ id: 1, stock: 5 }]);
    const action = { skill: "put", args: { id: "{% id %}", by: "{% stock - $old.stock %}" } };
    const plan = await shop.plan({ source: { rows: [{ id: 1 }] }, action });
    asReleased(shop, action);
    shop.db.$client.run(`UPDATE job_rows SET entry = json_set(entry, '$.args', json('{"id":1,"by":10}'))`);
    shop.items[0].stock = 3;
    expect([statesOf(await shop.approve(plan)), shop.stocks()]).toEqual([["done"], [13]]);
  });
});
