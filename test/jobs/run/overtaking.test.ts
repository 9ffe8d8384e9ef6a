import { expect, test } from "bun:test";
import type { Outcome } from "../../../src/skills/index.ts";
import { desk, put } from "../desk.ts";

const LOST: Outcome = { kind: "lost", message: "The browser went away." };
const LOGGED_OUT: Outcome = { kind: "logged_out", message: "Logged out." };

/** Row 2 is sent, and the job pauses before it can look. Meanwhile `other` runs, and then the job goes on. */
async function overtaken(answer: Outcome, lands: boolean, other: object, ending: "resume" | "cancel" = "resume") {
  const shop = desk([1, 2].map((id) => ({ id, stock: 25 })));
  let cut = false;
  shop.hook = ({ isWrite, args }, next) => {
    if (cut) return answer;
    if (!isWrite || args.id !== 2) return undefined;
    cut = true;
    if (lands) next();
    return answer;
  };
  const paused = await shop.run();
  expect([paused.state, paused.rows[1].state]).toEqual(["paused", "sending"]);
  shop.hook = undefined;
  await shop.time.pass(60_000);
  expect((await shop.run(other)).counts).toMatchObject({ pending: 0, unknown: 0, failed: 0 });
  const { rows } = await shop.settled(shop.jobs[ending](paused.id));
  return { ...rows[1], stock: shop.stocks()[1] };
}

const adding = (stock: number, more = {}) => ({ add: { stock }, ...more });
const OTHER_KEY = { key: "{% 'sku' & id %}" };

test.each([10, -10, 3])("a write that landed is done once, though another job has since added %p", async (added) => {
  expect(await overtaken(LOST, true, adding(added))).toMatchObject({ state: "done", stock: 35 + added });
});

test.each(["resume", "cancel"] as const)("on %s, another job's write is not taken for a lost one", async (ending) => {
  expect(await overtaken(LOST, false, adding(10), ending)).toMatchObject({
    state: "unknown",
    stock: 35,
    found: { stock: 35 },
    reason: "The browser went away; before that could be checked, j2 changed the row too, from stock 25",
  });
});

test.each([10, -10, 3])("a write that a login kept out goes on top of the %p that another job added", async (added) => {
  expect(await overtaken(LOGGED_OUT, false, adding(added))).toMatchObject({ state: "done", stock: 35 + added });
});

test("where the other job names its rows otherwise, a move between the same values leaves the row unknown", async () => {
  const reason = "The browser went away; before that could be checked, j2 may have changed the row too";
  expect(await overtaken(LOST, false, adding(10, OTHER_KEY))).toMatchObject({ state: "unknown", stock: 35, reason });
  expect(await overtaken(LOST, true, adding(-10, OTHER_KEY))).toMatchObject({ state: "unknown", stock: 25, reason });
});

test.each([
  ["another row", adding(10, { where: "{% id = 1 %}" })],
  ["another field", { set: { note: "new" }, action: put("note") }],
])("a job that changed %s puts nothing in doubt", async (_, other) => {
  for (const lands of [true, false]) {
    expect(await overtaken(LOST, lands, other)).toMatchObject({ state: "done", stock: 35 });
  }
});
