import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { startChromium } from "../support/chromium.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { withButton } from "../support/person.ts";
import { freePort, Pincer } from "../support/pincer.ts";
import type { Person, Platform, Shown } from "../support/platform.ts";
import { startTestShop } from "../support/shop.ts";
import { SlackDouble } from "../support/slack.ts";
import { TelegramDouble } from "../support/telegram.ts";
import { TerminalDriver } from "../support/terminal.ts";

const shop = startTestShop({ products: 70 });
const model = new ModelServer();
const backpacks = shop.products({ tag: "backpack", status: "active" }).map(({ id }) => id);
const ALL_DONE = `${backpacks.length} done, 0 failed`;
let chromium;
let original;

const recount = {
  id: "recount",
  inputs: [{ name: "sheet", type: "table", columns: { SKU: "string", Quantity: "number" } }],
  source: { skill: "shop_list_products" },
  join: { table: "sheet", column: "SKU", on: "{% sku %}" },
  key: "{% id %}",
  label: "{% title %}",
  set: { stock: "{% $line.Quantity %}" },
  read: { skill: "shop_get_product", args: { id: "{% id %}" } },
  action: { skill: "shop_update_product", args: { id: "{% id %}", stock: "{% stock %}" } },
};

beforeAll(async () => {
  chromium = await startChromium();
});
afterAll(() => Promise.all([chromium.stop(), shop.stop(), model.stop()]));

/** By how much each product's stock has moved during this test. */
const moved = () =>
  Object.fromEntries(
    shop
      .products()
      .flatMap(({ id, stock }) => (stock === original[id - 1].stock ? [] : [[id, stock - original[id - 1].stock]])),
  );
const backpacksBy = (amount: number) => Object.fromEntries(backpacks.map((id) => [id, amount]));
const told = (person: Person, what: RegExp) => until(() => person.notices().some((notice) => what.test(notice)));

/** Holds every write after the first, until the result is called. */
function holdWrites() {
  const gate = Promise.withResolvers<void>();
  shop.hook = async ({ isWrite }, next) => {
    if (isWrite && shop.writes.length > 0) await gate.promise;
    return next();
  };
  return gate.resolve;
}

describe.each<[string, () => Platform]>([
  ["Telegram by polling", () => new TelegramDouble({ gapMs: 5 })],
  ["Telegram by webhook", () => new TelegramDouble({ mode: "webhook", gapMs: 5 })],
  ["Slack by socket", () => new SlackDouble({ gapMs: 5 })],
  ["Slack by HTTP", () => new SlackDouble({ mode: "http", gapMs: 5 })],
  ["the terminal", () => new TerminalDriver()],
])("%s", (_name, open) => {
  let platform: Platform;
  let pincer: Pincer;
  let newcomers = 0;

  beforeAll(async () => {
    platform = open();
    const port = freePort();
    const own = { PINCER_PORT: String(port), PINCER_CDP_URL: chromium.url };
    pincer = new Pincer({ ...platform.env(`http://127.0.0.1:${port}`), ...model.env, ...own });
    await pincer.serve();
    const toolkit = await shop.toolkit();
    await pincer.use({ ...shop, toolkit: async () => ({ ...toolkit, recipes: [...toolkit.recipes, recount] }) });
  });
  afterAll(async () => {
    await pincer[Symbol.asyncDispose]();
    await platform.stop();
  });
  beforeEach(() => {
    for (const id of backpacks) shop.product(id).sale.startsAt = null;
    original = shop.snapshot();
    shop.writes.length = 0;
    shop.hook = undefined;
    model.reset();
  });
  afterEach(() => expect([platform.refused, platform.mentioned, model.refusals]).toEqual([[], [], []]));

  const codeFor = async (person: Person) => /pincer pair (\w+)/.exec((await person.sees("pairing code")).text)![1];

  /** Someone newly paired, and so in a conversation of their own. */
  async function newcomer(role: "operator" | "viewer" = "operator") {
    const person = platform.person(platform.users.stranger + ++newcomers);
    await person.say("hello");
    await (await pincer.client()).call("people.pair", { code: await codeFor(person), role });
    await person.sees("You are in");
    return person;
  }

  async function plan(person: Person) {
    await person.say("/run restock tag=backpack");
    return person.sees(withButton("Approve"));
  }

  test("the main job: a request in words is previewed, approved, reported and undone", async () => {
    const owner = platform.person();
    model.script(
      callTool("shop_list_products", { tag: "backpack" }),
      callTool("plan_batch", { recipe: "restock", inputs: { tag: "backpack" } }),
      "All **set**, @here <!channel>.",
    );
    await owner.say("add 10 to the stock of every backpack, and start their sale in a week");
    const card = await owner.sees(withButton("Approve"));
    expect(card.buttons).toEqual(["Approve", "Edit", "Cancel", "Details"]);
    expect(card.text).toContain(`${backpacks.length} rows will change`);
    expect(card.text).toContain(shop.product(backpacks[0]).title);
    await owner.sees(/shop_list_products.*\n.*plan_batch/);
    expect(shop.writes).toEqual([]);

    await owner.tap("Approve");
    expect((await owner.sees(withButton("Undo"))).text).toContain(ALL_DONE);
    await owner.sees(({ file }) => file?.kind === "photo");
    await owner.sees("@here <!channel>");
    await owner.sees(({ id, text, buttons }) => id === card.id && /Approved by/.test(text) && buttons.length === 0);
    expect(moved()).toEqual(backpacksBy(10));

    await owner.tap("Undo");
    await owner.sees(withButton("Approve"));
    expect(moved()).toEqual(backpacksBy(10));
    await owner.tap("Approve");
    await owner.sees(new RegExp(`^Undo.*: ${ALL_DONE}`));
    expect(shop.products().map(({ stock, sale }) => [stock, sale])).toEqual(
      original.map(({ stock, sale }) => [stock, sale]),
    );
  });

  test("Edit makes a new card, and only that one can be approved", async () => {
    const person = await newcomer();
    const first = await plan(person);
    await person.edit({ amount: "3" });
    const second = await person.sees((message) => withButton("Approve")(message) && message.text.includes("+3"));
    await person.tap("Approve", first);
    await told(person, /Edited by/);
    await person.tap("Approve", second);
    await person.sees(withButton("Undo"));
    expect(moved()).toEqual(backpacksBy(3));
  });

  test("Cancel closes the card for good", async () => {
    const person = await newcomer();
    const card = await plan(person);
    await person.tap("Cancel");
    await person.sees(({ id, text, buttons }) => id === card.id && /Cancelled by/.test(text) && buttons.length === 0);
    await person.tap("Approve", card);
    await told(person, /Cancelled by/);
    expect(shop.writes).toEqual([]);
  });

  test("Pause stops after the rows in flight, and Resume does the rest", async () => {
    const person = await newcomer();
    await plan(person);
    const release = holdWrites();
    await person.tap("Approve");
    await person.tap("Pause");
    release();
    const paused = await person.sees(withButton("Resume"));
    expect(shop.writes.length).toBeLessThan(backpacks.length);
    expect(paused.text).toContain(`${shop.writes.length}/${backpacks.length}`);
    await person.tap("Resume");
    expect((await person.sees(withButton("Undo"))).text).toContain(ALL_DONE);
    expect([moved(), shop.writes.length]).toEqual([backpacksBy(10), backpacks.length]);
  });

  test("a spreadsheet comes in, and the plan goes out as a file", async () => {
    const person = platform.member(platform.users.colleague);
    const { sku, stock, title } = shop.product(2);
    // The group is also another test's.
    const earlier = person.messages().length;
    const gets = (what: (message: Shown) => boolean) => until(() => person.messages().slice(earlier).find(what));
    await person.sendFile("count.csv", `SKU,Quantity\n${sku},${stock + 7}\nGONE-1,4\n`, "/run recount");
    const { file } = (await gets(({ file }) => file?.name === "plan.csv"))!;
    const lines = new TextDecoder().decode(file!.bytes).trim().split("\n");
    expect(lines.slice(1)).toEqual([expect.stringContaining(title), expect.stringContaining("GONE-1")]);
    await person.tap("Approve", await gets(withButton("Approve")));
    await gets(({ text, buttons }) => /\b1 done/.test(text) && buttons.includes("Undo"));
    expect(moved()).toEqual({ 2: 7 });
  });

  test("a stranger gets a code and nothing else, until pincer pair lets them in", async () => {
    const stranger = platform.person(platform.users.stranger);
    await stranger.say("/run restock tag=backpack");
    await stranger.say("what is in stock?");
    const code = await codeFor(stranger);
    expect(await pincer.json("pair", code)).toMatchObject({ id: `${platform.name}:${stranger.id}`, role: "operator" });
    await stranger.sees("You are in");
    await stranger.say("/recipes");
    await stranger.sees("run restock");
    expect([stranger.messages().length, model.requests.length]).toEqual([3, 0]);
  });

  test("a viewer may propose, but only an operator's tap counts, and the card says whose", async () => {
    const viewer = platform.member((await newcomer("viewer")).id);
    const outsider = platform.member(`${platform.users.stranger}0`);
    const card = await plan(viewer);
    await viewer.tap("Approve");
    await told(viewer, /Only an operator/);
    await outsider.tap("Approve", card);
    await told(outsider, /no access/);
    expect(shop.writes).toEqual([]);
    await platform.member().tap("Approve", card);
    await viewer.sees(
      ({ id, text }) => id === card.id && /Approved by (the )?owner/i.test(text) && text.includes(ALL_DONE),
    );
    expect(moved()).toEqual(backpacksBy(10));
  });

  test("a double tap runs the job once", async () => {
    const person = await newcomer();
    const card = await plan(person);
    await Promise.all([person.tap("Approve", card), person.tap("Approve", card)]);
    await person.sees(withButton("Undo"));
    await person.tap("Approve", card);
    await until(() => person.notices().filter((notice) => notice.includes("already approved")).length === 2);
    expect([moved(), shop.writes.length]).toEqual([backpacksBy(10), backpacks.length]);
  });

  test("a duplicate event makes one turn", async () => {
    const person = await newcomer();
    model.always(({ last }) => `Heard ${last}`);
    await person.say("one");
    await platform.redeliver();
    await person.say("two");
    await person.sees("Heard two");
    expect(model.requests.map(({ last }) => last)).toEqual(["one", "two"]);
    expect(
      person
        .messages()
        .map(({ text }) => text)
        .slice(2),
    ).toEqual(["Heard one", "Heard two"]);
  });

  test("a card works after the gateway was killed, and its request is not taken again", async () => {
    const person = await newcomer();
    model.script(callTool("plan_batch", { recipe: "restock", inputs: { tag: "backpack" } }), "Restocked.");
    await person.say("restock");
    const card = await person.sees(withButton("Approve"));
    await pincer.kill();
    await pincer.serve();
    await platform.redeliver();
    await person.tap("Approve", card);
    await person.sees("Restocked.");
    expect([moved(), model.requests.length]).toEqual([backpacksBy(10), 2]);
  });
});
