import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { httpSession, startConsole, type TestConsole } from "../support/console.ts";

let world: TestConsole;

beforeAll(async () => {
  world = await startConsole(28);
});
afterEach(() => expect(world.user.faults).toEqual([]));
afterAll(() => world.stop());

const call = async (name, input): Promise<any> => (await world.pincer.client()).call(name, input);
const plan = async (tag: string): Promise<string> =>
  (await call("jobs.plan", { recipe: "restock", inputs: { tag } })).id;

/** Holds on to the buttons now in the page, as a finger or the focus does. Gives a way to ask what they have become. */
async function holdButtons(within: string) {
  const buttons = await world.user.page.$$(`${within} button`);
  const read = (button: HTMLButtonElement) =>
    button.isConnected ? `${new URLSearchParams(new FormData(button.form!) as any)}` : "gone";
  return () => Promise.all(buttons.map((button) => button.evaluate(read)));
}

test("an update never turns one of a job's buttons into another", async () => {
  const { user, shop } = world;
  const id = await plan("tent");
  const release = Promise.withResolvers<void>();
  shop.hook = async ({ isWrite }, next) => {
    if (isWrite) await release.promise;
    return next();
  };
  await call("jobs.approve", { id });
  await user.open(`jobs/${id}`);
  const held = await holdButtons(".heading");
  expect(await held()).toEqual(["verb=pause", "verb=cancel"]);
  release.resolve();
  await user.sees("Undo", ".heading button");
  shop.hook = undefined;
  expect(await held()).toEqual(["gone", "gone"]);
});

test("a schedule's Pause does not become its Resume, and the button beside it keeps the focus", async () => {
  const { user } = world;
  const { json } = await call("schedules.add", { recipe: "restock", inputs: { tag: "tent" }, cron: "0 8 29 2 *" });
  await user.open("schedules");
  const held = await holdButtons(`#${json.id}`);
  const [, remove] = await held();
  await user.page.focus(`#${json.id} form:last-child button`);
  await call("schedules.pause", { id: json.id });
  await user.sees("Resume", `#${json.id}`);
  expect([await held(), await user.texts(":focus")]).toEqual([["gone", remove], ["Remove"]]);
});

test("an update keeps the focus, the caret, typed text, ticks and what is unfolded", async () => {
  const { user } = world;
  const id = await plan("backpack");
  await user.open(`jobs/${id}`);
  await user.click("Details");
  await user.page.click("#rows tr:nth-child(2) input");
  await user.fill("search", "tail");
  for (const _ of "ail") await user.page.keyboard.press("ArrowLeft");

  // Leaving a row out puts tabs before the search field, and another column in the table.
  const other = await httpSession(await world.link());
  await other.post(`/console/jobs/${id}`, { verb: "leaveOut", key: '"1"' });
  await user.sees("Skipped", ".tabs");
  await user.page.keyboard.type("r");
  const ticked = await user.page.$$eval("#rows :checked", (boxes) => boxes.map((box: any) => box.value));
  expect([await user.value("search"), ticked]).toEqual(["trail", ['"8"']]);
  expect(await user.page.$("#details[open]")).not.toBeNull();
});
