import { describe, expect, test } from "bun:test";
import { desk, LATENCY, ok, refused, statesOf, stocked } from "../desk.ts";

const read = { skill: "get_many", batch: { param: "ids", size: 100, item: "{% id %}" } };
const writing = (item: object, more = {}) => ({
  skill: "put_many",
  batch: { param: "items", size: 100, item: { id: "{% id %}", ...item }, ...more },
});
const ABSOLUTE = { read, action: writing({ stock: "{% stock %}" }) };
const DIFFERENCE = { read, action: writing({ by: "{% stock - $old.stock %}" }) };
const sizesOf = (shop: ReturnType<typeof desk>) => shop.writes().map(({ items }) => items.length);

test("the first row goes alone, and each batch takes a read, a write and a read", async () => {
  const shop = desk(stocked(351));
  const job = await shop.run(ABSOLUTE);
  expect([job.counts.done, sizesOf(shop), shop.calls.length]).toEqual([351, [1, 100, 100, 100, 50], 1 + 3 * 5]);
  await shop.undo(job);
  expect(shop.items).toEqual(stocked(351));
});

test("records are matched by key, and each row is judged by itself", async () => {
  const shop = desk(stocked(6));
  const plan = await shop.plan({ ...ABSOLUTE, set: { stock: 9 } });
  shop.items.reverse().splice(0, 1);
  shop.items.find(({ id }) => id === 3).stock = 1;
  shop.hook = ({ isWrite, args }) =>
    void (isWrite && Object.assign(args, { items: args.items.filter(({ id }) => id !== 4) }));
  expect(statesOf(await shop.approve(plan))).toEqual(["done", "done", "skipped", "unknown", "done", "skipped"]);
});

describe.each([
  ["absolute values", ABSOLUTE],
  ["differences", DIFFERENCE],
])("a refused batch of %s", (_, recipe) => {
  test.each(["nothing", "the rows before the bad one", "all the other rows"])(
    "is halved until the bad rows stand alone, on a site that applies %s",
    async (applies) => {
      const shop = desk(stocked(65));
      shop.hook = ({ isWrite, args }, next) => {
        const isBad = ({ id }) => id === 20 || id === 50;
        const first = isWrite ? args.items.findIndex(isBad) : -1;
        if (first < 0) return undefined;
        if (applies === "all the other rows") args.items = args.items.filter((item) => !isBad(item));
        else args.items = args.items.slice(0, applies === "nothing" ? 0 : first);
        return next() && refused(422, "Locked");
      };
      const { rows } = await shop.run(recipe);
      expect(rows.filter(({ state }) => state !== "done")).toMatchObject(
        ["20", "50"].map((key) => ({ key, state: "failed", reason: "Locked" })),
      );
      expect(shop.stocks()).toEqual(shop.items.map(({ id }) => (id === 20 || id === 50 ? 5 : 15)));
      expect(shop.writes().length).toBeLessThan(30);
    },
  );
});

test("differences that had no clear answer are not sent again", async () => {
  const shop = desk(stocked(5));
  shop.hook = ({ isWrite, args }, next) => {
    if (!isWrite || args.items.length === 1) return undefined;
    args.items = args.items.slice(0, 2);
    return next() && { kind: "unclear", message: "HTTP 502" };
  };
  expect([statesOf(await shop.run(DIFFERENCE)), shop.writes().length]).toEqual([
    ["done", "done", "done", "unknown", "unknown"],
    2,
  ]);
});

test("a read that is refused for one missing row, or cut to a page, still finds the others", async () => {
  const shop = desk(stocked(40));
  const plan = await shop.plan(ABSOLUTE);
  shop.items.splice(9, 1);
  shop.hook = ({ name, args }, next) => {
    if (name !== "get_many") return undefined;
    return args.ids.includes(10) ? refused(404, "No such item") : ok((next() as any).data.slice(0, 7));
  };
  expect((await shop.approve(plan)).counts).toMatchObject({ done: 39, skipped: 1 });
});

test.each([
  ["in batches", { ...writing({ stock: "{% stock %}" }, { by: "{% product %}" }), args: { group: "{% product %}" } }],
  ["one by one", { skill: "put", args: { id: "{% id %}", stock: "{% stock %}" }, by: "{% product %}" }],
])("rows that share a value are never written at the same time, %s", async (_, action) => {
  const shop = desk(stocked(60).map((item) => ({ ...item, product: `p${Math.floor(item.id / 4)}` })));
  expect((await shop.run({ read, action })).counts.done).toBe(60);
  const writes = shop.calls
    .filter(({ isWrite }) => isWrite)
    .map(({ at, args }) => ({ at, products: new Set((args.items ?? [args]).map(({ id }) => Math.floor(id / 4))) }));
  expect(writes.every(({ products }) => products.size === 1)).toBe(true);
  const clashes = (one) =>
    writes.filter(({ at, products }) => Math.abs(at - one.at) < LATENCY && !products.isDisjointFrom(one.products));
  expect(Math.max(...writes.map((one) => clashes(one).length))).toBe(1);
});

test("given rows are read in batches while planning", async () => {
  const shop = desk(stocked(250));
  await shop.plan({ ...ABSOLUTE, source: { rows: shop.items.map(({ id }) => ({ id })) } });
  expect(shop.calls).toHaveLength(3);
});
