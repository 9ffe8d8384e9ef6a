import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { withButton } from "../support/person.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

// No model is set up in this file.
const shop = startTestShop({ products: 20 });
const telegram = new TelegramDouble();
const pincer = new Pincer({ ...telegram.env(), PINCER_TURNS_PER_MINUTE: "1000" });
const owner = telegram.person();

beforeAll(async () => {
  await pincer.serve();
  await pincer.use(shop);
});
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  await Promise.all([shop.stop(), telegram.stop()]);
});

async function answerTo(text: string) {
  const seen = owner.messages().length;
  await owner.say(text);
  return until(() => owner.messages()[seen], `an answer to ${text}`);
}

test("the menu and the help have every public command", async () => {
  const names = "new stop status open screenshot tabs record login skills recipes run jobs undo schedules".split(" ");
  for (const command of ["/start", "/help"]) {
    expect((await answerTo(command)).text.match(/(?<=^\/)\w+/gm)).toEqual(expect.arrayContaining(names));
  }
  expect(telegram.menu.map(({ command }) => command)).toEqual(expect.arrayContaining(["start", "help", ...names]));
});

test.each([
  ["/status", /none open.*Model: none is set up/s],
  ["/stop", /Nothing is running/],
  ["/skills", /shop_update_product \(moderate\)/],
  ["/recipes", /\/run restock tag=… amount=…/],
  ["/jobs", /no jobs yet/],
  ["/schedules", /Nothing is scheduled/],
  ["/undo", /No job of this conversation/],
  ["/undo j99", /j99/],
  ["/job 7", /7/],
  ["/open", /Write it as \/open URL/],
  ["/open file:///no-such-file", /http/],
  ["/run", /Write it as \/run RECIPE/],
  ["/run restok", /restok/],
  ["/run restock", /tag/],
  ["/run restock backpack", /name=value/],
  ["/run restock tag=backpack amount=lots", /amount/],
  ["/run restock tag=backpack colour=red", /colour/],
  ["/frobnicate", /no command \/frobnicate/],
  ["hello", /No model is set up/],
])("%s is answered in plain words", async (text, expected) => {
  const answer = await answerTo(text);
  expect(answer.text).toMatch(expected);
  expect(answer.text).not.toContain("Something went wrong");
});

test("the browser commands open, show, list, record and close a page", async () => {
  const page = `${shop.url}/admin`;
  expect(await answerTo(`/open ${page}`)).toMatchObject({
    file: { kind: "photo" },
    text: expect.stringContaining(page),
  });
  expect((await answerTo("/tabs")).text).toContain(page);
  expect((await answerTo("/record")).text).toContain("Recording");
  expect((await answerTo("/screenshot")).file?.kind).toBe("photo");
  expect((await answerTo("/record")).file?.kind).toBe("animation");
  expect((await answerTo(`/login ${page}`)).text).toContain(pincer.address.url);
  expect((await answerTo("/new")).text).toContain("new conversation");
  expect((await answerTo("/tabs")).text).not.toContain(page);
});

// These have a gateway of their own, since the answers above are those of one that has had no job.
describe("with jobs", () => {
  const telegram = new TelegramDouble();
  const pincer = new Pincer(telegram.env());
  const owner = telegram.person();

  beforeAll(async () => {
    await pincer.serve();
    await pincer.use(shop);
  });
  afterAll(async () => {
    await pincer[Symbol.asyncDispose]();
    await telegram.stop();
  });

  test("a recipe is run, listed and undone", async () => {
    const stocks = () => shop.products().map(({ stock }) => stock);
    const before = stocks();
    await owner.say("/run restock tag=backpack amount=2");
    await owner.tap("Approve");
    const id = /j\d+/.exec((await owner.sees(withButton("Undo"))).text)![0];
    expect(stocks()).not.toEqual(before);
    await owner.say("/jobs");
    await owner.sees(`${id} · done`);
    await owner.say("/undo");
    await owner.tap("Approve");
    await owner.sees(/^Undo.*: 3 done/);
    expect(stocks()).toEqual(before);
  });

  test("pincer chat takes piped lines, and a button's label taps it", async () => {
    const before = shop.product(1).stock;
    const input = "/run restock tag=backpack\nedit\namount=4\napprove\n";
    const { out, code } = await pincer.runWith({ input }, "chat");
    expect([code, shop.product(1).stock]).toEqual([0, before + 4]);
    expect(out).toMatch(/\[Approve\] \[Edit\] \[Cancel\].*stock \+4 each.*3 done, 0 failed.*\[Undo\]/s);
  });

  test("pincer chat -m sends nothing without --yes, and says how to go ahead", async () => {
    const before = shop.product(1).stock;
    const ask = (...more: string[]) => pincer.run("chat", "--conversation", "script", "-m", ...more);
    expect(await ask("/run restock tag=backpack")).toMatchObject({
      code: 1,
      err: expect.stringContaining("-m approve"),
    });
    expect(shop.product(1).stock).toBe(before);
    expect((await ask("/run restock tag=backpack amount=1", "--yes")).code).toBe(0);
    expect(shop.product(1).stock).toBe(before + 1);
  });
});
