import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { Webhook } from "standardwebhooks";
import { until } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { freePort, Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 35 });
const telegram = new TelegramDouble();
const model = new ModelServer();
const pincer = new Pincer({ ...telegram.env(), ...model.env, PINCER_PORT: `${freePort()}` });
const owner = telegram.person();
const CHAT = ["--chat", `telegram:${owner.address}`];
const AUTO = ["--auto", "--max-rows", "10"];

beforeAll(async () => {
  await pincer.serve();
  await pincer.use(shop);
});
afterEach(() => model.reset());
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop(), model.stop()]);
});

const stockOf = (tag: string) => shop.products({ tag, status: "active" }).map(({ stock }) => stock);
const plus = (stock: number[], amount: number) => stock.map((units) => units + amount);

async function reaches(id: string, state: string) {
  const client = await pincer.client();
  await until(async () => (await client.call("jobs.get", { id })).state === state, `${id} to be ${state}`);
  return pincer.json("jobs", "show", id);
}

async function deliver({ url, secret }, inputs: unknown, key: string = crypto.randomUUID()) {
  const headers = { authorization: `Bearer ${secret}`, "idempotency-key": key };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(inputs) });
  expect(response.status).toBe(202);
  return (await response.json()).job;
}

test("a webhook delivered five times at once makes one job, and two different ones both take effect", async () => {
  const hook = await pincer.json("hooks", "add", "restock", ...AUTO, ...CHAT);
  const before = stockOf("tent");
  const body = JSON.stringify({ tag: "tent", amount: 3 });
  const now = new Date();
  const headers = {
    "webhook-id": "msg_1",
    "webhook-timestamp": `${Math.floor(now.getTime() / 1000)}`,
    "webhook-signature": new Webhook(hook.secret).sign("msg_1", now, body),
  };
  const post = async () => (await (await fetch(hook.url, { method: "POST", headers, body })).json()).job;
  const repeats = await Promise.all(Array.from({ length: 5 }, post));
  expect(new Set(repeats).size).toBe(1);
  await reaches(repeats[0], "done");
  expect(stockOf("tent")).toEqual(plus(before, 3));

  const both = await Promise.all([5, 7].map((amount) => deliver(hook, { tag: "tent", amount })));
  for (const job of both) await reaches(job, "done");
  expect(stockOf("tent")).toEqual(plus(before, 15));
  const ofThese = new RegExp(`\\b(${[repeats[0], ...both].join("|")})\\b`);
  const isReport = ({ text, buttons }) => ofThese.test(text) && buttons.includes("Undo");
  await until(() => owner.messages().filter(isReport).length === 3);
  expect(model.requests).toEqual([]);
});

test("a delivery that was accepted just before a crash takes effect once after it", async () => {
  const hook = await pincer.json("hooks", "add", "restock", ...AUTO);
  const before = stockOf("jacket");
  const held = Promise.withResolvers<void>();
  shop.hook = (_, next) => held.promise.then(next);
  const job = await deliver(hook, { tag: "jacket" }, "order-17");
  await pincer.kill();
  shop.hook = undefined;
  held.resolve();
  await pincer.serve();
  expect(await deliver(hook, { tag: "jacket" }, "order-17")).toBe(job);
  await reaches(job, "done");
  expect(stockOf("jacket")).toEqual(plus(before, 10));
});

test("a run within its limits goes by itself, and one past them asks in its chat and says why", async () => {
  const hook = await pincer.json("hooks", "add", "restock", ...AUTO, "--max-change", "20", ...CHAT);
  const before = stockOf("boots");
  const large = await deliver(hook, { tag: "boots", amount: 21 });
  const card = await owner.sees(({ text, buttons }) => text.includes("the limit is 20") && buttons.includes("Approve"));
  await reaches(await deliver(hook, { tag: "backpack", amount: 20 }), "done");
  expect(stockOf("boots")).toEqual(before);
  await owner.tap("Approve", card);
  await reaches(large, "done");
  expect(stockOf("boots")).toEqual(plus(before, 21));
});

test("a schedule keeps its copy of the recipe, and makes up once for a time that it missed", async () => {
  const before = stockOf("stove");
  const copy = { ...(await pincer.json("recipes", "show", "restock")), id: "copy" };
  await pincer.json("recipes", "import", pincer.file("copy.json", copy));
  // A passive gateway runs no schedule, so the time passes unserved.
  await pincer.kill("SIGTERM");
  const client = await pincer.json("jobs", "list").then(() => pincer.client());
  const at = Date.now() + 3000;
  const limits = { maxRows: 10 };
  const order = { recipe: "copy", inputs: { tag: "stove" }, limits, chat: CHAT[1] };
  await client.call("schedules.add", { ...order, cron: new Date(at).toISOString() });
  await pincer.json("recipes", "remove", "copy");
  await until(() => Date.now() > at + 1000);
  expect(stockOf("stove")).toEqual(before);

  await pincer.serve();
  await owner.sees(({ text, buttons }) => /late/.test(text) && buttons.includes("Undo"));
  await pincer.kill();
  await pincer.serve();
  const [{ state, last }] = await pincer.json("schedules", "list");
  expect([state, last.state]).toEqual(["ended", "done"]);
  expect(stockOf("stove")).toEqual(plus(before, 10));
  expect(model.requests).toEqual([]);
});

test("schedules add prints the next three times, and bad ones are refused with status 2", async () => {
  const add = (...args: string[]) => pincer.run("schedules", "add", ...args, "--json");
  const weekly = ["--cron", "0 8 * * MON"];
  const { id, next } = JSON.parse((await add("restock", ...weekly, "--input", "tag=lamp")).out);
  expect(next.map((time) => [new Date(time).getUTCDay(), new Date(time).getUTCHours()])).toEqual(Array(3).fill([1, 8]));
  expect((await pincer.json("schedules", "pause", id)).state).toBe("paused");
  expect((await pincer.json("schedules", "resume", id)).next).toEqual(next);
  await pincer.json("schedules", "remove", id);

  const refusals = await Promise.all([
    add("restock", ...weekly),
    add("restock", "--cron", "every monday", "--input", "tag=lamp"),
    add("restock", ...weekly, "--input", "tag=lamp", "--auto"),
    add("nothing", ...weekly),
  ]);
  expect(refusals.map(({ code, err }) => [code, err])).toEqual(
    [/tag/, /cron/i, /--max-rows/, /nothing/].map((cause) => [2, expect.stringMatching(cause)]),
  );
  expect((await pincer.json("schedules", "list")).map((schedule) => schedule.id)).not.toContain(id);
});

test("a quiet hook reports only a run that changed something", async () => {
  const colleague = telegram.person(telegram.users.colleague);
  await colleague.say("/help");
  await colleague.sees("/run");
  const hook = await pincer.json(
    "hooks",
    "add",
    "restock",
    ...AUTO,
    "--quiet",
    "--chat",
    `telegram:${colleague.address}`,
  );
  await reaches(await deliver(hook, { tag: "no-such-tag" }), "done");
  await deliver(hook, { tag: "bottle" });
  await colleague.sees(({ buttons }) => buttons.includes("Undo"));
  expect(colleague.messages().filter(({ text }) => text.includes("nothing to change"))).toEqual([]);
});

test("a hook that holds a prompt runs it in its chat, under the usual approvals", async () => {
  const hook = await pincer.json("hooks", "add", "--prompt", "empty the first product", ...CHAT);
  model.script(callTool("shop_update_product", { id: 1, stock: 0 }));
  const writes = shop.writes.length;
  await deliver(hook, {});
  await owner.sees(({ text, buttons }) => text.includes("PATCH") && buttons.includes("Approve"));
  expect(model.requests[0].last).toContain("empty the first product");
  expect(shop.writes).toHaveLength(writes);
});

test("a hook's secret comes in its approver's language", async () => {
  const operator = telegram.person("7002");
  await operator.say("hello");
  await pincer.json("pair", /pincer pair (\w+)/.exec((await operator.sees("pairing code")).text)![1]);
  await operator.say("/language zh");
  await operator.sees("中文");
  model.script(callTool("automate", { action: "hook", recipe: "restock", maxRows: 10 })).always("Done.");
  await operator.say("make a webhook for restock");
  await operator.tap("批准");
  const [, url, secret] = /POST (\S+)\s+密钥：(\S+)/.exec((await operator.sees("密钥：")).text)!;
  await reaches(await deliver({ url, secret }, { tag: "lamp" }), "done");
  await operator.sees("Done.");
});

test("a hook asks again once the operator who approved it has lost access, and shows them no more rows", async () => {
  const operator = telegram.person("7001");
  await operator.say("hello");
  await pincer.json("pair", /pincer pair (\w+)/.exec((await operator.sees("pairing code")).text)![1]);
  model.script(callTool("automate", { action: "hook", recipe: "restock", maxRows: 10 })).always("Done.");
  await operator.say("make a webhook for restock");
  await operator.tap("Approve");
  const [, url, secret] = /POST (\S+)\s+Secret: (\S+)/.exec((await operator.sees("Secret: ")).text)!;
  await reaches(await deliver({ url, secret }, { tag: "lamp" }), "done");

  await pincer.json("people", "revoke", "telegram:7001");
  const before = stockOf("lamp");
  await reaches(await deliver({ url, secret }, { tag: "lamp" }), "planned");
  expect(stockOf("lamp")).toEqual(before);
  // Messages keep their order, so a plan would have come before this.
  await operator.say("hello again");
  await until(() => operator.messages().filter(({ text }) => text.includes("pairing code")).length === 2);
  expect(operator.messages().filter(({ text }) => text.includes("will change"))).toEqual([]);
});

test("a backup of the live database opens as a home of its own, and overwrites nothing", async () => {
  await using restored = new Pincer();
  await pincer.json("run", "restock", "--input", "tag=tent", "--yes");
  await pincer.json("backup", restored.home.database);
  expect(await restored.json("jobs", "list")).toEqual(await pincer.json("jobs", "list"));
  expect(await pincer.run("backup", restored.home.database)).toMatchObject({
    code: 2,
    err: expect.stringContaining("exists"),
  });
});

test("the metrics count what the journal holds", async () => {
  await pincer.json("run", "restock", "--input", "tag=tent", "--yes");
  const { url, token } = pincer.address;
  const metrics = await (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } })).text();
  expect(metrics).toMatch(/^pincer_jobs\{state="done"\} [1-9]/m);
  expect(metrics).toContain(`pincer_rows{state="done"} ${shop.writes.length}\n`);
  expect(metrics).toContain('pincer_channel_up{channel="telegram"} 1\n');
});

test("a single call that waited in a backup is not sent from it, since it may have been since", async () => {
  await using restored = new Pincer();
  const call = { id: "shop_update_product", args: { id: 2, stock: 1 } };
  const { waitsFor } = await (await pincer.client()).call("skills.call", call);
  await pincer.json("backup", restored.home.database);
  const writes = shop.writes.length;
  expect((await restored.run("jobs", "approve", waitsFor.job)).err).toContain("restored backup");
  expect(shop.writes).toHaveLength(writes);
});
