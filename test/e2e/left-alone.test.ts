import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { HOUR } from "../../src/clock.ts";
import { never, until } from "../support/basics.ts";
import { httpSession } from "../support/console.ts";
import { Viewer } from "../support/live-view.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { withButton } from "../support/person.ts";
import { freePort, Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 70 });
const telegram = new TelegramDouble();
const model = new ModelServer();
const pincer = new Pincer({ ...telegram.env(), ...model.env, PINCER_PORT: `${freePort()}` });
const owner = telegram.person();
const chat = `telegram:${owner.address}`;
let parts: any;

beforeAll(async () => {
  ({ parts } = await pincer.serveInside());
  await pincer.use(shop);
});
afterEach(() => model.reset());
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop(), model.stop()]);
});

const RECEIVE = {
  ...{ id: "receive", resource: "products", add: { stock: "{% $line.units %}" } },
  inputs: [{ name: "lines", type: "table", columns: { sku: "string", units: "number" } }],
  join: { table: "lines", column: "sku", on: "{% sku %}" },
};
const topUp = (tag: string) => ({ id: "top_up", resource: "products", filter: { tag }, add: { stock: 1 } });
const stockOf = (tag: string) => shop.products({ tag }).map(({ stock }) => stock);
const AUTO = ["--auto", "--max-rows", "20", "--chat", chat];
const addHook = (recipe: object, ...more: string[]) =>
  pincer.json("hooks", "add", pincer.file("hook.json", recipe), ...AUTO, ...more);

async function deliver({ url, secret }, inputs: object = {}) {
  const headers = { authorization: `Bearer ${secret}` };
  const { job } = await (await fetch(url, { method: "POST", headers, body: JSON.stringify(inputs) })).json();
  return parts.jobs.settled(job, never);
}

test("a quiet hook on a resource says nothing of a run with no change, but names a line that matched nothing", async () => {
  const hook = await addHook(RECEIVE, "--quiet");
  const { sku } = shop.product(1);
  const idle = await deliver(hook, { lines: [{ sku, units: 0 }] });
  await deliver(hook, { lines: [{ sku: "NO-SUCH", units: 2 }] });
  await owner.sees("NO-SUCH");
  expect([idle.state, parts.chat.cards.about(idle.id)]).toEqual(["done", []]);
});

test("a hook's run that waits on a logout goes on after Sign in and Done", async () => {
  const hook = await addHook(RECEIVE);
  const { sku, stock } = shop.product(2);
  shop.logOutEveryone();
  const run = await deliver(hook, { lines: [{ sku, units: 4 }] });
  await owner.tap("Sign in");
  const [link] = /http\S+\/login\/\S+/.exec((await owner.sees("/login/")).text)!;
  const phone = new Viewer(await parts.browsers.newPage("default"));
  await phone.open(link);
  await pincer.logIn(shop);
  expect(parts.jobs.get(run.id).pausedFor).toBe("login");
  await phone.page.bringToFront();
  await phone.page.click("#done");
  await owner.sees(({ text, buttons }) => text.includes(run.id) && buttons.includes("Undo"));
  expect(shop.product(2).stock).toBe(stock + 4);
});

test("a schedule on a resource runs by itself", async () => {
  const before = stockOf("stove");
  const cron = new Date(Date.now() + HOUR).toISOString();
  model.script(callTool("automate", { action: "schedule", cron, recipe: topUp("stove"), maxRows: 20 }), "Set.");
  await owner.say("top the stoves up in an hour");
  await owner.tap("Approve");
  await owner.sees("Set.");
  const { id } = parts.schedules.list().find(({ state }) => state === "active");
  parts.db.$client.run("UPDATE schedules SET next_at = 1");
  parts.schedules.start();
  await owner.sees(`From schedule ${id}`);
  expect(stockOf("stove")).toEqual(before.map((stock) => stock + 1));
});

test("a new plan on a resource closes the one that it corrects, also one on skills", async () => {
  const plan = async (recipe: unknown, inputs = {}) => {
    const count = parts.jobs.list().length;
    model.script(callTool("plan_batch", { recipe, inputs }));
    await owner.say("plan it");
    await until(() => parts.jobs.list().length > count && parts.chat.cards.about(parts.jobs.list()[0].id).length > 0);
    return parts.jobs.list()[0].id;
  };
  const ids = [
    await plan("restock", { tag: "tent" }),
    await plan(topUp("tent")),
    await plan({ ...topUp("tent"), add: undefined, set: { status: "draft" } }),
    await plan({ ...topUp("tent"), add: { stock: 2 } }),
  ];
  expect(ids.map((id) => parts.jobs.get(id).state)).toEqual(["cancelled", "cancelled", "planned", "planned"]);
  await owner.say("/new");
  await until(() => !owner.messages().some(withButton("Approve")));
});

test("automate refuses a pointer that holds only a page", async () => {
  const recipe = (rows: string) => ({ id: "page", source: { rows }, key: "{% id %}" });
  model.script(
    callTool("shop_list_products", { limit: 30 }),
    (request) => {
      const [pointer] = /ref_\w+/.exec(JSON.stringify(request.messages.at(-1)))!;
      return callTool("automate", { action: "schedule", cron: "@daily", recipe: recipe(`${pointer}#$.products`) });
    },
    (request) => `${request.messages.at(-1)!.content}`,
  );
  await owner.say("do that daily");
  await owner.sees("would miss rows");
  expect(parts.approvals.waiting()).toEqual([]);
});

test("a read that needs approval asks in the console, and before Undo by any door", async () => {
  const { library, approvals, jobs } = parts;
  const { read, ...recipe } = library.recipes.get("restock");
  const skills = [{ ...library.skills.get(read.skill), id: "careful", meta: { requireConfirm: true } }];
  const recipes = [{ ...recipe, id: "careful_restock", read: { ...read, skill: "careful" } }];
  await pincer.json("skills", "import", pincer.file("careful.json", { id: "careful", skills, recipes }));
  const { post } = await httpSession(await (await pincer.client()).call("console.link", {}));
  const asksFirst = async (ask: () => Promise<unknown>) => {
    const requests = shop.requests.length;
    await ask();
    const { id } = await until(() => approvals.waiting()[0]);
    expect(shop.requests).toHaveLength(requests);
    await pincer.json("jobs", "approve", id);
    return until(() => jobs.list({ states: ["planned"] })[0]);
  };
  const before = stockOf("bottle");
  const job = await asksFirst(() => post("/console/recipes/careful_restock", { verb: "plan", "value.tag": "bottle" }));
  await pincer.json("jobs", "approve", job.id);
  jobs.cancel((await asksFirst(() => post(`/console/jobs/${job.id}`, { verb: "undo" }))).id);
  await pincer.json("jobs", "approve", (await asksFirst(() => owner.say(`/undo ${job.id}`))).id);
  expect(stockOf("bottle")).toEqual(before);
});

test("removing a toolkit pauses its hooks, schedules and timed changes, and undo still works", async () => {
  const before = stockOf("lamp");
  const file = pincer.file("top.json", topUp("lamp"));
  const hook = await addHook(topUp("lamp"));
  const schedule = await pincer.json("schedules", "add", file, "--cron", "@yearly", ...AUTO);
  const done = await deliver(hook);
  const timed = await pincer.json("run", file, "--at", "2099-01-01", "--yes");
  await pincer.json("toolkits", "remove", (await shop.toolkit()).id);
  try {
    await owner.sees(`${schedule.id} is paused`);
    const held = await deliver(hook);
    expect([held.pausedFor, parts.jobs.get(timed.id).state]).toEqual(["held", "paused"]);
    await pincer.json("jobs", "undo", done.id, "--yes");
    expect(stockOf("lamp")).toEqual(before);
  } finally {
    await pincer.use(shop);
  }
});
