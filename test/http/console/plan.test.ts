import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { until } from "../../support/basics.ts";
import { DESKTOP, httpSession, MARKUP, PHONE, startConsole, type TestConsole } from "../../support/console.ts";

let world: TestConsole;

const RECIPE = {
  id: "add_one",
  source: { skill: "shop_list_products" },
  key: "{% id %}",
  label: "{% title %}",
  add: { stock: 1 },
  read: { skill: "shop_get_product", args: { id: "{% id %}" } },
  action: { skill: "shop_update_product", args: { id: "{% id %}", stock: "{% stock %}" } },
};

beforeAll(async () => {
  world = await startConsole(10_000);
  const { pincer, shop, user } = world;
  shop.product(2).title = MARKUP;
  for (let id = 100; id < 9990; id++) shop.product(id).title = `Discontinued ${id}`;
  await pincer.json("recipes", "import", pincer.file("recipe.json", RECIPE));
  await user.open("recipes/add_one");
  await user.follow("Preview");
});
afterEach(() => expect(world.user.faults).toEqual([]));
afterAll(() => world.stop());

// These follow one plan of 10,000 rows, from its preview to its undo.
const stocks = () => world.shop.products().map(({ stock }) => stock);
const rows = () => world.user.texts("#rows tbody tr");
const search = async (text: string) => {
  await world.user.fill("search", text);
  await world.user.follow("Search");
};

test("a plan of 10,000 rows is a paged table of before and after, in which markup is text", async () => {
  const { user, shop } = world;
  await user.sees("Approve 10,000 rows", "button");
  const first = await rows();
  expect(first).toHaveLength(50);
  expect(first[0]).toEndWith("Trail pack, moss 1 5 → 6");
  expect(first[1]).toContain(MARKUP);
  expect(await user.page.$("#rows :is(img, b)")).toBeNull();
  await user.follow("Next");
  await user.sees("Page 2 of 200");
  expect((await rows())[0]).toContain(`${shop.product(51).title} 51`);
  await user.open("jobs/j1?page=999");
  expect((await rows()).at(-1)).toContain(`${shop.product(10_000).title} 10000`);
  expect(shop.writes).toEqual([]);
});

test("a search looks through every row, and takes its text as text", async () => {
  const { user } = world;
  await search("discontinued 987");
  await user.sees("11 rows found");
  await search(MARKUP);
  expect([(await rows()).length, await user.value("search")]).toEqual([1, MARKUP]);
  await search("%");
  await user.sees("No such rows");
});

test("it fits a phone, where Approve stays in sight", async () => {
  const { user } = world;
  await user.page.setViewport(PHONE);
  await user.open("jobs/j1");
  expect(await user.page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
  expect(await (await user.page.$("#approve button"))!.isIntersectingViewport({ threshold: 1 })).toBe(true);
  await user.page.setViewport(DESKTOP);
});

test("a double click on Untick does not land on Approve", async () => {
  const { user } = world;
  await user.page.click("#rows input");
  await user.page.evaluate(() => window.addEventListener("submit", () => document.body.replaceChildren("Sent")));
  await user.click("Untick");
  const { x, y } = await (await user.page.$("#approve button"))!.clickablePoint();
  const session = await user.page.createCDPSession();
  for (const type of ["mousePressed", "mouseReleased"] as const)
    await session.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 2 });
  expect(await user.texts(".heading .badge")).toEqual(["Waits for approval"]);
});

test("ticks survive paging, and are all sent from any page", async () => {
  const { user } = world;
  const sent = () => user.page.$eval("#leave-out", (form: any) => new FormData(form).getAll("key").sort());
  await user.open("jobs/j1");
  await user.page.click("#rows input");
  await user.follow("Next");
  expect((await user.texts("#decision"))[0]).not.toContain("Approve");
  await user.page.click("#rows input");
  await user.follow("Previous");
  expect([await sent(), (await user.page.$$("#rows :checked")).length]).toEqual([['"1"', '"51"'], 1]);
  await user.click("Untick");
  await user.follow("Next");
  expect(await sent()).toEqual([]);
});

test("rows are left out by keyboard, and cannot be approved while they are only ticked", async () => {
  const { user } = world;
  await user.open("jobs/j1");
  await user.page.focus("#rows input");
  for (const key of ["Space", "Tab", "Tab", "Space"] as const) await user.page.keyboard.press(key);
  expect((await user.texts("#decision"))[0]).not.toContain("Approve");
  await Promise.all([user.page.waitForNavigation(), user.page.keyboard.press("Enter")]);
  await user.sees("Approve 9,998 rows", "button");
  expect((await rows()).slice(0, 4).map((row) => row.includes("skipped"))).toEqual([true, false, true, false]);
});

test("all that a search finds can be left out at once", async () => {
  const { user } = world;
  await search("Discontinued");
  await user.follow("Leave out these 9,890");
  expect(user.questions.at(-1)).toContain("9,890 rows");
  await user.sees("Approve 108 rows", "button");
});

test("Approve is refused if someone else has changed the plan since the page was opened", async () => {
  const { user, shop, pincer } = world;
  const other = await httpSession(await world.link());
  await other.post("/console/jobs/j1", { verb: "leaveOut", key: '"4"' });
  await user.sees("Approve 107 rows", "button");
  await user.follow("Approve");
  await user.sees("has changed since it was shown", "[role=alert]");
  expect([(await pincer.json("jobs", "list"))[0].state, shop.writes]).toEqual(["planned", []]);
});

let original: number[];

test("the approved rows, and no others, are written once, with live progress, Pause and Resume", async () => {
  const { user, shop } = world;
  original = stocks();
  const halfway = Promise.withResolvers<void>();
  shop.hook = async ({ isWrite }, next) => {
    if (isWrite && shop.writes.length >= 20) await halfway.promise;
    return next();
  };
  await user.follow("Approve");
  await until(async () => /^2\d done/.test((await user.texts("#summary h2"))[0]));
  await user.follow("Pause");
  halfway.resolve();
  await user.sees("Paused", ".heading .badge");
  await user.follow("Resume");
  await user.sees("107 done, 9,893 skipped", "#summary");
  await user.sees("Done", ".heading .badge");
  const approved = (id: number) => ![1, 3, 4].includes(id) && (id < 100 || id >= 9990);
  expect(stocks()).toEqual(original.map((stock, index) => stock + Number(approved(index + 1))));
  expect(shop.writes).toHaveLength(107);
});

test("the CSV has every row, and Undo is a plan of its own, which the history lists", async () => {
  const { user } = world;
  const csv = await (await httpSession(await world.link())).get("/console/jobs/j1/csv");
  expect(csv.headers.get("content-disposition")).toContain("j1.csv");
  expect((await csv.text()).trim().split("\n")).toHaveLength(10_001);
  await user.follow("Undo", ".heading");
  await user.follow("Approve 107 rows");
  await user.sees("Done", ".heading .badge");
  expect(stocks()).toEqual(original);
  await user.open("jobs");
  expect(await user.texts("#history li")).toEqual([
    expect.stringMatching(/^Undo of .* j2 · 107 done/),
    expect.stringContaining("j1 · 107 done, 9,893 skipped"),
  ]);
});
