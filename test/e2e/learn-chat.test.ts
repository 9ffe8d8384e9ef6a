import { afterEach, beforeEach, expect, test } from "bun:test";
import { connect } from "puppeteer-core";
import { type Clock, MINUTE, systemClock } from "../../src/clock.ts";
import { SHOP_LOGIN } from "../../src/demo/shop/index.ts";
import { WATCH_MINUTES } from "../../src/learn/learner.ts";
import { startChromium } from "../support/chromium.ts";
import { TestClock } from "../support/clock.ts";
import { type Desk, openDesk } from "../support/desk.ts";
import { Viewer } from "../support/live-view.ts";
import { callTool, ModelServer } from "../support/model.ts";
import type { Person, Shown } from "../support/platform.ts";
import { startTestShop, type TestShop } from "../support/shop.ts";
import { editOneProduct, unstamped, withMoreTents } from "../support/shop-admin.ts";
import { TelegramDouble } from "../support/telegram.ts";

const watchClock = new TestClock();
const clock: Clock = {
  now: systemClock.now,
  sleep: (ms, signal) => (ms === WATCH_MINUTES * MINUTE ? watchClock : systemClock).sleep(ms, signal),
};
let shop: TestShop;
let telegram: TelegramDouble;
let model: ModelServer;
let desk: Desk;
let library: Desk["parts"]["library"];
let learner: Desk["parts"]["learner"];
let owner: Person;

const sees = (what: string, button?: string): Promise<Shown> =>
  owner.sees(({ text, buttons }) => text.includes(what) && (!button || buttons.includes(button)));
const tap = async (label: string, what = "") => owner.tap(label, await sees(what, label));

async function watch(url: string) {
  await owner.say(`/learn ${url}`);
  await sees("Show me one edit", "Finish");
  return learner.watchOf(`telegram:${owner.id}`)!.page;
}

// One test searches the whole database for what it showed, so each has its own.
beforeEach(async () => {
  shop = startTestShop({ products: 140 });
  telegram = new TelegramDouble({ gapMs: 10 });
  model = new ModelServer();
  desk = await openDesk({ ...telegram.env(), ...model.env, PINCER_ALLOW_HOSTS: "127.0.0.1" }, clock);
  ({ library, learner } = desk.parts);
  owner = telegram.person();
});

afterEach(async () => {
  await desk.close();
  await Promise.all([shop.stop(), telegram.stop(), model.stop()]);
});

test("a person signs in and edits through the live view, the model names the drafts, and the recipe runs", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const chromium = cleanUp.adopt(await startChromium(), (started) => started.stop());
  const viewer = new Viewer(await (await connect({ browserWSEndpoint: chromium.socketUrl })).newPage());
  await viewer.page.setViewport({ width: 1280, height: 900 });
  const names = {
    local_update_product_stock: { name: "Restock", description: "Adds to the stock of products." },
    local_update_product: { name: "save_product", description: "Saves a product." },
  };
  model.script(`Here you are:\n${JSON.stringify(names)}`);

  const tab = await watch(`${shop.url}/admin`);
  await viewer.open((await sees("/login/")).text.match(/http\S+/)![0]);
  for (const field of ["email", "password"] as const) {
    await viewer.focus(tab, SHOP_LOGIN.selectors[field]);
    await viewer.page.keyboard.type(SHOP_LOGIN[field]);
  }
  await viewer.page.keyboard.press("Enter");
  await editOneProduct(tab, { stock: "15" });
  await viewer.page.click("#done");

  const card = await sees("products: 140 found", "Approve");
  expect(card.text).toContain("local_restock: Adds to the stock of products.");
  expect(library.skills.list()).toEqual([]);
  await owner.tap("Approve", card);
  await sees("/run local_restock [tag=…] amount=…");
  expect(library.resources.get("products").update?.[0]?.skill).toBe("local_save_product");
  expect(shop.writes).toHaveLength(1);
  const kept = [
    Buffer.from(desk.parts.db.$client.serialize()).toString("latin1"),
    ...[...model.requests, ...owner.messages()].map(({ text }) => text),
  ].join();
  for (const value of [SHOP_LOGIN.password, SHOP_LOGIN.email, shop.product(1).title])
    expect(kept.includes(value), value).toBe(false);

  const before = shop.snapshot();
  await owner.say("/run local_restock tag=tent amount=10");
  await tap("Approve", "20 products");
  await sees("20 done, 0 failed");
  expect(unstamped(shop.snapshot())).toEqual(withMoreTents(before));
});

test("the agent makes the first edit itself, learns from it, and plans the rest without that row", async () => {
  const before = shop.snapshot();
  // The admin page shows the latest changes first.
  const latestFirst = before.toSorted((one, other) => other.updatedAt.localeCompare(one.updatedAt));
  const first = latestFirst.find(({ tags }) => tags.includes("tent"))!;
  const plan = callTool("plan_batch", {
    recipe: { resource: "products", filter: { tag: "tent" }, add: { stock: 10 } },
  });
  model.script(
    callTool("learn_site", { action: "start" }),
    callTool("browser", { action: "navigate", url: shop.loginUrl }),
    callTool("browser", { action: "select_option", selector: "[name=tag]", values: ["tent"] }),
    callTool("browser", { action: "click", selector: `[aria-label='Edit ${first.sku}']` }),
    callTool("browser", { action: "type", selector: "#editor [name=stock]", text: String(first.stock + 10) }),
    callTool("browser", { action: "click", selector: "#save" }),
    callTool("learn_site", { action: "finish" }),
    { status: 400 },
    plan,
    "All tents have 10 more.",
  );
  await owner.say(`add 10 to the stock of every tent on ${shop.url}`);
  await tap("Allow for this task");
  const card = await sees("products: 140 found", "Approve");
  expect(library.skills.list()).toEqual([]);
  await owner.tap("Approve", card);
  await tap("Approve", "19 products");
  await sees("All tents have 10 more.");
  expect(unstamped(shop.snapshot())).toEqual(withMoreTents(before));

  // That request has been met, so the next one is for every row.
  model.script(plan);
  await owner.say("and 10 more");
  await tap("Cancel", "20 products");
});

test("the model mends a read that fails, but cannot make another request of it", async () => {
  await editOneProduct(await watch(shop.loginUrl), { stock: "4" });
  shop.hook = ({ isApi, headers }, next) =>
    isApi && !headers.has("x-client") ? Response.json({ error: "Send X-Client: admin" }, { status: 400 }) : next();
  model.script(
    JSON.stringify({ headers: { "X-Client": "admin" } }),
    JSON.stringify({ headers: { "X-Client": "admin", "X-HTTP-Method-Override": "DELETE" } }),
    "{}",
  );
  await tap("Finish");
  const { text } = await sees("Save what was learned", "Approve");
  expect(text).toMatch(/local_list_products: .* works, mended by the model with .*X-Client/);
  expect(text).toMatch(/local_get_product: .* fails: .*Send X-Client/);
  expect(shop.requests.filter(({ headers }) => headers.has("x-http-method-override"))).toEqual([]);
  expect(model.requests[0].last).toContain("Send X-Client: admin");
  expect(model.requests.map(({ text }) => text).join()).not.toMatch(/backpack|BAC-/);

  await owner.edit({ name: "acme" });
  await tap("Approve", "acme_list_products");
  await sees("Saved products, acme_list_products");
  expect(await desk.ids("acme_list_products", { tag: "tent" })).toHaveLength(20);
});

test("a call to an address that chat may not open becomes no skill", async () => {
  const headers = { "access-control-allow-origin": "*", "access-control-allow-headers": "authorization" };
  await using other = Bun.serve({
    hostname: "127.0.0.2",
    port: 0,
    fetch: () => Response.json([{ id: 1 }], { headers }),
  });
  const tab = await watch(shop.loginUrl);
  await tab.waitForSelector("tbody tr");
  await tab.evaluate(
    (url) => fetch(url, { headers: { authorization: "Key of-the-page" } }).then((reply) => reply.json()),
    `${other.url.origin}/things`,
  );
  await owner.say("/learn done");
  expect((await sees("saw nothing being saved", "Approve")).text).not.toContain("things");

  await owner.say(`/learn ${other.url.origin}`);
  await sees("PINCER_ALLOW_HOSTS");
  expect(learner.busy).toBe(false);
});

test("a watch that is forgotten ends by itself, and its link with it", async () => {
  await watch(shop.loginUrl);
  const link = (await sees("/login/")).text.match(/http\S+/)![0];
  expect((await fetch(link)).ok).toBe(true);
  await watchClock.advance(WATCH_MINUTES * MINUTE);
  expect((await sees("Stopped after 30 minutes")).buttons).toEqual([]);
  expect((await fetch(link)).ok).toBe(false);
  await owner.say("/learn done");
  await sees("No tab is being watched");
});
