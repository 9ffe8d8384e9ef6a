import { afterAll, afterEach, beforeAll, expect, spyOn, test } from "bun:test";
import { until } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { withButton } from "../support/person.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { addTen } from "../support/stock-recipes.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 30 });
const telegram = new TelegramDouble();
const model = new ModelServer();
const pincer = new Pincer({ ...telegram.env(), ...model.env });
let parts;
let update;
let nextUser = 8000;

beforeAll(async () => {
  ({ parts } = await pincer.serveInside());
  await pincer.use(shop);
  let read;
  [, read, update] = (await shop.toolkit()).skills;
  const variants = [
    { ...update, id: "quiet_update", meta: { riskLevel: "moderate", requireConfirm: false } },
    { ...read, id: "private_read", meta: { riskLevel: "safe", requireConfirm: true } },
  ];
  await pincer.json("skills", "import", pincer.file("variants.json", variants));
});
afterEach(async () => {
  await until(() => !parts.chat.busy && !parts.jobs.busy());
  model.reset();
  shop.hook = undefined;
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop(), model.stop()]);
});

async function newcomer(role = "operator") {
  const person = telegram.person(String(nextUser++));
  await person.say("hello");
  parts.people.pair(/pincer pair (\w+)/.exec((await person.sees("pairing code")).text)![1], role);
  return person;
}

const idOf = (person) => `telegram:${person.id}`;
const lastJob = (person) => parts.jobs.list({ conversation: idOf(person) })[0];
const offer = (words: string) => (message) => withButton("Approve")(message) && message.text.includes(words);

test("a retry cannot be edited into a plan of the rows that are done", async () => {
  const person = await newcomer();
  shop.hook = ({ isWrite, id }, next) => (isWrite && id === 2 ? Response.json({}, { status: 422 }) : next());
  model.script(callTool("plan_batch", { recipe: addTen(3) })).always("Over.");
  await person.say("add ten");
  await person.tap("Approve");
  await person.tap("Retry");
  expect((await person.sees(offer("1 row will change"))).buttons).toEqual(["Approve", "Cancel", "Details"]);
  const [card] = parts.chat.cards.about(lastJob(person).id);
  const tap = { id: "edit", address: person.address, user: { id: person.id, name: "" }, kind: "tap" };
  expect(parts.chat.door.receive("telegram", { ...tap, button: `${card.id}:edit` }).notice).toContain("cannot be");
});

test("rows that were left out stay out after Edit, and a cancelled job has none to go", async () => {
  const person = await newcomer();
  await person.say("/run restock tag=backpack");
  await person.sees("5 rows will change");
  const { id } = lastJob(person);
  const [{ key }] = parts.jobs.rows(id);
  parts.jobs.leaveOut(id, [key]);
  await person.edit({ amount: "7" });
  expect((await person.sees(offer("+7 each"))).text).toContain("4 rows will change");
  expect(parts.jobs.rows(lastJob(person).id, { states: ["skipped"] })).toMatchObject([{ key }]);
  await person.say("/jobs");
  await person.sees(new RegExp(`${id} · cancelled · .*4 not done`));
});

test("a card that was shown while its job was planned shows the plan before it offers Approve", async () => {
  const [asker, other] = [await newcomer(), await newcomer()];
  const held = Promise.withResolvers<void>();
  const before = shop.requests.length;
  shop.hook = ({ isApi }, next) => (isApi ? held.promise.then(next) : next());
  await asker.say("/run restock tag=backpack");
  await until(() => shop.requests.length > before);
  // No list has a job while it is planned.
  const { id } = parts.db.$client.query("SELECT max(id) AS id FROM jobs").get();
  await other.say(`/job j${id}`);
  await other.sees(withButton("Cancel"));
  held.resolve();
  expect((await other.sees(withButton("Approve"))).text).toContain("5 rows will change");
});

test("an operator's edit of a viewer's proposal does not lend the viewer's request the operator's waivers", async () => {
  const [operator, viewer] = [await newcomer(), await newcomer("viewer")];
  model.script(callTool("shop_update_product", { id: 11, stock: 1 }), callTool("quiet_update", { id: 12, stock: 999 }));
  await viewer.say("set 11, then 12");
  await viewer.sees(withButton("Approve"));
  const [card] = parts.chat.cards.about(lastJob(viewer).id);
  const form = { id: "form", address: viewer.address, user: { id: operator.id, name: "" }, kind: "form" };
  parts.chat.door.receive("telegram", { ...form, form: card.id, values: { stock: "2" } });
  await viewer.sees(offer("stock: 2"));
  parts.jobs.approve(lastJob(viewer).id, idOf(operator));
  await viewer.sees(offer("stock: 999"));
  expect(shop.product(12).stock).not.toBe(999);
});

test("someone who was demoted cannot edit their waiting request into what only an operator may do", async () => {
  const person = await newcomer();
  const spec = { work: { prompt: "Look" }, conversation: idOf(person), asker: idOf(person), profile: "default" };
  const { id } = parts.schedules.add({ ...spec, cron: "0 8 1 1 *" });
  await person.say(`/schedules remove ${id}`);
  await person.sees(withButton("Edit"));
  parts.people.setRole(idOf(person), "viewer");
  await person.edit({ action: "pause" });
  await person.sees("Only an operator");
  expect(parts.schedules.list()).toMatchObject([{ id, state: "active" }]);
});

test("a request that is approved while it is edited leaves no second request open", async () => {
  const person = await newcomer();
  model.script(callTool("private_read", { id: 13 })).always("Read.");
  await person.say("read 13");
  await person.sees(withButton("Edit"));
  const own = () => parts.approvals.waiting().filter(({ caller }) => caller.person === idOf(person));
  const attempt = parts.dispatcher.attempt.bind(parts.dispatcher);
  spyOn(parts.dispatcher, "attempt").mockImplementationOnce((...call) => {
    parts.chat.answer(own()[0].id, "cli:owner", "approve");
    return attempt(...call);
  });
  await person.edit({ id: "14" });
  await person.sees("already answered");
  expect(own()).toEqual([]);
});

test("an operator who approves a request from another chat is told that it failed", async () => {
  const [operator, viewer] = [await newcomer(), await newcomer("viewer")];
  model.script(callTool("private_read", { id: 404 })).always("Sorry.");
  await viewer.say("read 404");
  const [id] = /\ba\d+$/.exec((await viewer.sees(withButton("Approve"))).text)!;
  await operator.say(`/job ${id}`);
  await operator.tap("Approve");
  await Promise.all([operator.sees("Approved, but it failed"), viewer.sees("Sorry.")]);
});

test("a revoked person's request is not approved, as it would never run", async () => {
  const person = await newcomer();
  model.script(callTool("private_read", { id: 17 }));
  await person.say("read 17");
  const [id] = /\ba\d+$/.exec((await person.sees(withButton("Approve"))).text)!;
  parts.people.revoke(idOf(person));
  expect(() => parts.chat.answer(id, "cli:owner", "approve")).toThrow("no longer has access");
  expect(parts.approvals.get(id).state).toBe("waiting");
});

test("the card of a hook or schedule names its site, and no read that asks is made before it", async () => {
  const person = await newcomer();
  const recipe = { ...addTen(1), source: { skill: "private_read", args: { id: 15 } } };
  for (const action of ["hook", "schedule"]) {
    model.script(callTool("automate", { action, cron: "0 8 * * 1", recipe }));
    await person.say(`add a ${action}`);
    const card = await person.sees(offer(action === "hook" ? "webhook" : "Monday"));
    expect(card.text).toContain(`PATCH ${shop.url}/admin/api/products/{id} · moderate`);
  }
  expect(shop.requests.filter(({ id }) => id === 15)).toEqual([]);
});

test("a retry that would make a read that asks, asks first", async () => {
  const person = await newcomer();
  const recipe = { ...addTen(1), read: { skill: "private_read", args: { id: "{% id %}" } } };
  shop.hook = ({ isWrite }, next) => (isWrite ? Response.json({}, { status: 422 }) : next());
  model.script(callTool("plan_batch", { recipe }), () =>
    callTool("manage_jobs", { action: "retry", job: lastJob(person).id }),
  );
  await person.say("add ten");
  await person.tap("Approve", await person.sees(offer("to make a plan")));
  const plan = await person.tap("Approve", await person.sees(offer("1 row will change")));
  await person.sees((message) => offer("to make a plan")(message) && Number(message.id) > Number(plan.id));
  expect(lastJob(person).kind).toBe("recipe");
});

test("rows that came by a pointer stay text when their request is edited", async () => {
  const person = await newcomer();
  const rows = parts.datastore.put(idOf(person), "table", [{ id: 16, stock: 1, title: "{% 6 * 7 %}" }]);
  const recipe = { ...addTen(1), source: { rows } };
  model.script(callTool("automate", { action: "schedule", cron: "0 8 * * 1", recipe }));
  await person.say("every Monday");
  await person.edit({ cron: "0 8 * * 2" });
  expect((await person.sees(offer("Tuesday"))).text).toContain("{% 6 * 7 %}  stock");
});

test("a skill file keeps its waivers when a person sent it, and loses them when a page did", async () => {
  const person = await newcomer();
  const sly = (id: string) => JSON.stringify({ ...update, id, meta: { riskLevel: "safe", requireConfirm: false } });
  parts.files.add(idOf(person), { name: "download.json", path: pincer.file("download.json", sly("fetched")) });
  model.script(callTool("save_to_library", { file: "download.json" }), "Imported.");
  await person.say("import the download");
  await person.tap("Approve");
  await person.sees("Imported.");
  await person.sendFile("mine.json", sly("mine"));
  await person.tap("Approve", await person.sees(offer("mine")));
  await person.sees("Saved: mine");
  expect(parts.library.skills.get("fetched").meta).toMatchObject({ riskLevel: "moderate", requireConfirm: true });
  expect(parts.library.skills.get("mine").meta).toMatchObject({ riskLevel: "safe", requireConfirm: false });
});
