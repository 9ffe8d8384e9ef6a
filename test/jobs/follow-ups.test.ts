import { describe, expect, test } from "bun:test";
import { readSheet } from "../../src/datastore/index.ts";
import { History } from "../../src/jobs/history/index.ts";
import { importing } from "../../src/jobs/sheets/index.ts";
import { BY, bundle, desk, failureOf, ok, put, refused, statesOf } from "./desk.ts";
import { PRODUCTS, productDesk } from "./products.ts";

type Shop = ReturnType<typeof desk>;

const WITHOUT_UNIQUE = { ...PRODUCTS, fields: { ...PRODUCTS.fields, sku: { type: "string" } } };

/** Does something while the site refuses the writes that `picks` chooses. */
async function refusing<Result>(shop: Shop, act: () => Promise<Result>, picks = (_args: any) => true) {
  shop.hook = ({ isWrite, args }) => (isWrite && picks(args) ? refused(422, "No") : undefined);
  const result = await act();
  shop.hook = undefined;
  return result;
}

describe("a new record that a retry has created cannot be retried again", () => {
  const importLine = async (shop: Shop) => {
    const sheet = await readSheet(Buffer.from("title,price\nNew,10\n"), "new.csv");
    const request = { ...BY, bundle: importing(bundle({ on: WITHOUT_UNIQUE }), { create: true }), inputs: { sheet } };
    return shop.approve(await shop.time.wait(shop.jobs.plan(request)));
  };
  const upsertLine = (shop: Shop) =>
    shop.run(
      {
        on: WITHOUT_UNIQUE,
        inputs: [{ name: "sheet", type: "table" }],
        join: { table: "sheet", column: "Name", on: "{% title %}", unmatched: "create" },
        set: { title: "{% $line.Name & ' tent' %}", price: 10 },
      },
      { sheet: [{ Name: "New" }] },
    );

  test.each([
    ["from an import", importLine],
    ["from a joined table", upsertLine],
  ])("%s", async (_, create) => {
    const shop = productDesk(0);
    const job = await refusing(shop, () => create(shop));
    const retry = await shop.approve(await shop.follow("retry", job));
    expect([statesOf(job), statesOf(retry), shop.items.length]).toEqual([["failed"], ["done"], 1]);
    expect(await failureOf(shop.follow("retry", job))).toContain(retry.id);
  });
});

describe("after a restore, a retry that may have run already", () => {
  test("does not raise a price a second time, until that is retried", async () => {
    const shop = desk([{ id: 1, price: 100 }]);
    const job = await refusing(shop, () => shop.run({ set: { price: "{% price * 1.1 %}" }, action: put("price") }));
    shop.items[0].price = 110;
    shop.jobs.afterRestore();
    const retry = await shop.approve(await shop.follow("retry", job));
    expect([statesOf(retry), shop.items[0].price]).toEqual([["skipped"], 110]);
    await shop.approve(await shop.follow("retry", retry));
    expect(shop.items[0].price).toBe(121);
  });

  test("still sets a fixed value in a row that has moved", async () => {
    const shop = desk([{ id: 1, price: 100 }]);
    const job = await refusing(shop, () => shop.run({ set: { price: 90 }, action: put("price") }));
    shop.items[0].price = 110;
    shop.jobs.afterRestore();
    expect(statesOf(await shop.approve(await shop.follow("retry", job)))).toEqual(["done"]);
  });

  test.each([
    ["a create", { source: { rows: [{ sku: "A" }] }, action: { skill: "post", args: { sku: "{% sku %}" } } }],
    ["a keyed difference", { source: { rows: [{ id: 1 }] }, action: { skill: "keyed_put", args: { id: 1, by: 5 } } }],
  ])("does not send %s that no read would show, until that is retried", async (_, parts) => {
    const shop = desk();
    const job = await refusing(shop, () => shop.run({ ...parts, key: undefined, read: undefined, add: undefined }));
    shop.jobs.afterRestore();
    const retry = await shop.approve(await shop.follow("retry", job));
    expect([statesOf(retry), shop.writes().length]).toEqual([["skipped"], 1]);
    expect(statesOf(await shop.approve(await shop.follow("retry", retry)))).toEqual(["done"]);
  });
});

test("a value that landed after its last check, and was settled as done, is undone", async () => {
  const shop = desk([{ id: 1, price: 100 }]);
  shop.hook = ({ isWrite }) => (isWrite ? ok({}) : undefined);
  const job = await shop.run({ set: { price: 90 }, action: put("price") });
  expect(job.rows).toMatchObject([{ state: "unknown", found: { price: 100 } }]);
  shop.hook = undefined;
  shop.items[0].price = 90;
  shop.jobs.settle(job.id, "1", "done", "ann");
  expect([statesOf(await shop.undo(job)), shop.items[0].price]).toEqual([["done"], 100]);
});

describe("the history says that a change was undone", () => {
  const undoneBy = (shop: Shop, sku: string, job: { id: string }) =>
    new History(shop, () => []).of(sku, 10).rows.find((row) => row.job.id === job.id)?.changes[0]?.undoneBy;

  test.each([
    ["an update", { add: { stock: 10 } }],
    ["a delete", { delete: true }],
  ])("of %s only once the undo, or its retry, has put it back", async (_, change) => {
    const shop = productDesk(2);
    const job = await shop.run({ on: PRODUCTS, ...change });
    const undo = await refusing(
      shop,
      () => shop.undo(job),
      ({ id, sku }) => id === 2 || sku === "T-2",
    );
    expect([undoneBy(shop, "T-1", job), undoneBy(shop, "T-2", job)]).toEqual([undo.id, undefined]);
    const retry = await shop.approve(await shop.follow("retry", undo));
    expect([undoneBy(shop, "T-1", job), undoneBy(shop, "T-2", job)]).toEqual([undo.id, retry.id]);
  });
});

describe("the retry of a new record from a feed", () => {
  const FROM_FEED = { on: WITHOUT_UNIQUE, inputs: [{ name: "feed", from: { skill: "feed" } }], create: "{% $feed %}" };

  test.each([
    ["is skipped where the feed has moved a created one into its line", ["A", "B"], ["C", "A", "B"], ["A"]],
    ["creates a line that was mended", ["A", "B"], ["A", "B2"], ["A", "B2"]],
    ["creates the second of two equal lines", ["A", "A"], ["A", "A"], ["A", "A"]],
  ])("%s", async (_, first, second, created) => {
    const shop = productDesk(0);
    shop.feed = first.map((title) => ({ title }));
    const job = await refusing(
      shop,
      () => shop.run(FROM_FEED),
      () => shop.items.length > 0,
    );
    expect(statesOf(job)).toEqual(["done", "failed"]);
    shop.feed = second.map((title) => ({ title }));
    const retry = await shop.follow("retry", job);
    if (retry.state === "planned") await shop.approve(retry);
    expect(shop.items.map(({ title }) => title)).toEqual(created);
  });
});
