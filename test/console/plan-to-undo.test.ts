import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { until } from "../support/basics.ts";
import { httpSession, type TestConsole } from "../support/console.ts";
import { startWithLargePlan } from "./large-plan.ts";

let world: TestConsole;

beforeAll(async () => {
  world = await startWithLargePlan();
});
afterEach(() => expect(world.user.faults).toEqual([]));
afterAll(() => world.stop());

const stocks = () => world.shop.products().map(({ stock }) => stock);
const rows = () => world.user.texts("#rows tbody tr");
const search = async (text: string) => {
  await world.user.fill("search", text);
  await world.user.follow("Search");
};

test("a plan of 10,000 rows is cut down, approved, paused, resumed and undone", async () => {
  const { user, shop, pincer } = world;

  // Rows are left out by keyboard, and cannot be approved while they are only ticked.
  await user.open("jobs/j1");
  await user.page.focus("#rows input");
  for (const key of ["Space", "Tab", "Tab", "Space"] as const) await user.page.keyboard.press(key);
  expect((await user.texts("#decision"))[0]).not.toContain("Approve");
  await Promise.all([user.page.waitForNavigation(), user.page.keyboard.press("Enter")]);
  await user.sees("Approve 9,998 rows", "button");
  expect((await rows()).slice(0, 4).map((row) => row.includes("skipped"))).toEqual([true, false, true, false]);

  // All that a search finds can be left out at once.
  await search("Discontinued");
  await user.follow("Leave out these 9,890");
  expect(user.questions.at(-1)).toContain("9,890 rows");
  await user.sees("Approve 108 rows", "button");

  // Approve is refused if someone else has changed the plan since the page was opened.
  const other = await httpSession(await world.link());
  await other.post("/console/jobs/j1", { verb: "leaveOut", key: '"4"' });
  await user.sees("Approve 107 rows", "button");
  await user.follow("Approve");
  await user.sees("has changed since it was shown", "[role=alert]");
  expect([(await pincer.json("jobs", "list"))[0].state, shop.writes]).toEqual(["planned", []]);

  // The approved rows, and no others, are written once, with live progress, Pause and Resume.
  const original = stocks();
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

  // The CSV has every row, and Undo is a plan of its own, which the history lists.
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
}, 180_000);
