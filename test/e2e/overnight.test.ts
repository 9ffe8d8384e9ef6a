import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { copyFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/basics.ts";
import { withButton } from "../support/person.ts";
import { freePort, Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 35 });
const telegram = new TelegramDouble();
const pincer = new Pincer({ ...telegram.env(), PINCER_PORT: `${freePort()}` });
const owner = telegram.person();
const chat = `telegram:${owner.address}`;
const call = async (name: any, input = {}) => (await pincer.client()).call(name, input) as any;

beforeAll(async () => {
  await pincer.serve();
  await pincer.use(shop);
});
afterEach(async () => {
  shop.hook = undefined;
  for (const kind of ["hooks", "schedules"]) {
    for (const { json } of await call(`${kind}.list`)) await call(`${kind}.remove`, { id: json.id });
  }
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop()]);
});

const stockOf = (tag: string) => shop.products({ tag, status: "active" }).map(({ stock }) => stock);
const plus = (stock: number[], amount: number) => stock.map((units) => units + amount);
const AUTO = { recipe: "restock", limits: { maxRows: 10 } };
const addHook = async (more = {}) => (await call("hooks.add", { ...AUTO, ...more })).json;

async function reaches(id: string, state: string) {
  await until(async () => (await call("jobs.get", { id })).state === state, `${id} to be ${state}`);
  return call("jobs.json", { id });
}

async function deliver({ url, secret }, inputs: unknown, key: string = crypto.randomUUID()) {
  const headers = { authorization: `Bearer ${secret}`, "idempotency-key": key };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(inputs) });
  expect(response.status).toBe(202);
  return (await response.json()).job;
}

test("deliveries wait out a 503 and a logout, with one card for each", async () => {
  const hook = await addHook({ chat });
  const before = stockOf("tent");
  const seen = owner.messages().length;
  shop.hook = ({ isApi }, next) => (isApi ? new Response("Down", { status: 503 }) : next());
  const first = [await deliver(hook, { tag: "tent", amount: 1 }), await deliver(hook, { tag: "tent", amount: 2 })];
  expect((await reaches(first[1], "paused")).pausedFor).toBe("site");
  await owner.sees(withButton("Resume"));
  shop.hook = undefined;
  await reaches(first[1], "done");

  shop.logOutEveryone();
  const second = [await deliver(hook, { tag: "tent", amount: 4 }), await deliver(hook, { tag: "tent", amount: 8 })];
  await reaches(second[1], "paused");
  const card = await owner.sees(withButton("Sign in"));
  await pincer.logIn(shop);
  await owner.tap("Resume", card);
  await reaches(second[1], "done");
  expect(stockOf("tent")).toEqual(plus(before, 15));
  await until(() => owner.messages().slice(seen).filter(withButton("Undo")).length === 4);
  expect(
    owner
      .messages()
      .slice(seen)
      .filter(({ file }) => !file),
  ).toHaveLength(6);
});

test("a disabled toolkit pauses its hooks and schedules, and what they held asks once it is enabled", async () => {
  const [{ id: toolkit }] = await call("toolkits.list");
  const colleague = telegram.person(telegram.users.colleague);
  const hook = await addHook({ chat: `telegram:${colleague.address}` });
  const { json: schedule } = await call("schedules.add", { ...AUTO, cron: "@yearly", inputs: { tag: "lamp" } });
  const before = stockOf("lamp");
  const done = await deliver(hook, { tag: "lamp" });
  await reaches(done, "done");

  expect((await pincer.run("toolkits", "disable", toolkit)).out).toContain(`${schedule.id}, ${hook.id}`);
  await colleague.sees(`${hook.id} is paused`);
  const held = await deliver(hook, { tag: "lamp", amount: 3 });
  expect((await pincer.run("hooks", "resume", hook.id)).err).toContain("is disabled");
  await pincer.json("jobs", "undo", done, "--yes");
  expect([stockOf("lamp"), (await call("schedules.list"))[0].json.state]).toEqual([before, "paused"]);

  await call("toolkits.enable", { id: toolkit, enabled: true });
  expect((await reaches(held, "planned")).reason).toContain("was held");
  await call("jobs.approve", { id: held });
  await reaches(await deliver(hook, { tag: "lamp", amount: 1 }), "done");
  expect([stockOf("lamp"), (await call("schedules.list"))[0].json.state]).toEqual([plus(before, 4), "active"]);
});

test("saving a changed recipe names the hooks that keep the old copy", async () => {
  const copy = { ...(await call("recipes.get", { id: "restock" })), id: "copy" };
  const save = (recipe: object) => call("library.import", { name: "copy.json", content: btoa(JSON.stringify(recipe)) });
  await save(copy);
  const { id } = await addHook({ recipe: "copy" });
  expect((await save(copy)).warnings).toEqual([]);
  expect((await save({ ...copy, add: { stock: 1 } })).warnings).toEqual([expect.stringContaining(`${id} will keep`)]);
});

test.each([
  ["pincer restore", "jacket"],
  ["a plain copy over a crashed database", "boots"],
])("a backup put back by %s adds nothing twice", async (how, tag) => {
  const backup = join(pincer.home.root, `${tag}.db`);
  const { set: _, action, ...restock } = await call("recipes.get", { id: "restock" });
  const args = { id: action.args.id, stock: action.args.stock };
  const recipe = { name: "add.json", content: btoa(JSON.stringify({ ...restock, action: { ...action, args } })) };
  const hook = await addHook({ recipe });
  const [before, stoves, bottles] = [tag, "stove", "bottle"].map(stockOf);
  const undone = await deliver(hook, { tag: "stove" });
  await reaches(undone, "done");
  const planned = (await call("jobs.plan", { recipe, inputs: { tag: "bottle" } })).id;

  const gate = Promise.withResolvers<void>();
  const writes = shop.writes.length;
  shop.hook = ({ isWrite }, next) => (isWrite && shop.writes.length > writes ? gate.promise.then(next) : next());
  const [running, queued] = [await deliver(hook, { tag }), await deliver(hook, { tag, amount: 1 })];
  await until(() => shop.writes.length > writes);
  const cron = new Date(Date.now() + 1500).toISOString();
  await call("schedules.add", { ...AUTO, recipe, cron, inputs: { tag, amount: "100" } });
  await call("gateway.backup", { path: backup });
  gate.resolve();
  await reaches(await deliver(hook, { tag, amount: 1000 }, `late-${tag}`), "done");
  await reaches((await call("jobs.approve", { id: planned })).id, "done");
  await reaches((await call("jobs.approve", { id: (await call("jobs.undo", { id: undone })).id })).id, "done");
  await until(async () => (await call("schedules.list"))[0].json.last?.state === "done");

  if (how === "pincer restore") {
    expect((await pincer.run("restore", backup)).err).toContain("pincer stop");
    await pincer.kill("SIGTERM");
    expect(await pincer.run("restore", pincer.file("notes.txt", "x".repeat(200)))).toMatchObject({ code: 2 });
    expect(statSync((await pincer.json("restore", backup)).replaced).size).toBeGreaterThan(0);
  } else {
    await pincer.kill();
    copyFileSync(backup, pincer.home.database);
  }
  await pincer.serve();
  await pincer.logIn(shop);
  if (how === "pincer restore") expect(await deliver(hook, { tag, amount: 1000 }, `late-${tag}`)).toBeNull();
  for (const id of [running, queued]) expect((await call("jobs.json", { id })).pausedFor).toBe("restored");
  expect((await call("schedules.list"))[0].json.state).toBe("ended");

  await call("jobs.resume", { id: queued });
  expect((await reaches(queued, "planned")).reason).toContain("may have happened");
  await call("jobs.cancel", { id: queued });
  for (const args of [
    ["resume", running],
    ["approve", planned],
    ["undo", undone],
  ])
    await pincer.run("jobs", ...args, "--yes");
  expect([tag, "stove", "bottle"].map(stockOf)).toEqual([plus(before, 1111), stoves, plus(bottles, 10)]);
  for (const id of [running, planned]) expect((await call("jobs.json", { id })).counts.unknown).toBeGreaterThan(0);
});
