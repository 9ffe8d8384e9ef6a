// Slow: it runs days of timed changes on virtual time.
import { describe, expect, test } from "bun:test";
import { DAY, HOUR, MINUTE } from "../../src/clock.ts";
import { resumeAfterOutage } from "../../src/gateway/resume/after-outage.ts";
import { quietLog } from "../support/basics.ts";
import { BY, failureOf, put, statesOf } from "./desk.ts";
import { PRODUCTS, productDesk } from "./products.ts";

// The desk's clock starts at 2027-02-10T09:00Z, which is 17:00 in Shanghai.
const timezone = "Asia/Shanghai";
const [AT, UNTIL] = ["2027-02-10T18:00", "2027-02-10T20:00"];
const BOTH = { at: AT, until: UNTIL };
const SALE = { on: PRODUCTS, set: { price: "{% price * 0.8 %}" } };
const [FULL, CUT] = [13950, 11160];
const LOGGED_OUT = { kind: "logged_out", message: "Logged out." } as const;

/** A desk that keeps time, as a gateway does. */
function shop() {
  const desk = productDesk();
  const operators = new Set(["bob"]);
  let running = new AbortController();
  const start = () => {
    const { jobs, events, time } = desk;
    const parts = { jobs, events, clock: time.clock(), log: quietLog, logins: { inUse: () => false } };
    running = new AbortController();
    resumeAfterOutage(parts, running.signal);
    jobs.timed.start((person) => operators.has(person));
  };
  const plan = (times: object, recipe: object = SALE) => desk.plan(recipe, {}, { times: { ...times, timezone } });
  start();
  return Object.assign(desk, {
    operators,
    planTimed: plan,
    sale: async (times: object, recipe?: object) => desk.approve(await plan(times, recipe)),
    prices: () => desk.items.map(({ cents }) => cents),
    async pricesAfter(ms: number) {
      await desk.time.pass(ms + 1000);
      return desk.items.map(({ cents }) => cents);
    },
    endOf: ({ id }) => desk.settled({ id: desk.jobs.get(id).endJob! }),
    async down(ms: number, meanwhile = () => {}) {
      running.abort();
      await desk.time.wait(desk.jobs.stop());
      await desk.time.pass(ms);
      meanwhile();
      await desk.restart();
      start();
    },
    /** From the nth write on, the site answers as if logged out. */
    logOutAtWrite(nth: number) {
      desk.hook = () => (desk.writes().length >= nth ? LOGGED_OUT : undefined);
    },
  });
}

test("one approval starts a sale, and ends it but for what someone changed meanwhile", async () => {
  const desk = shop();
  const job = await desk.sale(BOTH);
  const json = () => desk.jobs.json(job.id, { rows: false });
  expect(json()).toMatchObject({ state: "scheduled", at: "2027-02-10T10:00:00.000Z", offers: ["cancel", "move"] });
  expect(await desk.pricesAfter(59 * MINUTE)).toEqual([FULL, FULL, FULL]);
  expect(await desk.pricesAfter(MINUTE)).toEqual([CUT, CUT, CUT]);
  expect(json()).toMatchObject({ state: "done", endJob: undefined, offers: ["undo", "move", "end", "keep"] });
  desk.items[1].cents = 9900;
  expect(await desk.pricesAfter(2 * HOUR)).toEqual([FULL, 9900, FULL]);
  const end = await desk.endOf(job);
  expect([end.kind, end.approver, ...statesOf(end)]).toEqual(["undo", "bob", "done", "skipped", "done"]);
  expect([end.rows[1]!.reason, json().offers]).toEqual([expect.stringContaining("99"), []]);
});

test("an approved change outlives the 24 hours of a plan, and an unanswered one does not outlive its end", async () => {
  const desk = shop();
  await desk.sale({ at: "2027-02-13" });
  const unanswered = await desk.planTimed({ until: UNTIL }, { on: PRODUCTS, add: { stock: 1 } });
  await desk.down(2 * DAY);
  expect(desk.jobs.get(unanswered.id).reason).toContain("before its end");
  desk.jobs.sweep();
  await desk.down(7 * HOUR);
  expect(await desk.pricesAfter(0)).toEqual([CUT, CUT, CUT]);
});

test.each([
  [{ at: "Saturday" }, "not a time"],
  [{ at: "2027-02-30T10:00" }, "not a time"],
  [{ at: "2027-02-10T16:00" }, "has passed"],
  [{ until: "2027-02-10T08:59Z" }, "has passed"],
  [{ at: UNTIL, until: AT }, "must come after"],
  [
    { until: UNTIL },
    "cannot be wholly undone",
    { set: undefined, action: { skill: "remove", args: { id: "{% id %}" } } },
  ],
  [{ at: AT }, "changes nothing", { on: PRODUCTS }],
])("%j is refused: %s", async (times, reason, recipe: any = undefined) => {
  const desk = shop();
  expect([await failureOf(desk.planTimed(times, recipe)), desk.jobs.list()]).toEqual([
    expect.stringContaining(reason),
    [],
  ]);
});

describe("downtime", () => {
  test("makes each end late, and runs it once", async () => {
    const desk = shop();
    const job = await desk.sale(BOTH, { on: PRODUCTS, add: { stock: 10 } });
    await desk.down(2 * HOUR);
    expect([(await desk.settled(job)).trigger?.late, desk.stocks()]).toEqual([true, [15, 15, 15]]);
    desk.items[0].stock -= 2;
    await desk.down(DAY);
    await desk.time.pass(25);
    await desk.down(0);
    expect([(await desk.endOf(job)).trigger?.late, desk.stocks()]).toEqual([true, [3, 5, 5]]);
  });

  test("over both times runs neither", async () => {
    const desk = shop();
    const job = await desk.sale(BOTH);
    await desk.down(4 * HOUR);
    await desk.time.pass(MINUTE);
    const { state, reason, endJob } = desk.jobs.get(job.id);
    expect([state, endJob, desk.writes(), desk.jobs.offers(job.id)]).toEqual(["cancelled", undefined, [], []]);
    expect(reason).toContain("nothing was changed");
  });
});

describe("a logout", () => {
  test("holds up the start and the end, which both go on by themselves", async () => {
    const desk = shop();
    const job = await desk.sale(BOTH);
    desk.hook = () => LOGGED_OUT;
    await desk.time.pass(90 * MINUTE);
    expect(desk.jobs.offers(job.id)).toContain("login");
    desk.hook = undefined;
    expect(await desk.pricesAfter(6 * MINUTE)).toEqual([CUT, CUT, CUT]);
    desk.hook = () => LOGGED_OUT;
    await desk.down(2 * DAY);
    desk.jobs.sweep();
    expect((await desk.endOf(job)).pausedFor).toBe("login");
    expect(await failureOf(desk.follow("undo", job))).toContain("is being ended");
    desk.hook = undefined;
    expect(await desk.pricesAfter(6 * MINUTE)).toEqual([FULL, FULL, FULL]);
  });

  test("that outlasts the sale leaves only the rows that were written to be put back", async () => {
    const desk = shop();
    const job = await desk.sale(BOTH);
    desk.logOutAtWrite(2);
    expect(await desk.pricesAfter(4 * HOUR)).toEqual([CUT, FULL, FULL]);
    desk.hook = undefined;
    expect(await desk.pricesAfter(6 * MINUTE)).toEqual([FULL, FULL, FULL]);
    expect([desk.jobs.get(job.id).state, (await desk.endOf(job)).counts.done]).toEqual(["cancelled", 1]);
    expect(await failureOf(desk.follow("retry", job))).toContain("end has come");
  });
});

test("an end waits out a site that is down", async () => {
  const desk = shop();
  await desk.sale({ until: AT });
  desk.hook = () => ({ kind: "unclear", status: 503, message: "503" });
  await desk.time.pass(2 * HOUR);
  desk.hook = undefined;
  expect(await desk.pricesAfter(6 * MINUTE)).toEqual([FULL, FULL, FULL]);
});

test("it can be moved, kept, given its end back, and ended early", async () => {
  const desk = shop();
  const { id } = await desk.sale(BOTH);
  const { timed } = desk.jobs;
  expect(await failureOf(timed.end(id))).toContain("Cancel it instead");
  expect(() => timed.move(id, { at: "2027-02-10T21:00", timezone })).toThrow("must come after");
  timed.move(id, { at: "2027-02-10T19:00", timezone });
  expect(await desk.pricesAfter(90 * MINUTE)).toEqual([FULL, FULL, FULL]);
  expect(await desk.pricesAfter(30 * MINUTE)).toEqual([CUT, CUT, CUT]);
  expect(() => timed.move(id, { at: "2027-02-10T19:30", timezone })).toThrow("only its end");
  timed.keep(id);
  expect([await desk.pricesAfter(2 * HOUR), desk.jobs.offers(id)]).toEqual([[CUT, CUT, CUT], ["undo"]]);
  timed.move(id, { until: "2027-02-11", timezone });
  await desk.settled(await desk.time.wait(timed.end(id)));
  expect([await desk.pricesAfter(4 * HOUR), desk.writes().length]).toEqual([[FULL, FULL, FULL], 6]);
});

test("the end takes only what a person's own undo has left", async () => {
  const desk = shop();
  const job = await desk.sale({ until: AT }, { on: PRODUCTS, add: { stock: 10 } });
  await desk.approve(await desk.time.wait(desk.jobs.undo(job.id, { asker: "ann", keys: ["1"] })));
  const unanswered = await desk.follow("undo", job);
  await desk.time.pass(2 * HOUR);
  expect([desk.stocks(), desk.jobs.get(unanswered.id).state]).toEqual([[5, 5, 5], "cancelled"]);
});

test("a retry ends with its job, also once that was moved", async () => {
  const desk = shop();
  const planned = await desk.planTimed({ until: AT });
  desk.jobs.leaveOut(planned.id, ["2"]);
  await desk.approve(await desk.follow("retry", await desk.approve(planned)));
  desk.jobs.timed.move(planned.id, { until: UNTIL, timezone });
  expect(await desk.pricesAfter(2 * HOUR)).toEqual([CUT, CUT, CUT]);
  expect(await desk.pricesAfter(HOUR)).toEqual([FULL, FULL, FULL]);
});

test("a start asks again once its approver is no operator", async () => {
  const desk = shop();
  const { id } = await desk.sale(BOTH);
  desk.operators.clear();
  expect([await desk.pricesAfter(HOUR), desk.jobs.get(id).state]).toEqual([[FULL, FULL, FULL], "planned"]);
});

describe("a second timed change", () => {
  const FIRST = { ...SALE, where: "{% $key != '3' %}" };

  test("skips the fields that the first holds, until that has ended", async () => {
    const desk = shop();
    const first = await desk.sale({ until: AT }, FIRST);
    const second = await desk.planTimed({ until: UNTIL });
    expect([statesOf(second), second.rows[0]!.reason]).toEqual([
      ["skipped", "skipped", "pending"],
      expect.stringContaining(first.id),
    ]);
    const onSkills = await desk.planTimed(
      { at: AT },
      { set: { cents: 1 }, label: "{% title %}", action: put("cents") },
    );
    expect(statesOf(onSkills)).toEqual(statesOf(second));
    const wider = await desk.sale({ until: UNTIL }, { ...SALE, add: { stock: 1 } });
    expect([desk.prices(), desk.stocks()]).toEqual([
      [CUT, CUT, CUT],
      [6, 6, 6],
    ]);
    expect(wider.preview.warnings[0]).toContain("In 2 rows, price stays");
    expect(await desk.pricesAfter(HOUR)).toEqual([FULL, FULL, CUT]);
    expect(statesOf(await desk.planTimed({ until: UNTIL }))).toEqual(["pending", "pending", "skipped"]);
    expect([await desk.pricesAfter(2 * HOUR), desk.stocks()]).toEqual([
      [FULL, FULL, FULL],
      [5, 5, 5],
    ]);
  });

  test("skips them also where both were planned before either was approved", async () => {
    const desk = shop();
    const [first, second] = [await desk.planTimed(BOTH, FIRST), await desk.planTimed({ until: UNTIL })];
    await desk.approve(first);
    expect(statesOf(await desk.approve(second))).toEqual(["skipped", "skipped", "done"]);
  });
});

describe("from a restored backup", () => {
  const restore = (desk, ms: number) => desk.down(ms, () => desk.jobs.afterRestore());

  test("a start waits for a person, and then for its time", async () => {
    const desk = shop();
    const { id } = await desk.sale(BOTH);
    await restore(desk, MINUTE);
    expect([desk.jobs.get(id).pausedFor, desk.jobs.resume(id).state]).toEqual(["restored", "scheduled"]);
    expect(await desk.pricesAfter(HOUR)).toEqual([CUT, CUT, CUT]);
    expect(await desk.pricesAfter(2 * HOUR)).toEqual([FULL, FULL, FULL]);
  });

  test.each([true, false])("a sale that began after the backup still ends (resumed: %p)", async (resumed) => {
    const desk = shop();
    const job = await desk.sale(BOTH);
    for (const item of desk.items.slice(0, 2)) item.cents = CUT;
    await restore(desk, 2 * HOUR);
    if (resumed) await desk.settled(desk.jobs.resume(job.id));
    expect(await desk.pricesAfter(HOUR)).toEqual([FULL, FULL, FULL]);
  });

  test("an end that was due waits for a person, and takes nothing off twice", async () => {
    const desk = shop();
    const job = await desk.sale({ until: AT }, { on: PRODUCTS, add: { stock: 10 } });
    for (const item of desk.items) item.stock = item.id === 1 ? 15 : 12;
    await restore(desk, 2 * HOUR);
    const end = await desk.endOf(job);
    expect([end.pausedFor, desk.stocks()]).toEqual(["restored", [15, 12, 12]]);
    await desk.settled(desk.jobs.resume(end.id));
    expect(desk.stocks()).toEqual([5, 12, 12]);
  });
});

test("an undo that the end took over cannot be retried while the end reads its rows", async () => {
  const desk = shop();
  const job = await desk.sale({ until: UNTIL }, { on: PRODUCTS, add: { stock: 2 } });
  const undo = await desk.follow("undo", job);
  desk.jobs.approve(undo.id, "bob");
  desk.jobs.pause(undo.id);
  await desk.settled(undo);
  let retrying: Promise<{ id: string }> | undefined;
  desk.hook = () => {
    desk.hook = undefined;
    retrying = desk.jobs.retry(undo.id, BY);
    retrying.catch(() => {});
    return undefined;
  };
  await desk.time.pass(4 * HOUR);
  const refusal = await retrying?.then((retry) => desk.approve(retry), String);
  expect(desk.stocks()).toEqual([5, 5, 5]);
  expect(refusal).toContain("is being ended");
});
