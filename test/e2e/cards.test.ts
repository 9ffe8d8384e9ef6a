import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { parseRecipe } from "../../src/jobs/index.ts";
import { until } from "../support/basics.ts";
import { withButton } from "../support/person.ts";
import { freePort, Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const shop = startTestShop({ products: 60 });
const telegram = new TelegramDouble();
const port = freePort();
const origin = `http://127.0.0.1:${port}`;
const pincer = new Pincer({
  ...telegram.env(),
  TELEGRAM_ALLOWED_USERS: "1,2,3,4,5,6",
  PINCER_TURNS_PER_MINUTE: "1000",
  PINCER_PORT: `${port}`,
  PINCER_PUBLIC_URL: origin,
});

let gateway;

beforeAll(async () => {
  gateway = await pincer.serveInside();
  await pincer.use(shop);
});
afterEach(() => {
  shop.hook = undefined;
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop()]);
});

const tapsHandled = () => until(() => !gateway.parts.chat.busy);
const RESTOCK = "/run restock tag=backpack amount=2";

/** Lets one write through, and keeps the others back until the function that it gives is called. */
function holdWrites() {
  const gate = Promise.withResolvers<void>();
  let writes = 0;
  shop.hook = async ({ isWrite }, next) => (isWrite && ++writes > 1 ? gate.promise.then(next) : next());
  return gate.resolve;
}

test("in Chinese, a plan, its details, its report and its undo are Chinese, and follow what happens", async () => {
  const person = telegram.person("1");
  await person.say("/language zh");
  await person.say(RESTOCK);
  const card = await person.sees(withButton("批准"));
  expect(card.buttons).toEqual(["批准", "修改", "取消", "详情"]);
  expect(card.text).toMatch(/将修改 .* 上的 \d+ 条记录.*筛选：tag 为 backpack.*可以撤销/s);
  expect(card.text).not.toContain("/admin/api");
  await person.tap("详情");
  await person.sees("PATCH /admin/api/products/{id}");

  await person.tap("批准");
  const report = await person.sees(withButton("撤销"));
  expect(report.text).toMatch(/\d+ 条完成，0 条失败/);
  await person.sees(({ id, text }) => id === card.id && text.includes("已修改") && !text.includes("可以撤销"));
  await person.tap("撤销");
  await person.sees(({ text, buttons }) => text.startsWith("撤销“") && buttons.includes("批准"));
  await person.tap("批准");
  await person.sees(({ id, text, buttons }) => id === report.id && /撤销了 \d+ 条/.test(text) && buttons.length === 0);
});

test("Cancel on a running job asks once", async () => {
  const person = telegram.person("2");
  const release = holdWrites();
  await person.say(RESTOCK);
  const card = await person.tap("Approve");
  await person.sees(withButton("Pause"));
  await person.tap("Cancel");
  await person.tap("Keep going");
  await person.sees(withButton("Pause"));
  await person.tap("Cancel");
  expect((await person.sees("Cancel the rest of this job?")).buttons).toEqual(["Cancel the rest", "Keep going"]);
  expect((await pincer.json("jobs", "list"))[0].state).toBe("running");
  await person.tap("Cancel the rest");
  await tapsHandled();
  release();
  await person.sees(/cancelled with \d+ done, 0 failed, \d+ not done/);
  await person.sees(({ id, text }) => id === card.id && text.includes("The plan was to change"));
});

test("no card says paused once its job has ended", async () => {
  const person = telegram.person("3");
  const release = holdWrites();
  await person.say(RESTOCK);
  const [id] = /j\d+/.exec((await person.tap("Approve")).text)!;
  await person.tap("Pause");
  await tapsHandled();
  release();
  await person.sees(withButton("Resume"));
  await person.say(`/job ${id}`);
  await person.tap("Resume", await person.sees("paused with"));
  await person.sees(withButton("Undo"));
  await until(() => person.messages().every(({ text }) => !/paused|will change/i.test(text)), "every card to follow");
});

test("a large plan's link shows that plan's rows, and opens and changes nothing else", async () => {
  const person = telegram.person("4");
  await person.say(RESTOCK);
  const [link, id] = /http\S+\/plan\/(j\d+)\S+/.exec((await person.sees(withButton("Approve"))).text)!;
  const reply = await fetch(link);
  const page = await reply.text();
  for (const { title } of shop.products().filter(({ tags }) => tags.includes("backpack")))
    expect(page).toContain(title);
  expect([reply.headers.get("set-cookie"), /\/console|method="post"/.test(page)]).toEqual([null, false]);
  expect((await fetch(link.replace(`/${id}-`, "/j1000-"))).status).toBe(404);
  expect((await fetch(link.replace(/.$/, (last) => (last === "0" ? "1" : "0")))).status).toBe(404);
  const body = new URLSearchParams({ verb: "approve" });
  expect((await fetch(link, { method: "POST", body, headers: { origin } })).status).toBe(401);

  await person.say("/run restock tag=tent amount=1");
  const [, other] = /\/plan\/(j\d+)/.exec((await person.sees("tag is tent")).text)!;
  expect((await fetch(link.replace(`/${id}-`, `/${other}-`))).status).toBe(404);
});

async function dryRun(recipe: object, language = "en") {
  gateway.parts.locales.choose("cli:owner", { language });
  const file = pincer.file("recipe.json", { id: "change", resource: "products", ...recipe });
  const { out, err } = await pincer.run("run", file, "--dry-run");
  return out + err;
}

test("on a resource, a card has the shop's own words and money, and no endpoint or expression", async () => {
  const tents = shop.products().filter(({ tags }) => tags.includes("tent"));
  const recipe = {
    description: "Raise tent prices by 5%",
    filter: { tag: "tent" },
    set: { price: "{% price * 1.05 %}" },
  };
  const total = tents
    .reduce((sum, { price }) => sum + price, 0)
    .toLocaleString("en", { style: "currency", currency: "USD" });
  const card = await dryRun(recipe);
  expect(card).toStartWith(`Raise tent prices by 5%\n${tents.length} products on 127.0.0.1`);
  expect(card).toContain(`will change\nPrice +5% · total ${total} → $`);
  expect(card).toContain(`${tents[0].title} (${tents[0].sku})  $229.50 → $240.98`);
  expect(card).not.toMatch(/\{%|1\.05|\/admin/);
  expect(await dryRun(recipe, "zh")).toMatch(new RegExp(`将修改 .* 上的 ${tents.length} 个商品\n价格 \\+5% · 合计`));
});

test("a card says what is created, and what an undo of a delete cannot bring back", async () => {
  expect(await dryRun({ create: [{ sku: "N-1", title: "New tent", price: 12.5 }] })).toMatch(
    /1 product on \S+ will be created.*New tent \(N-1\) .*Price \$12\.50/s,
  );
  expect(await dryRun({ filter: { tag: "tent" }, delete: true })).toMatch(
    /^⚠️.*products on \S+ will be deleted.*come back with new ids/s,
  );
});

test("cents given for dollars are warned of, and an unattended run asks", async () => {
  const recipe = { id: "cents", resource: "products", filter: { tag: "tent" }, set: { price: 29900 } };
  expect(await dryRun(recipe)).toMatch(/⚠️ Price moves by more than half in \d+ rows, .* \$229\.50 → \$29,900\.00/);
  const { jobs, library } = gateway.parts;
  const { id } = jobs.enqueue({
    ...{ asker: "cli:owner", conversation: "cli:main", profile: "default", inputs: {} },
    bundle: library.bundle(parseRecipe(recipe, "recipe")),
    auto: { approver: "cli:owner", limits: { maxRows: 1000 } },
  });
  expect(await jobs.settled(id)).toMatchObject({ state: "planned", reason: expect.stringContaining("more than half") });
  jobs.cancel(id);
});

/** Gives a person a zone where the date is not the gateway's, and returns that date. */
function moveToAnotherDay(id: string) {
  const timezone = new Date().getUTCHours() < 10 ? "Etc/GMT+12" : "Pacific/Kiritimati";
  gateway.parts.locales.choose(`telegram:${id}`, { timezone });
  return Temporal.Now.plainDateISO(timezone);
}

test("an edited plan keeps the asker's $today", async () => {
  const inAWeek = `sale.startsAt → ${moveToAnotherDay("5").add({ days: 7 })}`;
  const person = telegram.person("5");
  await person.say("/run restock tag=stove amount=2");
  expect((await person.sees("stock +2 each")).text).toContain(inAWeek);
  await person.tap("Edit");
  await person.sees("The values now");
  await person.say("amount=3");
  expect((await person.sees("stock +3 each")).text).toContain(inAWeek);
});

test("a question and an export have the asker's $today, as a plan has", async () => {
  const asked = { resource: "products", where: `{% $today = '${moveToAnotherDay("6")}' %}` };
  const caller = { conversation: "telegram:6", person: "telegram:6", role: "operator", profile: "default" };
  const call = (tool, args) =>
    gateway.parts.dispatcher.call(caller, tool, args, { signal: AbortSignal.timeout(30_000) });
  const all = shop.products().length;
  expect((await call("query_resource", asked)).data.length).toBe(all);
  expect((await call("export_or_import", { action: "export", format: "csv", ...asked })).data.rows).toBe(all);
});
