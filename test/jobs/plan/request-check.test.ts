import { describe, expect, test } from "bun:test";
import { desk, failureOf, put, statesOf } from "../desk.ts";

const shopOf = (...changes: object[]) =>
  desk(
    (changes.length > 0 ? changes : [{}, { price: 139.5 }]).map((own, at) => ({
      ...{ id: at + 1, title: `Tent ${at + 1}`, status: "active", price: 20, stock: 5, cost: 8, tags: ["tent"] },
      ...own,
    })),
  );
const sending = (args: object) => ({ skill: "put", args: { id: "{% id %}", ...args } });
const STOCK = { stock: "{% stock %}" };
const RAISE = { price: "{% $round(price * 1.1, 2) %}" };

describe("a recipe is refused", () => {
  test.each([
    [
      "a computed change beside add",
      { action: sending({ ...STOCK, price: "{% price * 2 %}" }) },
      "Changes belong in set",
    ],
    ["a literal change beside add", { action: sending({ ...STOCK, status: "draft" }) }, "whose status is active"],
    ["one field sent as another", { action: sending({ ...STOCK, price: "{% cost %}" }) }, "whose price is 20"],
    ["a list that is replaced", { action: sending({ ...STOCK, tags: ["sale"] }) }, "Changes belong in set"],
    ["a difference sent as the value", { action: sending({ stock: 10 }) }, "the new stock is 15"],
    ["set's computation, again", { set: RAISE, action: sending(RAISE) }, "a second time"],
    ["the same, unrounded", { set: RAISE, action: sending({ price: "{% price * 1.1 %}" }) }, "a second time"],
    ["the same, in cents", { set: RAISE, action: sending({ cents: "{% price * 110 %}" }) }, "a second time"],
    ["add's difference, again", { action: sending({ stock: "{% stock + 10 %}" }) }, "a second time"],
    [
      "a text that is extended twice",
      { set: { title: "{% title & '!' %}" }, action: sending({ title: "{% title & '!' %}" }) },
      "a second time",
    ],
    [
      "a field that is never sent",
      { set: { price: 9, stock: 1 }, action: put("stock") },
      "the new price is never sent",
    ],
    ["a field that no row has", { set: { prise: 9 }, action: put("price") }, "no row has prise. Did you mean price?"],
    [
      "a field that only the given row has",
      { source: { rows: [{ id: 1, stokc: 3 }] }, set: { stokc: "{% stokc %}" } },
      "Did you mean stock?",
    ],
    ["an add on given values", { source: { rows: [{ id: 1, stock: 5 }] }, read: undefined }, "read: is required"],
  ])("for %s", async (_, parts, reason) => {
    const shop = shopOf();
    expect(await failureOf(shop.plan(parts))).toContain(reason);
    expect([shop.writes(), shop.jobs.list()]).toEqual([[], []]);
  });

  test("for a change inside an object that an expression builds", async () => {
    const item = "{% $merge([$, { 'status': 'draft' }]) %}";
    const action = { skill: "put_many", batch: { param: "items", size: 9, item } };
    expect(await failureOf(shopOf().plan({ action }))).toContain("Changes belong in set");
  });
});

describe("the card shows", () => {
  test("a fixed argument, and not the key or what is carried over", async () => {
    const shop = shopOf();
    const job = await shop.run({
      action: sending({ ...STOCK, title: "{% title %}", tags: "{% tags %}", notify: false }),
    });
    expect([job.preview.also, job.rows[0]!.also]).toEqual([[{ name: "notify", same: false }], { notify: false }]);
    expect([...shop.jobs.csv(job.id)][1]).toContain('""notify"":false');
    expect(shop.stocks()).toEqual([15, 15]);
  });

  test("what a conversion sends", async () => {
    const { rows } = await shopOf().plan({ set: RAISE, action: sending({ cents: "{% price * 100 %}" }) });
    expect(rows.map(({ after, also }) => [after.price, also])).toEqual([
      [22, { cents: 2200 }],
      [153.45, { cents: 15345 }],
    ]);
  });

  test("the value before from the read, where the listing lacks the field", async () => {
    const shop = shopOf({});
    shop.hook = ({ name }) =>
      name === "list" ? { kind: "ok", status: 200, headers: {}, data: { items: [{ id: 1 }] } } : undefined;
    expect((await shop.plan({ set: { price: 9 }, action: put("price") })).rows).toMatchObject([
      { before: { price: 20 } },
    ]);
  });

  test.each([
    ["a list in another order", { tags: ["a", "b"] }, { tags: ["b", "a"] }],
    ["a text that spells its number otherwise", { title: "1.1" }, { title: "1.10" }],
  ])("%s as a change, and checks that it was made", async (_, before, set) => {
    const action = put(...Object.keys(set));
    expect(statesOf(await shopOf(before).run({ set, action }))).toEqual(["done"]);
    const deaf = shopOf(before);
    deaf.hook = ({ isWrite }) => (isWrite ? { kind: "ok", status: 200, headers: {}, data: {} } : undefined);
    expect(statesOf(await deaf.run({ set, action }))).toEqual(["unknown"]);
  });
});

test("a verb works, and cannot be undone", async () => {
  const shop = shopOf({ shown: false });
  shop.hook = ({ isWrite }) => void (isWrite && Object.assign(shop.items[0], { shown: true }));
  const job = await shop.run({ set: { shown: true }, action: put() });
  expect([statesOf(job), job.preview.undoable]).toEqual([["done"], false]);
});

describe("after the approval", () => {
  test.each([
    [
      "an action with no set or add",
      { add: undefined, action: sending({ stock: "{% cost + 2 %}" }) },
      "stock would now be 450",
    ],
    [
      "a new value that rests on another field",
      { set: { price: "{% cost * 3 %}" }, action: put("price") },
      "would now become 1344",
    ],
    ["another argument", { action: sending({ ...STOCK, cents: "{% cost * 100 %}" }) }, "cents would now be 44800"],
  ])("%s sends what was shown, or nothing", async (_, parts, reason) => {
    const shop = shopOf();
    const plan = await shop.plan(parts);
    shop.items[1].cost = 448;
    const { rows } = await shop.approve(plan);
    expect(rows).toMatchObject([{ state: "done" }, { state: "skipped", reason: expect.stringContaining(reason) }]);
    expect(shop.writes()).toHaveLength(1);
  });

  test("a value from the clock or by chance stays as it was shown", async () => {
    const shop = shopOf();
    const plan = await shop.plan({ set: { title: "{% $string($random()) %}" }, action: put("title") });
    await shop.approve(plan);
    expect(shop.items.map(({ title }) => title)).toEqual(plan.rows.map(({ after }) => after.title));
  });

  test("a difference takes a count below zero only where the card showed that", async () => {
    const shop = shopOf({ cost: 8 }, { cost: 8 }, { cost: 3 });
    shop.hook = ({ isWrite, args }) => void (isWrite && Object.assign(shop.items[args.id - 1], { cost: args.cents }));
    const plan = await shop.plan({ add: { cost: -5 }, action: sending({ cents: "{% cost %}" }) });
    shop.items[1].cost = 2;
    expect(statesOf(await shop.approve(plan))).toEqual(["done", "skipped", "done"]);
    expect(shop.items.map(({ cost }) => cost)).toEqual([3, 2, -2]);
  });
});
