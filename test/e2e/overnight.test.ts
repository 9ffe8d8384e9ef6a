import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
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
  const hook = await addHook({ chat });
  const { json: schedule } = await call("schedules.add", { ...AUTO, cron: "@yearly", inputs: { tag: "lamp" } });
  const before = stockOf("lamp");
  const done = await deliver(hook, { tag: "lamp" });
  await reaches(done, "done");

  expect((await pincer.run("toolkits", "disable", toolkit)).out).toContain(`${schedule.id}, ${hook.id}`);
  await owner.sees(`${hook.id} is paused`);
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
