import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { join } from "node:path";
import sharp from "sharp";
import { until } from "../support/basics.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { freePort, Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 35 });
const telegram = new TelegramDouble();
const model = new ModelServer();
const pincer = new Pincer({ ...telegram.env(), ...model.env, PINCER_PORT: `${freePort()}` });

let parts;
let chats = 0;
const newChat = () => telegram.inGroup(-++chats);

beforeAll(async () => {
  ({ parts } = await pincer.serveInside());
  await pincer.use(shop);
});
afterEach(async () => {
  await until(() => !parts.chat.busy);
  model.reset();
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop(), model.stop()]);
});

async function saved(recipe: { id: string; [key: string]: unknown }) {
  const path = join(pincer.home.root, `${recipe.id}.json`);
  await Bun.write(path, JSON.stringify({ resource: "products", ...recipe }));
  return path;
}

test("an alert names what it finds, with no model call, and is silent when it finds nothing", async () => {
  const owner = newChat();
  const inputs = [{ name: "under", type: "number" }];
  const recipe = await saved({ id: "low_stock", inputs, where: "{% stock < $under %}" });
  const hook = await pincer.json("hooks", "add", recipe, "--chat", `telegram:${owner.address}`);
  const client = await pincer.client();
  for (const under of [0, 10, 1000]) {
    const headers = { authorization: `Bearer ${hook.secret}` };
    const { job } = await (await fetch(hook.url, { method: "POST", headers, body: JSON.stringify({ under }) })).json();
    await until(async () => (await client.call("jobs.get", { id: job })).state === "done");
  }
  await owner.sees("35 products found");
  const low = shop.products().filter(({ stock }) => stock < 10);
  const [few, file, all, ...others] = owner.messages();
  expect(low.length).toBeWithin(1, 11);
  for (const { title, sku, stock } of low) expect(few?.text).toContain(`${title} (${sku}) · Stock ${stock}`);
  expect(Buffer.from(file!.file!.bytes).toString().trim().split("\n")).toHaveLength(36);
  expect(all?.text).toContain("25 more");
  expect([others, model.requests]).toEqual([[], []]);
});

test("an alert with no name is not called a change", async () => {
  const owner = newChat();
  const recipe = await saved({ id: "change", where: "{% stock < 1000 %}" });
  const hook = await pincer.json("hooks", "add", recipe, "--chat", `telegram:${owner.address}`);
  await fetch(hook.url, { method: "POST", headers: { authorization: `Bearer ${hook.secret}` }, body: "{}" });
  expect((await owner.sees("35 products found")).text).toMatch(/Search on \S+: 35 products found/);
  expect((await pincer.run("hooks", "list")).out).toContain(`${hook.id} · Search · `);
});

test("a question gets a table and a chart of the shop's own numbers", async () => {
  const owner = newChat();
  const tents = shop.products({ tag: "tent" });
  model.script(
    callTool("query_resource", { resource: "products", filter: { tag: "tent" }, fields: ["stock"], show: "table" }),
    callTool("query_resource", { resource: "products", groupBy: "tags", sum: ["stock"], show: "bar" }),
    "There you are.",
  );
  await owner.say("how much stock have I got?");
  await owner.sees("There you are.");
  const table = await owner.sees(new RegExp(`^${tents.length} products on`));
  for (const { sku, stock } of tents) expect(table.text).toContain(`(${sku})  Stock ${stock}`);
  const chart = await owner.sees(({ file }) => file?.kind === "photo");
  expect(await sharp(chart.file!.bytes).metadata()).toMatchObject({ format: "png", width: 1200 });
});

const texts = { german: { instruction: "Translate into German", from: "{% title %}" } };
const TRANSLATE = { resource: "products", filter: { tag: "tent" }, texts, set: { title: "{% $german %}" } };
const translate = ({ last, toolNames }) => {
  expect(toolNames).toEqual([]);
  return JSON.stringify(JSON.parse(last).map(({ id, source }) => ({ id, text: `DE ${source.title ?? source}` })));
};

test("texts are on the card, and in the shop once it is approved", async () => {
  const owner = newChat();
  const titles = () => shop.products({ tag: "tent" }).map(({ title }) => title);
  const before = titles();
  model.script(callTool("plan_batch", { recipe: TRANSLATE }), translate).always("Done.");
  await owner.say("translate the tents");
  await owner.sees(`DE ${before[0]}`);
  await owner.tap("Approve");
  await owner.sees(({ buttons }) => buttons.includes("Undo"));
  expect(titles()).toEqual(before.map((title) => `DE ${title}`));
});

test("costly texts ask first in a chat and at the command line, and never run by themselves", async () => {
  const owner = newChat();
  const from = { title: "{% title %}", care: "{% $pad('', 30000, 'Keep dry. ') %}" };
  const recipe = { ...TRANSLATE, id: "costly", texts: { german: { ...texts.german, from } } };
  const path = await saved(recipe);
  const asked = await pincer.run("run", path, "--dry-run");
  expect(asked.out + asked.err).toMatch(/write 5 texts, for about 7\d,000 tokens/);
  expect((await pincer.run("hooks", "add", path, "--auto", "--max-rows", "9")).err).toContain("never runs by itself");
  expect(model.requests).toEqual([]);

  model.script(callTool("plan_batch", { recipe })).always(translate);
  await owner.say("translate the tents");
  await owner.sees("for about");
  expect(model.requests).toHaveLength(1);
  await owner.tap("Approve");
  await owner.sees("will change");
  expect((await pincer.json("run", path, "--yes")).counts.done).toBe(5);
});
