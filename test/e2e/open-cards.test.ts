import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { parseRecipe } from "../../src/jobs/index.ts";
import { never, until } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 35 });
const telegram = new TelegramDouble();
const model = new ModelServer();
const pincer = new Pincer({ ...telegram.env(), ...model.env });
let parts: any;
let nextUser = 8100;

beforeAll(async () => {
  ({ parts } = await pincer.serveInside());
  await pincer.use(shop);
});
afterEach(() => {
  model.reset();
  shop.hook = undefined;
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop(), model.stop()]);
});

async function newcomer() {
  const person = telegram.person(String(nextUser++));
  await person.say("hello");
  parts.people.pair(/pincer pair (\w+)/.exec((await person.sees("pairing code")).text)![1], "operator");
  const id = `telegram:${person.id}`;
  const states = () =>
    parts.jobs
      .list({ conversation: id })
      .reverse()
      .map(({ state }) => state);
  const plan = async (text: string) => {
    const count = states().length;
    await person.say(text);
    await until(() => states().length > count && parts.chat.cards.about(parts.jobs.list({})[0].id).length > 0);
  };
  return { person, states, plan, by: { conversation: id, asker: id, profile: "default" } };
}

const restock = (inputs: object) => ({ bundle: parts.library.bundle(parts.library.recipes.get("restock")), inputs });

test("a new plan closes the one that it corrects, and /new the rest, but never a hook's or a colleague's", async () => {
  const [{ person, states, plan, by }, colleague] = [await newcomer(), await newcomer()];
  await colleague.plan("/run restock tag=tent");
  const { id } = parts.jobs.enqueue({ ...by, ...restock({ tag: "tent" }), trigger: { kind: "hook", id: "h9" } });
  await parts.jobs.settled(id, never);
  for (const args of ["tag=tent amount=5", "tag=lamp", "tag=tent amount=7"]) await plan(`/run restock ${args}`);
  expect(states()).toEqual(["planned", "cancelled", "planned", "planned"]);
  await person.sees(({ text, buttons }) => text.includes("Replaced by") && buttons.length === 0);

  await person.say("/new");
  await person.sees("A new conversation");
  expect([states(), colleague.states()]).toEqual([["planned", "cancelled", "cancelled", "cancelled"], ["planned"]]);
});

test("a single call closes an earlier one for the same record and field", async () => {
  const { states, plan } = await newcomer();
  for (const args of [
    { id: 1, stock: 5 },
    { id: 2, stock: 5 },
    { id: 1, stock: 7 },
  ]) {
    model.script(callTool("shop_update_product", args));
    await plan("set it");
  }
  expect(states()).toEqual(["cancelled", "planned", "planned"]);
});

test("a read that needs approval asks before a plan from the command line, and before Retry in chat", async () => {
  const { person } = await newcomer();
  const recipe = parts.library.recipes.get("restock");
  const list = parts.library.skills.get(recipe.source.skill);
  const skills = [{ ...list, id: "careful", meta: { requireConfirm: true } }];
  const recipes = [{ ...recipe, source: { ...recipe.source, skill: "careful" } }];
  const run = ["run", pincer.file("careful.json", { id: "careful", skills, recipes }), "--input", "tag=boots"];
  const asked = shop.requests.length;
  expect(await pincer.run(...run, "--dry-run")).toMatchObject({
    code: 1,
    out: expect.stringContaining("to make a plan"),
  });
  expect(shop.requests).toHaveLength(asked);

  const [, second] = shop.products({ tag: "boots", status: "active" });
  shop.hook = ({ isWrite, id }, next) => (isWrite && id === second.id ? Response.json({}, { status: 422 }) : next());
  const job = JSON.parse((await pincer.run(...run, "--yes", "--json")).out);
  expect(job).toMatchObject({ counts: { failed: 1 }, offers: ["undo", "retry"] });

  const read = shop.requests.length;
  await person.say(`/job ${job.id}`);
  await person.tap("Retry");
  const card = await person.sees(({ text, buttons }) => text.includes("to make a plan") && buttons.includes("Approve"));
  expect(shop.requests).toHaveLength(read);
  await person.tap("Approve", card);
  await until(() => parts.jobs.list({ parent: job.id })[0]?.state === "planned");
});

test("200 reports due at once are merged, and an answer does not wait for them", async () => {
  const { person, by, states } = await newcomer();
  const inputs = [{ name: "lines", type: "table", columns: { id: "number" } }];
  const join = { table: "lines", column: "id", on: "{% id %}" };
  const recipe = parseRecipe({ id: "empty", inputs, source: { rows: [{ id: 1 }] }, key: "{% id %}", join }, "test");
  for (let n = 0; n < 200; n++) {
    const lines = [{ id: n === 150 ? 404 : 1 }];
    parts.jobs.enqueue({
      ...by,
      bundle: { recipe, skills: [] },
      inputs: { lines },
      trigger: { kind: "hook", id: "h8" },
    });
  }
  await until(() => states().every((state) => state !== "queued"));
  await person.say("/status");
  await person.sees("Browser: ");
  await person.sees("1 line matched nothing");
  await until(() => parts.chat.outbox.pending(by.conversation).length === 0);
  expect(person.messages().length).toBeLessThan(60);
  const all = person
    .messages()
    .map(({ text }) => text)
    .join("\n");
  for (const { id } of parts.jobs.list({ trigger: "h8" })) expect(all).toMatch(new RegExp(`${id}\\b`));
});
