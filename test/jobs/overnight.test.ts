// Slow: it runs nights of unattended jobs on virtual time.
import { afterEach, beforeEach, describe, expect, test } from "bun:test";
import { HOUR, MINUTE } from "../../src/clock.ts";
import { AUTO, OWNER, restock, startUnattended } from "../support/unattended.ts";
import { PRODUCTS, productDesk } from "./products.ts";

let world: ReturnType<typeof startUnattended>;
beforeEach(() => {
  world = startUnattended();
});
afterEach(() => world.stop());

const addHook = (parts = {}, more = {}) =>
  world.hooks.add({ ...OWNER, work: { bundle: restock(parts), inputs: {} }, auto: AUTO, ...more });

function deliver({ id, secret }, body: unknown, headers = {}) {
  const bytes = Buffer.from(typeof body === "string" ? body : JSON.stringify(body));
  return world.hooks.receive(id, {
    headers: new Headers({ authorization: `Bearer ${secret}`, ...headers }),
    body: bytes,
  });
}

/** Each job's state, or the cause of its pause, once some time has passed. */
async function statesAfter(ms: number) {
  await world.clock.advance(ms);
  for (let waited = 0; world.jobs.busy() && waited < 100; waited++) await world.clock.advance(100);
  return world.jobs
    .list({})
    .reverse()
    .map(({ state, pausedFor }) => pausedFor ?? state);
}

const SETS = { add: undefined, set: { stock: "{% $amount %}" } };

describe.each([
  ["login", { kind: "logged_out", message: "Logged out." }],
  ["site", { kind: "unclear", message: "503" }],
  ["site", { kind: "unsent", browser: false, message: "Cannot be reached." }],
])("work that meets trouble with the %s", (cause, trouble: any) => {
  test("waits through a restart, and deliveries then take effect in their order", async () => {
    const hook = addHook(SETS);
    world.site.trouble = trouble;
    for (const amount of [1, 2]) await deliver(hook, { amount });
    expect(await statesAfter(MINUTE)).toEqual([cause, cause]);
    expect(world.jobs.offers("j1")).toEqual([...(cause === "login" ? ["login"] : []), "resume", "cancel"]);
    await world.restart();
    await statesAfter(HOUR);
    expect(world.site.reads).toBeLessThan(250);
    world.site.trouble = undefined;
    await deliver(hook, { amount: 3 });
    expect([await statesAfter(6 * MINUTE), world.site.stock]).toEqual([["done", "done", "done"], 3]);
  });

  test("makes one run of a schedule's times", async () => {
    const work = { bundle: restock(), inputs: { amount: 5 } };
    world.schedules.add({ ...OWNER, work, auto: AUTO, cron: "*/20 * * * *" });
    world.site.trouble = trouble;
    expect(await statesAfter(65 * MINUTE)).toEqual([cause]);
    world.site.trouble = undefined;
    expect([await statesAfter(6 * MINUTE), world.site.stock, world.notices()]).toEqual([["done"], 5, []]);
  });
});

test("a request that the site refuses fails, and offers Retry", async () => {
  world.site.trouble = { kind: "refused", status: 400, message: "No such tag" };
  await deliver(addHook(), { amount: 1 });
  expect([await statesAfter(MINUTE), world.jobs.offers("j1")]).toEqual([["failed"], ["retry"]]);
});

test("a paused hook holds its deliveries and prompts until it is resumed", async () => {
  const hooks = [addHook(), addHook({}, { work: { prompt: "Look" }, auto: undefined })];
  for (const hook of hooks) {
    expect(world.hooks.pause(hook.id).state).toBe("paused");
    expect((await deliver(hook, { amount: 4 })).kind).toBe("accepted");
  }
  await world.restart();
  expect([await statesAfter(HOUR), world.site.reads, world.prompts()]).toEqual([["held"], 0, []]);
  for (const { id } of hooks) world.hooks.resume(id);
  expect([await statesAfter(MINUTE), world.site.stock, world.prompts().length]).toEqual([["done"], 4, 1]);
});

describe("a mapping", () => {
  const filtered = {
    inputs: [{ name: "name", type: "string", default: "Tent" }],
    where: "{% title = $name %}",
  };
  const map = '{ "name": product.name, "amount": 10 }';

  test.each([{}, { product: {} }, { product: { name: "" } }, { product: { name: " " } }, { product: { name: null } }])(
    "that finds no filter in %j is refused",
    async (body) => {
      const receipt = await deliver(addHook(filtered, { map }), body);
      expect(receipt).toMatchObject({ kind: "invalid", message: expect.stringContaining('"name"') });
      expect(world.jobs.list({})).toEqual([]);
    },
  );

  test("may leave a filter to its default by not naming it, and may be nested in a path", async () => {
    await deliver(addHook(filtered, { map: '{ "amount": qty }' }), { qty: 2 });
    const nested = addHook(filtered, { map: 'order.{ "name": name, "amount": qty }' });
    await deliver(nested, { order: { name: "Tent", qty: 3 } });
    expect((await deliver(nested, { order: { qty: 3 } })).kind).toBe("invalid");
    expect([await statesAfter(MINUTE), world.site.stock]).toEqual([["done", "done"], 5]);
  });
});

test("GitHub's ping starts no run, and its form is read, as is JSON under the same type", async () => {
  const hook = addHook();
  const form = { "content-type": "application/x-www-form-urlencoded" };
  expect(await deliver(hook, { amount: 9 }, { "x-github-event": "ping" })).toEqual({ kind: "ping" });
  await deliver(hook, `${new URLSearchParams({ payload: '{ "amount": 2 }' })}`, form);
  await deliver(hook, { amount: 3 }, form);
  expect([await statesAfter(MINUTE), world.site.stock]).toEqual([["done", "done"], 5]);
});

test("a limit on the change asks where the recipe shows no values", async () => {
  const blind = { add: undefined, action: { skill: "put", args: { stock: "{% $amount %}" } } };
  await deliver(addHook(blind), { amount: 99999 });
  await deliver(addHook(blind, { auto: { ...AUTO, limits: { maxRows: 5 } } }), { amount: 7 });
  expect([await statesAfter(MINUTE), world.site.stock]).toEqual([["planned", "done"], 7]);
  expect(world.jobs.get("j1").reason).toContain("cannot be checked");
});

describe("a run asks when its rows have other labels", () => {
  const labelled = { label: "{% title %}" };

  test("than in its last run, until a person has approved those", async () => {
    const hook = addHook(labelled);
    await deliver(hook, { amount: 1 });
    await statesAfter(MINUTE);
    world.site.title = "Teapot";
    for (const amount of [2, 4]) await deliver(hook, { amount });
    expect(await statesAfter(MINUTE)).toEqual(["done", "planned", "planned"]);
    expect(world.jobs.get("j3").reason).toMatch(/Tent.*Teapot/);
    world.jobs.approve("j2", "ann");
    await statesAfter(MINUTE);
    await deliver(hook, { amount: 8 });
    expect([await statesAfter(MINUTE), world.site.stock]).toEqual([["done", "done", "planned", "done"], 11]);
  });

  test("than in its dry run, however long ago that was", async () => {
    await world.jobs.plan({ ...OWNER, bundle: restock(labelled), inputs: { amount: 1 }, dryRun: true });
    const hook = addHook(labelled);
    await world.restart(100 * HOUR);
    world.jobs.sweep();
    world.site.title = "Teapot";
    await deliver(hook, { amount: 1 });
    expect([await statesAfter(MINUTE), world.site.stock]).toEqual([["planned"], 0]);
  });
});

test("a restored job on a resource neither adds nor creates twice", async () => {
  const shop = productDesk();
  const adding = await shop.plan({ on: PRODUCTS, add: { stock: 10 } });
  const creating = await shop.plan({ on: PRODUCTS, create: ["A", "B"].map((sku) => ({ sku, title: sku, price: 1 })) });
  // What the gateway did after the backup was taken.
  shop.items[0].stock = 15;
  shop.items.push({ id: 9, sku: "A", title: "A", cents: 100, stock: 0 });
  shop.jobs.afterRestore();
  for (const plan of [adding, creating]) {
    const { state } = await shop.approve(plan);
    if (state === "paused") await shop.settled(shop.jobs.resume(plan.id));
  }
  expect(shop.items.map(({ sku, stock }) => `${sku} ${stock}`)).toEqual(["T-1 15", "T-2 15", "T-3 15", "A 0", "B 0"]);
});
