import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "bun:test";
import { DESKTOP, MARKUP, PHONE, type TestConsole } from "../support/console.ts";
import { startWithLargePlan } from "./large-plan.ts";

// These tests only look at the plan, and so can share it.
let world: TestConsole;

beforeAll(async () => {
  world = await startWithLargePlan();
});
beforeEach(() => world.user.open("jobs/j1"));
afterEach(() => expect(world.user.faults).toEqual([]));
afterAll(() => world.stop());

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
