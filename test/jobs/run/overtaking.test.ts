// Slow: it runs 120 seeded histories of jobs.
import { expect, test } from "bun:test";
import type { Outcome } from "../../../src/skills/index.ts";
import { BY, bundle, desk, put } from "../desk.ts";
import { Dice } from "../simulation/time.ts";

const LOST: Outcome = { kind: "lost", message: "The browser went away." };
const LOGGED_OUT: Outcome = { kind: "logged_out", message: "Logged out." };

type Shop = ReturnType<typeof desk>;
const twoItems = () => desk([1, 2].map((id) => ({ id, stock: 25, note: "" })));

/** Row 2 is sent, and the job pauses before it can look. */
async function cutOff(shop: Shop, answer: Outcome, lands: boolean, parts?: object) {
  let cut = false;
  shop.hook = ({ isWrite, args }, next) => {
    if (cut) return answer;
    if (!isWrite || args.id !== 2) return undefined;
    cut = true;
    if (lands) next();
    return answer;
  };
  const paused = await shop.run(parts);
  expect([paused.state, paused.rows[1].state]).toEqual(["paused", "sending"]);
  shop.hook = undefined;
  await shop.time.pass(60_000);
  return async (ending: "resume" | "cancel" = "resume") => {
    const { rows } = await shop.settled(shop.jobs[ending](paused.id));
    return { ...rows[1], stock: shop.stocks()[1] };
  };
}

/** Meanwhile `other` runs, and then the job goes on. */
async function overtaken(answer: Outcome, lands: boolean, other: object, ending?: "cancel" | "resume") {
  const shop = twoItems();
  const goOn = await cutOff(shop, answer, lands);
  expect((await shop.run(other)).counts).toMatchObject({ pending: 0, unknown: 0, failed: 0 });
  return goOn(ending);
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

test("where the other job names its rows otherwise, a move from or to its values leaves the row unknown", async () => {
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

test("nor do two such jobs pass for the lost write by adding up to it", async () => {
  const shop = twoItems();
  const goOn = await cutOff(shop, LOST, false);
  for (const added of [4, 6]) await shop.run(adding(added, OTHER_KEY));
  expect(await goOn()).toMatchObject({ state: "unknown", stock: 35 });
});

test.each([
  [LOST, false, 10, { state: "unknown", stock: 35 }],
  [LOST, true, -10, { state: "unknown", stock: 25 }],
  [LOGGED_OUT, false, 10, { state: "unknown", stock: 35 }],
  [LOGGED_OUT, false, 0, { state: "done", stock: 35 }],
])(
  "a single call, which has no values to compare, is not mistaken either: %j, %p, %p",
  async (answer, lands, by, end) => {
    const shop = twoItems();
    const goOn = await cutOff(shop, answer, lands);
    const skill = bundle().skills.find(({ id }) => id === "put")!;
    await shop.approve(await shop.time.wait(shop.jobs.planCall({ ...BY, skill, args: { id: 2, by } })));
    expect(await goOn()).toMatchObject(end);
  },
);

test("an equal key in another warehouse is another row", async () => {
  const shop = desk([1, 2, 11, 12].map((id) => ({ id, sku: id % 10, stock: id < 10 ? 25 : 35 })));
  const warehouse = (items: string) => ({ key: "{% sku %}", source: { skill: "list", path: `$.items[${items}]` } });
  const goOn = await cutOff(shop, LOST, false, warehouse(":2"));
  await shop.run(warehouse("2:"));
  expect(await goOn()).toMatchObject({ state: "unknown", stock: 25 });
});

test("and so is an equal key in another profile's account", async () => {
  const shop = twoItems();
  const goOn = await cutOff(shop, LOST, false);
  const own = shop.items.splice(0, 2, { id: 1, stock: 35 }, { id: 2, stock: 35 });
  await shop.approve(await shop.plan({}, {}, { profile: "second" }));
  shop.items.splice(0, 2, ...own);
  expect(await goOn()).toMatchObject({ state: "unknown", stock: 25 });
});

test.each([adding(-10), { set: { stock: 25 } }])("a value that was set is not set again over %j", async (other) => {
  const shop = twoItems();
  const goOn = await cutOff(shop, LOST, true, { set: { stock: 35 } });
  await shop.run(other);
  expect(await goOn()).toMatchObject({ state: "done", stock: 25 });
});

test("whatever jobs come between each other, a row is done only if its difference went on once", async () => {
  const seen = new Set<string>();
  for (let seed = 1; seed <= 120; seed++) {
    const dice = new Dice(seed);
    const shop = desk([1, 2].map((id) => ({ id, stock: 500 })));
    const differences = new Map<string, number>();
    const applied = new Map<string, number>();
    const steer = (job: string, how: "approve" | "resume" | "cancel") => {
      const [cutAt, answer, lands] = [dice.between(0, 3), dice.pick([LOST, LOST, LOGGED_OUT]), dice.chance(0.5)];
      let cut = false;
      shop.hook = ({ isWrite, args: { id } }, next) => {
        if (cut || !isWrite) return cut ? answer : undefined;
        cut = id === cutAt;
        if (cut && !(lands && answer === LOST)) return answer;
        const [before, reply] = [shop.stocks()[id - 1], next()];
        applied.set(`${job} ${id}`, (applied.get(`${job} ${id}`) ?? 0) + shop.stocks()[id - 1] - before);
        return cut ? answer : reply;
      };
      return shop.settled(shop.jobs[how](job, "bob"));
    };
    for (let step = 0; step < 8; step++) {
      shop.hook = undefined;
      const paused = shop.jobs.list({ states: ["paused"] });
      if (paused.length > 0 && dice.chance(0.5))
        await steer(dice.pick(paused).id, dice.chance(0.8) ? "resume" : "cancel");
      else {
        const difference = dice.pick([10, 10, -10, 5]);
        const byDifference = { action: { skill: "put", args: { id: "{% id %}", by: "{% stock - $old.stock %}" } } };
        const shape = [{ read: undefined }, byDifference, OTHER_KEY].filter(() => dice.chance(0.3));
        const { id } = await shop.plan(adding(difference, Object.assign({}, ...shape)));
        differences.set(id, difference);
        await steer(id, "approve");
      }
      await shop.time.pass(dice.pick([1, 100, 60_000]));
    }
    for (const [job, difference] of differences) {
      for (const { key, state } of shop.jobs.rows(job)) {
        seen.add(state);
        if (state === "unknown" || state === "sending") continue;
        const went = applied.get(`${job} ${key.replace("sku", "")}`) ?? 0;
        expect({ seed, job, key, went }).toEqual({ seed, job, key, went: state === "done" ? difference : 0 });
      }
    }
  }
  expect([...seen]).toContainValues(["done", "unknown", "pending"]);
});
