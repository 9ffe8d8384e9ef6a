import { expect, test } from "bun:test";
import { browserToolDescription, browserToolSchema } from "../../src/tools/browser/index.ts";
import { agentRigs, caller, marksOf } from "../support/agent.ts";
import { never } from "../support/basics.ts";
import { callTool } from "../support/model.ts";
import { refIn, testPages } from "../support/pages.ts";

const rigs = agentRigs();
const click = (ref = "e1") => callTool("browser", { action: "click_ref", ref });
const finish = (evidence: string, reached = true) => callTool("finish", { reached, summary: "Saved it", evidence });

function rig(page = (clicks: number) => `- button "Save" [ref=e1]\n- status "Saved ${clicks} times"`) {
  const base = rigs();
  const site = { clicks: 0, asks: false };
  base.tools.run = (_name, { action }) => {
    if (action === "observe") return { status: "done", text: page(site.clicks), image: base.picture(`${site.clicks}`) };
    if (site.asks) return { status: "waiting", text: "waiting for approval", waitsFor: { approval: "a1" } };
    site.clicks++;
    return { status: "done", text: "Clicked" };
  };
  const browse = (log: string[] = []) => base.agent.browse(caller, { goal: "Save", log }, base.toolbox, never);
  return { ...base, site, browse };
}

test("it looks, acts and checks, and returns its log and the last screenshot", async () => {
  const { agent, model, calls, browse } = rig();
  model.script(click(), finish("saved 1 times"));
  const result = await browse();
  expect(calls.map(({ args }) => args.action)).toEqual(["observe", "click_ref", "observe"]);
  expect(result.text).toMatch(/^Goal reached: Saved it.*Step 1: .*click_ref.*→ Clicked/s);
  expect(await Bun.file(result.image!.path).text()).toEndWith("1");
  expect(model.requests.map(({ images }) => marksOf(images))).toEqual([["0"], ["1"]]);
  expect(agent.usage(caller.conversation).calls).toBe(2);
});

test.each([
  [finish("Order placed"), "done", "Not confirmed"],
  ["I think that is all", "done", "Not confirmed"],
  [finish("", false), "error", "Goal not reached: Saved it"],
  [{ status: 401 }, "error", "Goal not reached: The model server"],
])("the ending %j is not called a success", async (reply, status, verdict) => {
  const { model, browse } = rig();
  model.script(reply);
  expect(await browse()).toMatchObject({ status, text: expect.stringContaining(verdict) });
});

test("it stops going between two pages, though each visit has new refs", async () => {
  const { model, site, browse } = rig((clicks) => `- link "To ${clicks % 2}" [ref=e${clicks + 1}]`);
  model.always(({ last }) => click(last.match(/\[ref=(e\d+)/)![1]));
  expect((await browse()).text).toContain("going in circles");
  expect(site.clicks).toBe(4);
});

test("after an approval it goes on from its log, and takes 20 steps in all", async () => {
  const { model, site, calls, browse } = rig();
  model.always(click());
  site.asks = true;
  expect(await browse()).toMatchObject({ status: "waiting", waitsFor: { approval: "a1" } });
  expect(model.requests).toHaveLength(1);
  site.asks = false;
  const result = await browse([...calls.at(-1)!.options.resume!.log, "Approved, and clicked"]);
  expect(model.requests[1]!.last).toMatch(/Step 1: .*\nApproved, and clicked/);
  expect(site.clicks).toBe(19);
  expect(result.text).toStartWith("Goal not reached: all 20 steps");
  expect(result.text.length).toBeLessThan(3000);
});

test("it calls no other tool, and never itself", async () => {
  const { model, calls, browse } = rig();
  model.script(callTool("write"), callTool("browser", { action: "ai_browse", goal: "x" }), finish("", false));
  await browse();
  expect(calls.map(({ name, args }) => `${name} ${args.action}`)).toEqual(Array(3).fill("browser observe"));
});

test("it fills in a real form through the real actions, with a schema that Gemini takes", async () => {
  const pages = await testPages();
  try {
    await pages.open(
      `<input aria-label="Name" id=who><button onclick="said.textContent='Hello '+who.value">Greet</button><p id=said>`,
    );
    const { agent, model, tools, toolbox } = rigs({ provider: "gemini" });
    tools.specs = [{ name: "browser", description: browserToolDescription, parameters: browserToolSchema }];
    tools.run = async (_name, { action, ...args }) => ({ status: "done", text: await pages.text(action, args) });
    const ref = (last: string, words: string) => refIn(last.split("\nPage:\n")[1]!, words);
    model.script(
      ({ last }) => callTool("browser", { action: "fill_ref", ref: ref(last, "Name"), text: "Ada" }),
      ({ last }) => click(ref(last, "Greet")),
      finish("Hello Ada"),
    );
    expect((await agent.browse(caller, { goal: "Greet Ada", log: [] }, toolbox, never)).text).toStartWith(
      "Goal reached",
    );
  } finally {
    await pages.close();
  }
});
