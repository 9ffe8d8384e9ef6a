import { describe, expect, test } from "bun:test";
import { BY, desk, failureOf, ok, put, refused, statesOf } from "../desk.ts";
import { PRODUCTS, productDesk } from "../products.ts";

const products = (count: number, name = "Tent") =>
  Array.from({ length: count }, (_, at) => ({
    id: at + 1,
    title: `${name} ${at + 1}`,
    price: 20,
    stock: 5,
    tags: ["tent"],
  }));
const LABEL = { label: "{% title %}" };
const REMOVE = { add: undefined, action: { skill: "remove", args: { id: "{% id %}" } } };

describe("a site that says yes and changes nothing", () => {
  test.each([
    ["with a read", {}],
    ["with only a listing", { read: undefined }],
    ["with no set or add", { add: undefined, action: { skill: "put", args: { id: "{% id %}", stock: 15 } } }],
    ["to a delete", REMOVE],
  ])("is found out at the first row, %s", async (_, parts) => {
    const shop = desk(products(2));
    shop.hook = ({ isWrite, args }) => (isWrite ? ok({ ...shop.items[args.id - 1], ...args }) : undefined);
    const job = await shop.run(parts);
    expect([job.pausedFor, statesOf(job)]).toEqual(["unknown", ["unknown", "pending"]]);
  });

  test("is believed only where nothing can be read, and the job then is not checked", async () => {
    const given = { source: { rows: [{ id: 1, stock: 5 }] }, read: undefined, set: { stock: 9 } };
    const job = await desk().run(given);
    expect([statesOf(job), job.preview.checked]).toEqual([["done"], false]);
    expect((await desk().run()).preview.checked).toBe(true);
  });

  test("a reply that is the stored record saves the read", async () => {
    const shop = desk();
    const job = await shop.run({ action: { ...put("stock"), skill: "stored_put" } });
    expect([job.preview.checked, shop.calls.filter(({ name }) => name === "get").length]).toEqual([true, 3]);
  });
});

describe("a write that replaces the record", () => {
  const replacing = (items: any[]) => {
    const shop = desk(items);
    shop.hook = ({ isWrite, args }) => {
      if (!isWrite) return undefined;
      return ok(items.splice(args.id - 1, 1, { title: "", price: null, tags: [], ...args }) && items[args.id - 1]);
    };
    return shop;
  };

  test("stops at the first row that loses a field, and Undo puts back all that the skill can send", async () => {
    const shop = replacing(products(40).map((item) => ({ ...item, colour: "red" })));
    const job = await shop.run(LABEL);
    expect(job).toMatchObject({ state: "paused", pausedFor: "emptied", counts: { done: 1, pending: 39 } });
    expect(job.rows[0]!.reason).toContain("colour (was red)");
    expect(statesOf(await shop.undo(job))).toEqual(["done"]);
    expect(shop.items[0]).toEqual(products(1)[0]!);
  });

  test("goes on once Resume has accepted that field, and stops again for another", async () => {
    const items = products(9).map(({ id, stock, title }) => ({ id, stock, title, ...(id === 9 && { price: 3 }) }));
    const shop = replacing([
      ...items,
      ...products(20)
        .slice(9)
        .map(({ id }) => ({ id, stock: 5 })),
    ]);
    const job = await shop.run({ concurrency: 1 });
    const resumed = await shop.settled(shop.jobs.resume(job.id));
    expect(resumed).toMatchObject({
      pausedFor: "emptied",
      counts: { done: 9 },
      reason: expect.stringContaining("price"),
    });
    expect((await shop.settled(shop.jobs.resume(job.id))).counts.done).toBe(20);
  });

  test("is not sent without a field that the listing has and the read lacks", async () => {
    const shop = desk(products(1));
    shop.hook = ({ name }) => (name === "get" ? ok({ id: 1, stock: 5, title: "Tent 1" }) : undefined);
    const { rows } = await shop.run({ action: put("stock", "title", "tags") });
    expect([rows[0]!.reason, shop.writes()]).toEqual([expect.stringContaining("gives no tags"), []]);
  });

  test("must keep the other entries of a list that it changes", async () => {
    const levels = [1, 2].map((at) => ({ location: `${at}`, onHand: 5 }));
    const shop = desk(
      [
        { id: 1, levels },
        { id: 2, levels },
      ].map((item) => structuredClone(item)),
    );
    const field = "levels[location='1'].onHand";
    const action = { skill: "put", args: { id: "{% id %}", levels: [{ location: "1", onHand: `{% ${field} %}` }] } };
    const job = await shop.run({ add: { [field]: 1 }, action });
    expect([job.pausedFor, job.preview.emptied]).toEqual(["emptied", ["levels"]]);
  });

  test("other fields that the site changes are named, and stop nothing", async () => {
    const shop = desk(products(2));
    shop.hook = ({ isWrite, args }) => void (isWrite && shop.items[args.id - 1].price++);
    const job = await shop.run();
    expect([job.counts.done, job.preview.changedBySite]).toEqual([2, ["price"]]);
  });
});

describe("with the browser in another store", () => {
  const switchStore = (shop: ReturnType<typeof desk>) => {
    for (const item of shop.items) item.title = `Kettle ${item.id}`;
  };

  test.each([
    ["a delete, by the label", { ...REMOVE, ...LABEL }],
    ["a delete with no label", REMOVE],
    ["a delete of given ids", { ...REMOVE, source: { rows: [{ id: 1 }, { id: 2 }, { id: 3 }] } }],
    ["an add with no read", { read: undefined }],
  ])("%s writes nothing", async (_, parts) => {
    const shop = desk(products(3));
    const plan = await shop.plan(parts);
    switchStore(shop);
    const { rows } = await shop.approve(plan);
    expect([rows[0]!.reason, shop.writes()]).toEqual([expect.stringContaining("another store"), []]);
  });

  test("a delete that met a logout is not called done because its record is missing there", async () => {
    const shop = desk(products(1));
    const plan = await shop.plan(REMOVE);
    let isOut = false;
    shop.hook = ({ isWrite }) => {
      isOut ||= isWrite;
      return isOut ? { kind: "logged_out", message: "Logged out" } : undefined;
    };
    const paused = await shop.approve(plan);
    shop.hook = () => refused(404, "No such item");
    const { rows } = await shop.settled(shop.jobs.resume(paused.id));
    expect(rows).toMatchObject([{ state: "unknown", reason: expect.stringContaining("another store") }]);
  });

  test("an undo writes nothing, but it still restores a row that was renamed", async () => {
    const shop = desk(products(3));
    const job = await shop.run(LABEL);
    shop.items[0].title = "Renamed";
    expect(statesOf(await shop.follow("undo", job))).toEqual(["pending", "pending", "pending"]);
    switchStore(shop);
    expect(statesOf(await shop.follow("undo", job))).toEqual(["skipped", "skipped", "skipped"]);
  });

  test("what another job has renamed is still the same thing", async () => {
    const shop = desk(products(3));
    const [done, waiting] = [await shop.run(LABEL), await shop.plan(LABEL)];
    const renaming = await shop.run({ ...LABEL, set: { title: "{% 'New ' & title %}" }, action: put("title") });
    const jobs = [await shop.approve(waiting), await shop.undo(done), await shop.undo(renaming)];
    expect([jobs.map(({ counts }) => counts.done), shop.stocks()]).toEqual([
      [3, 3, 3],
      [15, 15, 15],
    ]);
  });
});

test("a delete that worked is done, though the browser's repeat of it was refused", async () => {
  const shop = desk(products(2));
  shop.hook = ({ isWrite }, next) => (isWrite ? next() && next() : undefined);
  expect([statesOf(await shop.run(REMOVE)), shop.items]).toEqual([["done", "done"], []]);
});

test("the card says where a repeat by the browser could not be noticed", async () => {
  const creating = {
    add: undefined,
    key: undefined,
    read: undefined,
    source: { rows: [{}] },
    action: { skill: "post" },
  };
  const warningsOf = async (sendsOnce: boolean, parts: object) =>
    (await Object.assign(desk(), { sendsOnce }).plan(parts)).preview.warnings.join();
  expect(await warningsOf(false, creating)).toContain("may send a write twice");
  expect((await warningsOf(true, creating)) + (await warningsOf(false, REMOVE))).not.toContain("twice");
});

describe("with no read", () => {
  test("sales that are made during the job survive it", async () => {
    const shop = desk(products(600));
    const plan = await shop.plan({ read: undefined, concurrency: 1 });
    shop.hook = ({ isWrite, args }) =>
      void (isWrite && args.id % 25 === 0 && args.id <= 500 && shop.items[args.id + 49].stock--);
    expect((await shop.approve(plan)).counts.done).toBe(600);
    expect(shop.stocks().filter((stock) => stock === 14)).toHaveLength(20);
  });

  test("a list that takes too long to read again is refused, with the remedy", async () => {
    const shop = desk(products(4000));
    const plan = (limit: number) => shop.plan({ read: undefined, concurrency: 1, source: { skill: "paged", limit } });
    expect(await failureOf(plan(4000))).toContain("Give the recipe a read");
    expect((await plan(20)).counts.pending).toBe(20);
  });
});

test("tokens that are good for one write make the job go one row at a time", async () => {
  const shop = desk(products(40));
  let [wanted, loaded] = [0, 0];
  const carried = new Map<object, number>();
  const { calls } = shop;
  calls.push = (call) => Array.prototype.push.call(calls, call) && carried.set(call, loaded).size;
  shop.hook = (call) => {
    if (!call.isWrite) return undefined;
    if (carried.get(call) === wanted) return void wanted++;
    loaded = wanted;
    return { ...refused(403, "Wrong token"), staleToken: true };
  };
  expect([(await shop.run()).counts.done, new Set(shop.stocks())]).toEqual([40, new Set([15])]);
});

describe("an undo", () => {
  test("shows today's values, and skips a count that a stocktake has left too low", async () => {
    const shop = desk(products(3));
    const job = await shop.run({ add: { stock: 50 } });
    shop.items[0].stock = 7;
    shop.items[1].stock = 52;
    const undo = await shop.follow("undo", job);
    expect(undo.rows).toMatchObject([{ state: "skipped" }, { before: { stock: 52 }, after: { stock: 2 } }, {}]);
    shop.items[2].stock = 7;
    expect([statesOf(await shop.approve(undo)), shop.stocks()]).toEqual([
      ["skipped", "done", "skipped"],
      [7, 2, 7],
    ]);
  });

  test("takes back a first row that is unknown", async () => {
    const shop = desk(products(2));
    shop.hook = ({ isWrite, args }) =>
      isWrite && args.price > 50 ? ok(Object.assign(shop.items[0], { price: 0.99 })) : undefined;
    const job = await shop.run({ set: { price: 99 }, action: put("price") });
    expect(shop.jobs.offers(job.id)).toContain("undo");
    expect([statesOf(await shop.undo(job)), shop.items[0].price]).toEqual([["done"], 20]);
  });

  test("leaves out an unknown difference that was never seen, until it is settled", async () => {
    const shop = desk(products(2));
    shop.hook = ({ isWrite, args }) => (isWrite && args.id === 2 ? ok({}) : undefined);
    const job = await shop.run();
    shop.hook = undefined;
    const undo = await shop.undo(job);
    expect([undo.preview.warnings, shop.stocks()]).toEqual([[expect.stringContaining("1 row is left out")], [5, 5]]);
  });

  test("may take one row or one field, and takes each once", async () => {
    const shop = desk(products(2));
    const job = await shop.run({ add: { stock: 10 }, set: { price: 9 }, action: put("stock", "price") });
    const undo = async (only: object) => shop.approve(await shop.time.wait(shop.jobs.undo(job.id, { ...BY, ...only })));
    await undo({ keys: ["1"], fields: ["stock"] });
    expect(shop.items).toMatchObject([
      { stock: 5, price: 9 },
      { stock: 15, price: 9 },
    ]);
    expect(await failureOf(undo({ fields: ["prize"] }))).toContain("It changed: stock, price");
    await undo({});
    expect(shop.items).toEqual(products(2));
  });
});

test("the journal keeps about 500 bytes of a stock change, whatever the record's size", async () => {
  const shop = desk(
    products(50).map((item) => ({ ...item, description: "word ".repeat(400), access_token: "a1".repeat(20) })),
  );
  await shop.run({ ...LABEL, where: "{% $contains(description, 'word') %}" });
  const rows = shop.db.$client
    .query("SELECT key || label || state || entry || basis FROM job_rows")
    .values()
    .flat() as string[];
  expect(Math.max(...rows.map(({ length }) => length))).toBeLessThan(300);
});

describe("an argument that is worked out from the row", () => {
  const levels = () => [
    { at: "north", stock: 5 },
    { at: "south", stock: 3 },
  ];
  const sending = async (field: string, cents: string, move: (item: any) => void) => {
    const shop = desk([{ id: 1, stock: 5, ock: 3, backup: { stock: 3 }, levels: levels() }]);
    const { skill, args } = put(field.replace(/\[.*/, ""));
    const plan = await shop.plan({
      add: { [field]: 10 },
      action: { skill, args: { ...args, cents: `{% ${cents} %}` } },
    });
    move(shop.items[0]);
    await shop.approve(plan);
    return shop.writes().map((write) => write.cents);
  };

  test.each<[string, string, (item: any) => void]>([
    ["stock", "backup.stock * 100", (item) => item.backup.stock++],
    ["stock", "ock * 100", (item) => item.ock++],
    ["levels[at='north'].stock", "levels[at='south'].stock * 100", (item) => item.levels[1].stock++],
  ])("is held to its card beside a difference on %s: %s", async (field, cents, move) => {
    expect(await sending(field, cents, move)).toEqual([]);
  });

  test.each<[string, (item: any) => void]>([
    ["stock", (item) => item.stock++],
    ["levels[at='north'].stock", (item) => item.levels[0].stock++],
  ])("follows the difference that it is made of: %s", async (field, move) => {
    expect(await sending(field, `${field} * 100`, move)).toEqual([1600]);
  });
});

describe("a list that never stops shifting", () => {
  const PAGED = { ...PRODUCTS, list: { skill: "paged" }, read: undefined };
  /** Each page repeats a row of the first, and so leaves out the eleventh. */
  const shift = (shop: ReturnType<typeof desk>) => {
    const shown = () => shop.items.with(10, shop.items[0]);
    shop.hook = ({ name, args: { page } }) =>
      name === "paged" ? ok({ items: shown().slice(page * 10 - 10, page * 10), total: shop.items.length }) : undefined;
  };

  test("does not show that a record is still to be created", async () => {
    const shop = productDesk(10);
    const plan = await shop.plan({ on: PAGED, create: [{ sku: "NEW", title: "Stove", price: 5 }] });
    shop.items.push({ id: 11, sku: "NEW", title: "Stove", cents: 500 });
    shift(shop);
    const job = await shop.approve(plan);
    expect([job.state, job.reason, shop.writes()]).toEqual(["paused", expect.stringContaining("kept changing"), []]);
  });

  test("does not show that a record was deleted", async () => {
    const shop = productDesk(15);
    const plan = await shop.plan({ on: PAGED, where: "{% sku = 'T-11' %}", delete: true });
    shop.hook = ({ isWrite }) => {
      if (isWrite) shift(shop);
      return isWrite ? ok({}) : undefined;
    };
    expect(statesOf(await shop.approve(plan))).toEqual(["unknown"]);
  });
});
