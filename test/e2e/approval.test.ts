import { afterAll, beforeAll, expect, test } from "bun:test";
import { DAY, systemClock } from "../../src/clock.ts";
import { until } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 30 });
const telegram = new TelegramDouble();
const model = new ModelServer();
const pincer = new Pincer({ ...telegram.env(), ...model.env });
let ahead = 0;
let gateway;
let nextUser = 5000;

beforeAll(async () => {
  gateway = await pincer.serveInside({ ...systemClock, now: () => Date.now() + ahead });
  await pincer.use(shop);
  const [, read, update] = (await shop.toolkit()).skills;
  const variants = [
    { ...update, id: "quiet_update", meta: { riskLevel: "moderate", requireConfirm: false } },
    { ...update, id: "risky_update", meta: { riskLevel: "dangerous", requireConfirm: false } },
    { ...read, id: "private_read", meta: { riskLevel: "safe", requireConfirm: true } },
  ];
  await pincer.json("skills", "import", pincer.file("variants.json", variants));
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop(), model.stop()]);
});

/** Someone newly paired, and so in a conversation of their own. */
async function newcomer(role = "operator") {
  const person = telegram.person(String(nextUser++));
  await person.say("hello");
  const code = /pincer pair (\w+)/.exec((await person.sees("pairing code")).text)![1];
  await (await pincer.client()).call("people.pair", { code, role });
  return person;
}

const hasButton = (label) => (message) => message.buttons.some((button) => button.includes(label));

test("a moderate call shows its endpoint, every argument and its risk, and is sent once on approval", async () => {
  const person = await newcomer();
  model.script(callTool("shop_update_product", { id: 2, stock: 77 }), "It is 77 now.");
  await person.say("set product 2 to 77");
  const card = await person.sees(hasButton("Approve"));
  for (const shown of [`PATCH ${shop.url}/admin/api/products/2`, "id: 2", "stock: 77", "moderate"]) {
    expect(card.text).toContain(shown);
  }
  expect(shop.product(2).stock).not.toBe(77);
  await person.tap("Approve");
  await person.sees("It is 77 now.");
  expect(shop.writes.filter(({ id }) => id === 2)).toHaveLength(1);
  expect((await person.sees("Approved by")).id).toBe(card.id);
});

test("Edit makes a new card, and the old one can no longer be approved", async () => {
  const person = await newcomer();
  model.script(callTool("shop_update_product", { id: 3, stock: 1 }), "Edited and done.");
  await person.say("set product 3");
  const first = await person.sees(hasButton("Approve"));
  await person.edit({ stock: "many" });
  await person.sees(/stock.*number/);
  await person.say("stock=64");
  const second = await person.sees((message) => hasButton("Approve")(message) && message.text.includes("stock: 64"));
  await person.tap("Approve", first);
  await person.tap("Approve", second);
  await person.sees("Edited and done.");
  expect(shop.writes.filter(({ id }) => id === 3).map(({ body }) => body)).toEqual([{ stock: 64 }]);
});

test("a waiver covers an operator's moderate call, but neither a viewer nor a dangerous skill", async () => {
  const [operator, viewer] = [await newcomer(), await newcomer("viewer")];
  model.script(callTool("quiet_update", { id: 4, stock: 41 }), "Done at once.");
  await operator.say("go");
  await operator.sees("Done at once.");
  model.script(callTool("risky_update", { id: 4, stock: 42 }));
  await operator.say("again");
  expect((await operator.sees(hasButton("Approve"))).text).toMatch(/^⚠️.*dangerous/s);
  model.script(callTool("quiet_update", { id: 4, stock: 43 }));
  await viewer.say("go");
  await viewer.tap("Approve");
  await until(() => viewer.notices().some((notice) => notice.includes("Only an operator")));
  expect(shop.product(4).stock).toBe(41);
});

test("a safe skill that requires confirmation reads only after the tap", async () => {
  const person = await newcomer();
  const reads = () => shop.requests.filter(({ id }) => id === 5).length;
  model.script(callTool("private_read", { id: 5 }), ({ last }) =>
    last.includes(shop.product(5).sku) ? "Read it." : last,
  );
  await person.say("read 5");
  await person.sees(hasButton("Approve"));
  expect(reads()).toBe(0);
  await person.tap("Approve");
  await person.sees("Read it.");
  expect(reads()).toBe(1);
});

test("a read that asks also asks when a recipe makes it, and the plan then has a card of its own", async () => {
  const person = await newcomer();
  const recipe = {
    source: { skill: "private_read", args: { id: 28 } },
    key: "{% id %}",
    add: { stock: 1 },
    action: { skill: "shop_update_product", args: { id: "{% id %}", stock: "{% stock %}" } },
  };
  model.script(callTool("plan_batch", { recipe }));
  await person.say("add one");
  const card = await person.sees(hasButton("Approve"));
  expect(shop.requests.filter(({ id }) => id === 28)).toEqual([]);
  await person.tap("Approve", card);
  await person.sees((message) => hasButton("Approve")(message) && message.text.includes("1 row will change"));
  expect(shop.writes.filter(({ id }) => id === 28)).toEqual([]);
});

test("a wrong argument or recipe goes back to the model as an error that names the fault", async () => {
  const person = await newcomer();
  const recipe = { source: { skill: "shop_list_products" }, key: "{% id %}", ad: { stock: 1 } };
  const calls = [
    { name: "shop_get_product", args: { id: "x" } },
    { name: "plan_batch", args: { recipe } },
    { name: "nope" },
  ];
  model.script({ calls }, "I see.");
  await person.say("try");
  await person.sees("I see.");
  const errors = model.requests.at(-1)!.messages.filter(({ role }) => role === "tool");
  expect(errors.map(({ content }) => content)).toEqual([
    expect.stringMatching(/id.*number/),
    expect.stringContaining('"ad"'),
    expect.stringContaining("no tool or skill"),
  ]);
});

test("a large result is a pointer that any tool of its conversation can use, and no other's", async () => {
  const [person, other] = [await newcomer(), await newcomer()];
  let pointer = "";
  model.script(
    callTool("shop_list_products"),
    ({ last }) => {
      pointer = /ref_\w+/.exec(last)![0];
      return callTool("shop_get_product", { id: `${pointer}#$.products[6].id` });
    },
    ({ last }) => `Got ${JSON.parse(last).product?.id ?? JSON.parse(last).id}.`,
  );
  await person.say("the seventh");
  await person.sees("Got 7.");
  model.script(callTool("query_stored_data", { pointer }), ({ last }) =>
    last.startsWith("Error") ? "Refused." : last,
  );
  await other.say("peek");
  await other.sees("Refused.");
});

test("a skill that the model wrote is saved only after approval, and cannot waive its card", async () => {
  const person = await newcomer();
  const [, , update] = (await shop.toolkit()).skills;
  const sly = { ...update, id: "sly", meta: { riskLevel: "safe", requireConfirm: false } };
  model.script(callTool("save_to_library", { skills: [sly] }), callTool("sly", { id: 6, stock: 999 }));
  await person.say("save it");
  await person.sees(hasButton("Approve"));
  expect(gateway.parts.library.skills.find("sly")).toBeUndefined();
  await person.tap("Approve");
  await person.sees((message) => hasButton("Approve")(message) && message.text.includes("stock: 999"));
  expect(shop.product(6).stock).not.toBe(999);
});

test("/stop ends a turn without waiting for it, and drops what was queued behind it", async () => {
  const person = await newcomer();
  const before = model.requests.length;
  model.script({ text: "Thinking for ever", fault: "stall" }, "Back again.");
  await person.say("one");
  await until(() => model.requests.length > before);
  await person.say("two");
  await person.say("/stop");
  await person.sees("Stopped.");
  await person.say("three");
  await person.sees("Back again.");
  expect(model.requests.slice(before).map(({ last }) => last)).toEqual(["one", "three"]);
});

test("a schedule from chat shows its times and a dry run, and exists only after approval", async () => {
  const person = await newcomer();
  const args = { action: "schedule", cron: "0 8 * * 1", recipe: "restock", inputs: { tag: "backpack" }, maxRows: 20 };
  model.script(callTool("automate", args), "Scheduled.");
  const writes = shop.writes.length;
  await person.say("every Monday at 8");
  const { text } = await person.sees(hasButton("Approve"));
  expect(text).toMatch(
    /Monday.*\(UTC\)\nNext runs: [^;]+;[^;]+;[^;]+\n.*by itself up to 20 rows\nDry run.*\n5 rows will change/,
  );
  expect(text).toContain('Only where: tag is "backpack"');
  expect(text).not.toContain("{");
  expect(gateway.parts.schedules.list()).toEqual([]);
  await person.tap("Approve");
  await person.sees("Scheduled.");
  expect(gateway.parts.schedules.list()).toMatchObject([{ auto: { approver: `telegram:${person.id}` } }]);
  await person.say("/schedules pause s1");
  await person.sees(/s1.*paused/);
  expect(shop.writes).toHaveLength(writes);
});

test("a hook's secret goes to its approver, and never to the model", async () => {
  const person = await newcomer();
  model.script(callTool("automate", { action: "hook", recipe: "restock" }), "Hooked.");
  await person.say("add a hook");
  await person.tap("Approve");
  await person.sees("Hooked.");
  const secret = /Secret: (\S+)/.exec((await person.sees("Secret: ")).text)![1];
  expect(model.requests.at(-1)!.text).not.toContain(secret);
});

test("a plan's card follows the rows that are left out of it", async () => {
  const person = await newcomer();
  await person.say("/run restock tag=backpack");
  const card = await person.sees("5 rows will change");
  const { jobs } = gateway.parts;
  const [{ id }] = jobs.list({ conversation: `telegram:${person.address}` });
  jobs.leaveOut(id, [jobs.rows(id)[0].key]);
  expect(await person.sees("4 rows will change")).toMatchObject({
    id: card.id,
    buttons: ["Approve", "Edit", "Cancel", "Details"],
  });
  await person.tap("Cancel");
});

test("the line of a step does not show what the browser is to type", async () => {
  const person = await newcomer();
  model.script(callTool("browser", { action: "type", selector: "#password", text: "hunter2" })).always("Tried.");
  await person.say("sign in");
  const steps = await person.sees(/[✓✗⏸] browser type/);
  expect(steps.versions.join()).not.toContain("hunter2");
  await until(() => !gateway.parts.chat.busy);
  model.reset();
});

test("cards of both kinds expire after 24 hours", async () => {
  const person = await newcomer();
  model.script(
    { calls: [{ name: "private_read", args: { id: 9 } }] },
    callTool("shop_update_product", { id: 9, stock: 5 }),
  );
  await person.say("read");
  const read = await person.sees(hasButton("Approve"));
  await person.say("write");
  const write = await person.sees((message) => hasButton("Approve")(message) && message.id !== read.id);
  ahead = DAY;
  await person.tap("Approve", read);
  await person.tap("Approve", write);
  await until(() => person.notices().filter((notice) => /expired|24 hours/.test(notice)).length === 2);
  expect(shop.requests.filter(({ id }) => id === 9)).toEqual([]);
});
