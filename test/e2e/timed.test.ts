import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { DAY, HOUR, systemClock } from "../../src/clock.ts";
import { typedTime } from "../../src/jobs/index.ts";
import { until } from "../support/basics.ts";
import { httpSession } from "../support/console.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { withButton } from "../support/person.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const ZONE = "Asia/Shanghai";
const shop = startTestShop({ products: 70 });
const telegram = new TelegramDouble();
const model = new ModelServer();
const pincer = new Pincer({ ...telegram.env(), ...model.env });
let ahead = 0;
const clock = { ...systemClock, now: () => Date.now() + ahead };
let parts: any;

beforeAll(async () => {
  ({ parts } = await pincer.serveInside(clock));
  await pincer.use(shop);
});
afterEach(() => model.reset());
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop(), model.stop()]);
});

async function inShanghai(id: string) {
  const person = telegram.person(id);
  await person.say(`/timezone ${ZONE}`);
  await person.sees(ZONE);
  return person;
}

const pricesOf = (tag: string) => shop.products({ tag }).map(({ price }) => price);
const sale = (tag: string) => ({
  ...{ id: "sale", description: `25% off each ${tag}`, resource: "products", filter: { tag } },
  set: { price: "{% price * 0.75 %}" },
});
const inHours = (hours: number, zone = ZONE) => typedTime(Math.ceil(clock.now() / HOUR + hours) * HOUR, zone);
const latest = () => parts.jobs.list({ limit: 1 })[0];

/** Sets the clock forward. The timer would notice within 30 seconds, and is made to look at once. */
function pass(ms: number) {
  ahead += ms;
  parts.jobs.timed.stop();
  parts.jobs.timed.start(() => true);
}

test("in chat, a sale is narrowed in place, approved once, moved, and ends by itself", async () => {
  const owner = await inShanghai(telegram.users.owner);
  const before = pricesOf("tent");
  const [left, changed] = shop.products({ tag: "tent" });
  const [at, end] = [inHours(24), inHours(72)];
  model.script(callTool("plan_batch", { recipe: sale("tent"), at, until: end }));
  await owner.say("25% off tents from tomorrow, for two days");
  const card = await owner.sees(withButton("Approve"));
  const { id } = latest();
  expect(card.text).toMatch(new RegExp(`Starts .*${at.slice(-5)} \\(${ZONE}\\)\\nEnds .*${end.slice(-5)}`));

  model.script(callTool("manage_jobs", { action: "leave_out", where: `{% sku = '${left.sku}' %}` }), "Left it out.");
  await owner.say("leave out the first one");
  await owner.sees(
    ({ text, buttons }) => buttons.includes("Approve") && text.includes(`${before.length - 1} products`),
  );
  expect([latest().id, owner.messages().filter(withButton("Approve")).length]).toEqual([id, 1]);
  await owner.tap("Approve");
  await owner.tap("Change time");
  await owner.sees(`/move ${id} at=${at} until=${end}`);
  expect([parts.jobs.get(id).state, pricesOf("tent")]).toEqual(["scheduled", before]);

  pass(DAY + 2 * HOUR);
  await owner.sees(withButton("End now"));
  expect(pricesOf("tent").filter((price, n) => price !== before[n])).toHaveLength(before.length - 1);

  model.script(callTool("manage_jobs", { action: "move", job: id, until: inHours(100) }), "Moved.");
  await owner.say("let it run two days longer");
  await owner.tap("Approve");
  await until(() => parts.jobs.get(id).timing.until > clock.now() + 99 * HOUR);
  shop.product(changed.id).price = 1;
  pass(5 * DAY);
  const report = await owner.sees("The end of the timed change");
  expect(report.text).toContain(`${before.length - 2} done, 0 failed, 1 skipped`);
  expect(pricesOf("tent")).toEqual(before.with(1, 1));
  await until(() => !owner.messages().some(withButton("End now")));
});

test("in chat, Edit keeps the times, and End now and Keep do what they say", async () => {
  const owner = await inShanghai(telegram.users.colleague);
  const stocks = () => shop.products({ tag: "lamp" }).map(({ stock }) => stock);
  const before = stocks();
  await owner.say(`/run restock tag=lamp until=${inHours(5)}`);
  await owner.sees(withButton("Approve"));
  const first = latest();
  await owner.edit({ amount: "3" });
  await owner.sees(
    ({ text, buttons }) => buttons.includes("Approve") && text.includes(latest().id) && latest().id !== first.id,
  );
  expect(latest().timing.until).toBe(first.timing.until);
  await owner.tap("Approve");
  const { id } = latest();
  await owner.tap("Keep new values", await owner.sees(`${id} · approved`));
  await owner.sees(({ text, buttons }) => text.includes("Kept") && buttons.join() === "Undo");
  await owner.say(`/move ${id} until=${inHours(2)}`);
  await owner.tap("End now");
  await owner.sees(`The end of the timed change ${id}`);
  expect(stocks()).toEqual(before);
});

test("the command line returns on approval, and the console moves and ends", async () => {
  const before = pricesOf("boots");
  const run = ["run", pincer.file("sale.json", sale("boots")), "--yes"];
  expect(await pincer.run(...run, "--until", "Monday")).toMatchObject({
    code: 2,
    err: expect.stringContaining("not a time"),
  });
  const [at, end] = [1, 3].map((hours) => new Date(clock.now() + hours * HOUR).toISOString());
  const { id, ...job } = await pincer.json(...run, "--at", at, "--until", end);
  expect(job).toMatchObject({ state: "scheduled", at, until: end });
  await pincer.json("jobs", "move", id, "--at", "now");
  await until(() => parts.jobs.get(id).state === "done");
  expect(pricesOf("boots")).not.toEqual(before);

  const { get, post } = await httpSession(await (await pincer.client()).call("console.link", {}));
  const [path, later] = [`/console/jobs/${id}`, inHours(9, parts.locales.of("web:owner").timezone)];
  expect((await post(path, { verb: "move", until: later })).status).toBe(303);
  expect(await (await get(path)).text()).toContain(`value="${later}"`);
  const ended = await post(path, { verb: "end" });
  const { endJob } = await pincer.json("jobs", "show", id);
  expect(ended.headers.get("location")).toBe(`/console/jobs/${endJob}`);
  await until(() => parts.jobs.get(endJob).state === "done");
  expect(pricesOf("boots")).toEqual(before);
});
