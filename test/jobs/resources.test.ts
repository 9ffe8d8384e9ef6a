import { describe, expect, test } from "bun:test";
import type { Outcome } from "../../src/skills/index.ts";
import { bundle, failureOf, ok, refused, statesOf } from "./desk.ts";
import { PRODUCTS, productDesk, products } from "./products.ts";

const on = PRODUCTS;
const LOST: Outcome = { kind: "lost", message: "The browser went away." };
const UNCLEAR: Outcome = { kind: "unclear", message: "HTTP 502" };
const BOTH = { on, set: { price: "{% price * 1.05 %}" }, add: { stock: 10 } };
const NEW = { sku: "N-1", title: "New", price: 12.99, stock: 4 };
const isStockCall = ({ args }: { args: any }) => args.by !== undefined;

test.each([
  [{ source: { skill: "list" } }, "source: the resource has its own"],
  [{ create: [], set: { stock: 1 } }, "set: does not go with create"],
  [{ delete: true, add: { stock: 1 } }, "add: does not go with delete"],
])("a recipe on a resource with %j is refused", (parts, reason) => {
  expect(() => bundle({ on, ...parts })).toThrow(reason);
});

describe("an update", () => {
  test("is in a person's units, and makes only the calls that write a changed field, with only that field", async () => {
    const shop = productDesk(2);
    const job = await shop.run({
      on,
      where: "{% price > 100 and $key = '2' %}",
      set: { price: "{% price * 1.05 %}", stock: 5 },
    });
    expect(job.rows).toMatchObject([
      { code: "T-2", currency: "USD", before: { price: 139.5 }, after: { price: 146.48 } },
    ]);
    expect(shop.writes()).toEqual([{ id: 2, cents: 14648 }]);
    await shop.undo(job);
    expect(shop.items).toEqual(products(2));
  });

  test("can empty a set, and sees no change in its order", async () => {
    const shop = productDesk(1);
    await shop.run({ on, set: { tags: ["b", "a"] } });
    expect((await shop.plan({ on, set: { tags: ["a", "b"] } })).counts.total).toBe(0);
    await shop.run({ on, set: { tags: [] } });
    expect(shop.items[0].tags).toEqual([]);
  });

  test("reads the rows whose list lacks a field that the recipe uses", async () => {
    const shop = productDesk();
    shop.items[1].stock = 0;
    shop.hook = ({ name }) =>
      name === "list" ? ok({ items: shop.items.map(({ id, title }) => ({ id, title })) }) : undefined;
    await shop.run({ on, where: "{% stock = 0 %}", add: { stock: 3 } });
    expect(shop.stocks()).toEqual([5, 3, 5]);
  });

  test("skips a row whose new value is not of the field's type", async () => {
    const { rows } = await productDesk(1).plan({ on, set: { stock: "{% stock / 2 %}" } });
    expect(rows).toMatchObject([{ state: "skipped", reason: expect.stringContaining("whole number") }]);
  });
});

describe("a row of two calls", () => {
  test.each([1, 2, 3, 4].flatMap((call) => [[call, true] as const, [call, false] as const]))(
    "repeats neither when the browser is lost at write %p (landed: %p)",
    async (cutAt, lands) => {
      const shop = productDesk(2);
      shop.hook = ({ isWrite }, next) => {
        if (!isWrite || shop.writes().length !== cutAt) return undefined;
        if (lands) next();
        return LOST;
      };
      const paused = await shop.run(BOTH);
      await shop.restart();
      let job = await shop.settled(shop.jobs.resume(paused.id));
      if (job.state === "paused") job = await shop.settled(shop.jobs.resume(paused.id));
      const inDoubt = !lands && cutAt % 2 === 0 ? cutAt / 2 - 1 : -1;
      expect(statesOf(job)).toEqual([0, 1].map((at) => (at === inDoubt ? "unknown" : "done")));
      expect(shop.items).toMatchObject([0, 1].map((at) => ({ cents: 14648, stock: at === inDoubt ? 5 : 15 })));
      await shop.undo(job);
      expect(shop.items).toEqual(products(2));
    },
  );

  const halfDone = async () => {
    const shop = productDesk(2);
    shop.hook = (call) => (isStockCall(call) && call.args.id === 2 ? refused(422, "Warehouse closed") : undefined);
    const job = await shop.run(BOTH);
    shop.hook = undefined;
    return { shop, job };
  };

  test("says which half is done, and Undo takes back exactly that", async () => {
    const { shop, job } = await halfDone();
    expect(job.rows[1]).toMatchObject({
      state: "failed",
      reason: "Price changed, but Stock did not: Warehouse closed",
    });
    await shop.undo(job);
    expect(shop.items).toEqual(products(2));
  });

  test("is retried only in the half that is owed, however often", async () => {
    const { shop, job } = await halfDone();
    shop.hook = (call) => (isStockCall(call) ? refused(422, "Still closed") : undefined);
    const retry = await shop.approve(await shop.follow("retry", job));
    shop.hook = undefined;
    await shop.approve(await shop.follow("retry", retry));
    expect(shop.items[1]).toMatchObject({ cents: 14648, stock: 15 });
  });

  test("that is cancelled between its calls has failed, and can be undone", async () => {
    const shop = productDesk(1);
    const plan = await shop.plan(BOTH);
    shop.hook = ({ isWrite }) => void (isWrite && shop.jobs.cancel(plan.id));
    const job = await shop.approve(plan);
    expect(job.rows).toMatchObject([
      { state: "failed", reason: expect.stringContaining("Stock did not: the job was cancelled") },
    ]);
    shop.hook = undefined;
    await shop.undo(job);
    expect(shop.items).toEqual(products(1));
  });
});

describe("a create", () => {
  test("journals the new key, updates what it could not write, and is undone unless the record has changed", async () => {
    const shop = productDesk(1);
    const job = await shop.run({ on, create: [NEW, { ...NEW, sku: "N-2", title: "Newer" }] });
    expect((shop.jobs.json(job.id, { rows: true }).rows as object[])[0]).toMatchObject({
      key: "101",
      before: null,
      after: NEW,
    });
    expect(shop.items[1]).toEqual({ id: 101, sku: "N-1", title: "New", cents: 1299, stock: 4 });
    shop.items[2].stock--;
    expect(statesOf(await shop.undo(job))).toEqual(["done", "skipped"]);
    expect(shop.items.map(({ sku }) => sku)).toEqual(["T-1", "N-2"]);
  });

  test("skips a unique value that exists: on the site, in an earlier line, or since the plan", async () => {
    const shop = productDesk(1);
    const plan = await shop.plan({ on, create: ["T-1", "N-1", "N-1", "N-2"].map((sku) => ({ ...NEW, sku })) });
    expect(statesOf(plan)).toEqual(["skipped", "pending", "skipped", "pending"]);
    shop.items.push({ id: 9, sku: "N-2" });
    expect([statesOf(await shop.approve(plan)), shop.items.length]).toEqual([
      ["skipped", "done", "skipped", "skipped"],
      3,
    ]);
  });

  test("refuses a field that no call writes", async () => {
    expect(await failureOf(productDesk().plan({ on, create: "{% [{ 'titel': 'x' }] %}" }))).toContain(
      "Did you mean title?",
    );
  });

  const plain = { ...on, fields: { ...on.fields, sku: { type: "string" } } };
  describe.each([
    ["with a unique field", on],
    ["with none", plain],
  ])("%s", (_, on) => {
    test.each([
      ["lands with no answer", 1, "done"],
      ["is lost", 0, "unknown"],
      ["is repeated by the browser", 2, "unknown"],
    ])("that %s is never sent again", async (_, times, state) => {
      const shop = Object.assign(productDesk(1), { sendsOnce: false });
      shop.hook = ({ name }, next) => {
        const replies = name === "post" ? Array.from({ length: times }, next) : undefined;
        return replies && (replies[1] ?? UNCLEAR);
      };
      const job = await shop.run({ on, create: [NEW] });
      expect([statesOf(job), shop.items.length]).toEqual([[state], 1 + times]);
    });
  });

  test("of equal records with no unique field makes each once", async () => {
    const shop = Object.assign(productDesk(0), { sendsOnce: false });
    const job = await shop.run({ on: plain, create: Array(5).fill(NEW) });
    expect([job.counts.done, new Set(job.rows.map(({ key }) => key)).size, shop.items.length]).toEqual([5, 5, 5]);
  });

  test("of several calls gives each the reply before it", async () => {
    const create = [
      { skill: "post", writes: ["sku", "title"], args: { sku: "{% $new.sku %}", title: "{% $new.title %}", stock: 0 } },
      { skill: "put", writes: ["price"], args: { id: "{% id %}", cents: "{% $new.price %}" } },
    ];
    const shop = productDesk(0);
    shop.hook = ({ args }) => (args.cents === 100 ? refused(422, "Too cheap") : undefined);
    const job = await shop.run({ on: { ...on, create }, create: [NEW, { ...NEW, sku: "N-2", price: 1 }] });
    expect([statesOf(job), shop.items[0].cents]).toEqual([["done", "failed"], 1299]);
    expect(await failureOf(shop.follow("retry", job))).toContain("nothing to retry");
    await shop.undo(job);
    expect(shop.items).toEqual([]);
    const sent = shop.writes().length;
    await shop.run({ on: { ...on, create }, create: [{ sku: "N-3", title: "No price" }] });
    expect(shop.writes().slice(sent)).toEqual([{ sku: "N-3", title: "No price", stock: 0 }]);
  });
});

test("an upsert updates the lines that match, creates the others, and is undone whole", async () => {
  const shop = productDesk(2);
  const recipe = {
    on,
    inputs: [{ name: "sheet", type: "table" }],
    join: { table: "sheet", column: "SKU", on: "{% sku %}", unmatched: "create" },
    set: { title: "{% $line.Title %}", price: "{% $line.Price %}" },
  };
  const sheet = ["T-2", "N-1", "t-1"].map((SKU) => ({ SKU, Title: `Pack ${SKU}`, Price: 5 }));
  const job = await shop.run(recipe, { sheet });
  expect(shop.items.map(({ sku, cents }) => `${sku} ${cents}`)).toEqual(["T-1 13950", "T-2 500", "N-1 500"]);
  expect(job.preview.unmatched.first).toMatchObject([{ key: "t-1", near: { value: "T-1" } }]);
  await shop.undo(job);
  expect(shop.items).toEqual(products(2));
});

describe("a delete", () => {
  test("says what cannot come back, and Undo creates the record again as it last was, once", async () => {
    const shop = productDesk(2);
    const plan = await shop.plan({ on, where: "{% sku = 'T-2' %}", delete: true });
    expect(plan.preview).toMatchObject({ undoable: true, notUndone: ["views"], risk: "dangerous" });
    shop.items[1].stock = 3;
    const job = await shop.approve(plan);
    expect((shop.jobs.json(job.id, { rows: true }).rows as object[])[0]).toMatchObject({
      before: { stock: 3 },
      after: null,
    });
    await shop.undo(job);
    expect(shop.items[1]).toEqual({ id: 101, sku: "T-2", title: "Tent 2", cents: 13950, stock: 3, tags: ["tent"] });
    expect(await failureOf(shop.follow("undo", job))).toContain("has taken its rows");
  });

  test("that did not land is not created again by Undo", async () => {
    const plain = { ...on, fields: { ...on.fields, sku: { type: "string" } } };
    const shop = productDesk(1);
    shop.hook = ({ isWrite }) => (isWrite ? ok({}) : undefined);
    const job = await shop.run({ on: plain, delete: true });
    shop.hook = undefined;
    expect([statesOf(job), (await shop.follow("undo", job)).counts.pending]).toEqual([["unknown"], 0]);
  });

  test("counts a record as gone that the site keeps in its bin", async () => {
    const shop = productDesk(1);
    shop.hook = ({ name }) => {
      if (name === "remove") return ok(Object.assign(shop.items[0], { binned: true }));
      return name === "list" ? ok({ items: shop.items.filter(({ binned }) => !binned) }) : undefined;
    };
    expect(statesOf(await shop.run({ on, delete: true }))).toEqual(["done"]);
  });
});
