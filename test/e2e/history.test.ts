import { afterAll, expect, test } from "bun:test";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 20 });
const model = new ModelServer();
const telegram = new TelegramDouble();
const pincer = new Pincer({ ...model.env, ...telegram.env() });
const { parts } = await pincer.serveInside();
await pincer.use(shop);
const client = await pincer.client();
const owner = telegram.person();

afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), model.stop(), telegram.stop()]);
});

async function plan(keys: number[], change: object, inputs = {}) {
  const recipe = { id: "change", resource: "products", where: `{% $number($key) in [${keys}] %}`, ...change };
  const content = Buffer.from(JSON.stringify(recipe)).toString("base64");
  const { id }: any = await client.call("jobs.plan", { recipe: { name: "recipe.json", content }, inputs });
  return id as string;
}

async function run(...asked: Parameters<typeof plan>) {
  return (await parts.jobs.settled(parts.jobs.approve(await plan(...asked), "cli:owner").id)).id;
}

const history = async (text: string, limit = 50) => (await client.call("history.find", { text, limit })).json;

async function approveNewest(title: string) {
  await owner.tap(
    "Approve",
    await owner.sees(({ text, buttons }) => text.includes(title) && buttons.includes("Approve")),
  );
  await owner.sees(({ text }) => text.includes(title) && text.includes(": 1 done"));
}

test("a record's changes are found by its key, its SKU and its names, old and new, newest first", async () => {
  const { sku, title, price } = shop.product(1);
  const first = await run([1, 11], { set: { price: 10 } });
  const second = await run([1], { set: { title: "Überzelt 100%" } });
  await plan([1], { set: { price: 99 } });
  const found = await pincer.json("history", sku.toLowerCase());
  expect(found).toMatchObject([
    { job: second, key: "1", label: title, field: "title", before: title, after: "Überzelt 100%" },
    { job: first, field: "price", before: price, after: 10, approver: "cli:owner", at: expect.stringMatching(/Z$/) },
  ]);
  for (const text of ["1", title, "überzelt", "zelt 100%"]) expect(await history(text)).toEqual(found);
  for (const text of ["100_", "' OR 1 --", "ü*"]) expect(await history(text)).toEqual([]);
  expect(await client.call("history.find", { text: sku, limit: 1 })).toMatchObject({ more: true, json: [found[0]] });
});

test("one field of one row is undone, and the history says so", async () => {
  const [{ price, stock }, other] = [2, 3].map((id) => ({ ...shop.product(id) }));
  const job = await run([2, 3], { set: { price: 5 }, add: { stock: 4 } });
  const undo = await pincer.json("jobs", "undo", job, "--key", "2", "--field", "price", "--yes");
  expect([shop.product(2), shop.product(3)]).toMatchObject([
    { price, stock: stock + 4 },
    { price: 5, stock: other.stock + 4 },
  ]);
  expect(await history("2")).toMatchObject([
    { job: undo.id, field: "price", before: 5, after: price },
    { job, field: "stock" },
    { job, field: "price", undoneBy: undo.id },
  ]);
  await expect(client.call("jobs.undo", { id: job, keys: ["9"] })).rejects.toThrow("9");
});

test("in chat, a tap on the history undoes one field, and a mistyped undo is refused", async () => {
  const { sku, price, stock } = shop.product(4);
  const job = await run([4, 5], { description: "Clearance", set: { price: 6 }, add: { stock: 1 } });
  await owner.say(`/history ${sku}`);
  const card = await owner.sees(`2. Price $${price.toFixed(2)} → $6.00`);
  expect(card.buttons).toEqual(["Undo 1", "Undo 2", "Undo 1–2"]);
  await owner.tap("Undo 2", card);
  await approveNewest("Undo of Clearance");
  expect([shop.product(4), shop.product(5)]).toMatchObject([{ price, stock: stock + 1 }, { price: 6 }]);
  await owner.say(`/undo ${job} row=5`);
  await owner.sees("To undo one row or field");
});

test("/retry plans the rows that a job skipped", async () => {
  const job = await plan([6], { description: "Restock", set: { stock: 600 } });
  shop.product(6).stock++;
  await parts.jobs.settled(parts.jobs.approve(job, "cli:owner").id);
  await owner.say(`/retry ${job}`);
  await approveNewest("Retry of Restock");
  expect(shop.product(6).stock).toBe(600);
});

test("a deleted record keeps its history, and the model can ask for it", async () => {
  const { sku, title } = shop.product(7);
  await run([7], { delete: true });
  expect(await history(sku)).toContainEqual(expect.objectContaining({ field: "title", before: title, after: null }));
  model.script(callTool("record_history", { text: sku }), "The owner deleted it.");
  await owner.say("who deleted that?");
  await owner.sees("The owner deleted it.");
  expect(model.requests.at(-1)!.text).toMatch(/Deleted: SKU .*approved by/s);
});

test("the model can plan the undo of one field", async () => {
  const { price } = shop.product(9);
  const job = await run([9, 10], { description: "Slip", set: { price: 7 }, add: { stock: 1 } });
  model.script(callTool("record_history", { text: "9", undo: job, field: "price" }));
  await owner.say("put that price back");
  await owner.sees("Undo of Slip");
  const [undo] = parts.jobs.list({ parent: job });
  expect(parts.jobs.rows(undo!.id).map(({ key, after }) => [key, after])).toEqual([["9", { price }]]);
});

test("jobs are found by their inputs, and show them and their approver", async () => {
  const change = { inputs: [{ name: "season", type: "string" }], set: { tags: "{% [$season] %}" } };
  const id = await run([8], change, { season: "Autumn" });
  expect(await pincer.json("jobs", "list", "autumn")).toMatchObject([
    { id, inputs: { season: "Autumn" }, approver: "cli:owner" },
  ]);
  await owner.say("/jobs autumn");
  await owner.sees(/approved by .*season Autumn/);
});

test("the jobs that the first release stored count too", async () => {
  await using old = new Pincer();
  const kept = join(ROOT, "test/db/releases/0.1.0");
  copyFileSync(`${kept}.db`, old.home.database);
  await old.serveInside();
  const job = (await Bun.file(`${kept}.json`).json()).contents.jobs.find(({ state }) => state === "done");
  const [{ key, label, before, after }] = job.rows;
  const entry = { job: job.id, key, field: "stock", before: before.stock, after: after.stock, approver: job.approver };
  const likeThen = startTestShop({ products: 21 });
  for (const text of [key, label, likeThen.product(Number(key)).sku]) {
    const { json } = await (await old.client()).call("history.find", { text, limit: 50 });
    expect(json).toContainEqual(expect.objectContaining(entry));
  }
  await likeThen.stop();
});
