import { describe, expect, test } from "bun:test";
import { DAY } from "../../src/clock.ts";
import type { Outcome } from "../../src/skills/index.ts";
import { BY, bundle, desk, failureOf, LATENCY, ok, put, refused, statesOf, stocked } from "./desk.ts";

const UNCLEAR: Outcome = { kind: "unclear", message: "HTTP 500" };
const BY_DIFFERENCE = { action: { skill: "put", args: { id: "{% id %}", by: "{% stock - $old.stock %}" } } };
const throttled = (retryAfterMs: number): Outcome => ({ kind: "throttled", retryAfterMs, message: "Slow down" });

describe("a plan", () => {
  test("writes nothing, and names the largest change", async () => {
    const shop = desk();
    const { state, preview } = await shop.plan({ add: { stock: "{% id = 2 ? -4 : 1 %}" } });
    expect([state, shop.writes()]).toEqual(["planned", []]);
    expect(preview.largest).toMatchObject({ key: "2", before: 5, after: 1, size: 4 });
  });

  test("is approved once, within a day, and never as a dry run", async () => {
    const shop = desk();
    const [used, late, swept] = [await shop.run(), await shop.plan(), await shop.plan()];
    const dry = await shop.plan({}, {}, { dryRun: true });
    expect(() => shop.approve(used)).toThrow("does not wait for approval");
    expect(() => shop.approve(dry)).toThrow("dry run");
    expect(() => shop.jobs.resume(late.id)).toThrow("waits for approval");
    await shop.time.pass(DAY);
    expect(() => shop.approve(late)).toThrow("expired");
    shop.jobs.sweep();
    expect(shop.jobs.get(swept.id).state).toBe("cancelled");
    expect(shop.stocks()).toEqual([15, 15, 15]);
  });

  test("may have rows left out, until it is approved", async () => {
    const shop = desk();
    const plan = await shop.plan();
    expect(() => shop.jobs.leaveOut(plan.id, ["1", "9"])).toThrow("no row with the key 9");
    shop.jobs.leaveOut(plan.id, ["2"]);
    expect(() => shop.jobs.approve(plan.id, "bob", 3)).toThrow("2 rows will change now");
    const queries = [{}, { states: ["pending"] }, { search: "2" }] as const;
    expect(queries.map((query) => shop.jobs.countRows(plan.id, query))).toEqual([3, 2, 1]);
    expect(statesOf(await shop.approve(plan))).toEqual(["done", "skipped", "done"]);
    expect(() => shop.jobs.leaveOut(plan.id, ["3"])).toThrow("no longer");
  });

  test.each([
    [{ maxRows: 3, maxChange: 10 }, {}, undefined],
    [{ maxRows: 2 }, {}, "3 rows would change; the limit is 2."],
    [{ maxRows: 3, maxChange: 9 }, {}, "stock of 1 would move by 10; the limit is 9."],
    [{ maxRows: 3, maxChange: 4 }, { set: { stock: 0 } }, "stock of 1 would move by 5; the limit is 4."],
    [
      { maxRows: 3, maxChange: 4 },
      { set: { stock: "1e6" } },
      "stock of 1 would become 1e6, which cannot be measured against the limit.",
    ],
    [
      { maxRows: 3 },
      { add: undefined, action: { ...put(), skill: "remove" } },
      "A dangerous action never runs by itself.",
    ],
  ])("with the limits %j and %j runs by itself, or says: %s", async (limits, parts, reason) => {
    const shop = desk();
    const auto = { approver: "bob", limits };
    const job = await shop.settled(shop.jobs.enqueue({ ...BY, bundle: bundle(parts), inputs: {}, auto }));
    expect([job.state, job.reason, shop.writes().length]).toEqual(
      reason ? ["planned", reason, 0] : ["done", reason, 3],
    );
  });
});

describe("a running job", () => {
  test("writes one row alone, then three at once", async () => {
    const shop = desk(stocked(7));
    await shop.run();
    const writes = shop.calls.filter(({ isWrite }) => isWrite);
    const inFlight = writes.map((write) => writes.filter(({ at }) => at <= write.at && write.at < at + LATENCY).length);
    expect(inFlight).toEqual([1, 3, 3, 3, 3, 3, 3]);
  });

  test("pauses if its first write is in doubt, so that a wrong recipe spoils one row", async () => {
    const shop = desk();
    const job = await shop.run({ action: { skill: "put", args: { id: "{% id %}", by: "{% stock %}" } } });
    expect(job).toMatchObject({ state: "paused", pausedFor: "unknown" });
    expect([job.rows[0]!.found, shop.stocks()]).toEqual([{ stock: 20 }, [20, 5, 5]]);
  });

  test.each([
    ["with a read", {}],
    ["without one", { read: undefined }],
  ])("%s pauses after ten refusals in a row, which fail in the site's words", async (_, parts) => {
    const shop = desk(stocked(30));
    shop.hook = ({ isWrite }) => (isWrite ? refused(422, "Locked") : undefined);
    const job = await shop.run(parts);
    expect(job).toMatchObject({ state: "paused", pausedFor: "failures", counts: { failed: 10, pending: 20 } });
    expect(job.rows[0]!.reason).toBe("Locked");
    shop.hook = undefined;
    expect((await shop.settled(shop.jobs.resume(job.id))).counts).toMatchObject({ failed: 10, done: 20 });
  });

  test("pauses on a run of unclear answers, also where their checks wait for a listing", async () => {
    const shop = desk(stocked(50));
    shop.hook = ({ isWrite, args }) => (isWrite && args.id > 1 ? UNCLEAR : undefined);
    expect(await shop.run({ ...BY_DIFFERENCE, read: undefined })).toMatchObject({ pausedFor: "failures" });
    expect(shop.writes().length).toBeLessThan(15);
  });

  test("is not held up by refused rows that wait for their second look", async () => {
    const shop = desk(stocked(100));
    shop.hook = ({ isWrite, args }) => (isWrite && args.id % 4 === 0 ? refused(422, "Locked") : undefined);
    const job = await shop.run();
    expect(job.counts).toMatchObject({ done: 75, failed: 25 });
    expect(job.endedAt! - job.approvedAt!).toBeLessThan(5000);
  });

  test("repeats an absolute write a few times after no clear answer, and a difference never", async () => {
    for (const [parts, attempts] of [
      [{}, 4],
      [BY_DIFFERENCE, 1],
    ] as const) {
      const shop = desk(stocked(1));
      shop.hook = ({ isWrite }) => (isWrite ? UNCLEAR : undefined);
      expect([statesOf(await shop.run(parts)), shop.writes().length]).toEqual([["unknown"], attempts]);
    }
  });

  test("takes a refusal at its word when new tokens do not help", async () => {
    const shop = desk(stocked(1));
    shop.hook = ({ isWrite }) => (isWrite ? { ...refused(422, "Too long"), staleToken: true } : undefined);
    expect((await shop.run()).rows).toMatchObject([{ state: "failed", reason: "Too long" }]);
    expect(shop.writes()).toHaveLength(3);
  });

  test("reads an unchanged row again for a few seconds before it doubts it", async () => {
    const shop = desk(stocked(2));
    const plan = await shop.plan();
    shop.hook = ({ isWrite, args }, next) => {
      if (isWrite && args.id === 1) shop.time.after(2500, next);
      return isWrite ? ok({}) : undefined;
    };
    expect(statesOf(await shop.approve(plan))).toEqual(["done", "unknown"]);
  });

  test("keeps to the Retry-After of a read across a restart", async () => {
    const shop = desk();
    const plan = await shop.plan();
    shop.hook = () => throttled(60_000);
    shop.jobs.approve(plan.id, "bob");
    await shop.time.pass(1000);
    shop.hook = undefined;
    await shop.restart();
    expect((await shop.settled(plan)).counts.done).toBe(3);
    expect(shop.calls[2]!.at - shop.calls[1]!.at).toBeGreaterThanOrEqual(60_000);
  });

  test("leaves a row that cannot be read back as sending, and checks it on Resume", async () => {
    const shop = desk(stocked(1));
    shop.hook = ({ isWrite }, next) => (isWrite ? next() && ok({}) : shop.writes().length > 0 ? UNCLEAR : undefined);
    const job = await shop.run(BY_DIFFERENCE);
    expect([job.pausedFor, statesOf(job), job.counts.pending]).toEqual(["site", ["sending"], 1]);
    shop.hook = undefined;
    expect([statesOf(await shop.settled(shop.jobs.resume(job.id))), shop.stocks()]).toEqual([["done"], [15]]);
  });
});

describe("jobs on one site", () => {
  test("take turns, and an unattended one plans when its turn comes", async () => {
    const shop = desk();
    const [first, second] = [await shop.plan(), await shop.plan()];
    expect([first, second].map(({ id }) => shop.jobs.approve(id, "bob").state)).toEqual(["running", "queued"]);
    const third = shop.jobs.enqueue({ ...BY, bundle: bundle({ set: { stock: 0 } }), inputs: {} });
    expect((await shop.settled(third)).rows[0]!.before).toEqual({ stock: 25 });
    expect(shop.writes().map(({ stock }) => stock)).toEqual([15, 15, 15, 25, 25, 25]);
  });

  test("wait for none that is paused", async () => {
    const shop = desk();
    const [first, second] = [await shop.plan(), await shop.plan()];
    for (const { id } of [first, second]) shop.jobs.approve(id, "bob");
    shop.jobs.pause(first.id);
    expect([(await shop.settled(second)).state, shop.jobs.get(first.id).state]).toEqual(["done", "paused"]);
  });
});

describe("undo and retry", () => {
  test("an undo does not ask where, and takes each row once", async () => {
    const shop = desk();
    const job = await shop.run({ where: "{% stock < 10 %}" });
    const older = await shop.follow("undo", job);
    expect((await shop.undo(job)).counts.done).toBe(3);
    expect(() => shop.approve(older)).toThrow("cancelled");
    expect(await failureOf(shop.follow("undo", job))).toContain("has taken its rows");
    expect(shop.stocks()).toEqual([5, 5, 5]);
  });

  test("a cancelled job undoes what it did, and a cancelled undo gives back the rows that it never reached", async () => {
    const shop = desk(stocked(9));
    const cancelAtWrite = (plan: { id: string }, id: number) => {
      shop.hook = ({ isWrite, args }) => void (isWrite && args.id === id && shop.jobs.cancel(plan.id));
      return shop.approve(plan);
    };
    const job = await cancelAtWrite(await shop.plan(), 2);
    expect(job).toMatchObject({ state: "cancelled", counts: { done: 4, pending: 5 } });
    await cancelAtWrite(await shop.follow("undo", job), 1);
    expect((await shop.undo(job)).counts).toMatchObject({ total: 3, done: 3 });
    expect(shop.stocks()).toEqual(Array(9).fill(5));
  });

  test("a retry plans skipped and failed rows afresh, and leaves unknown ones to a person", async () => {
    const shop = desk(stocked(4));
    const plan = await shop.plan({ set: { stock: "{% stock * 2 %}" } });
    shop.items[1].stock = 6;
    shop.hook = ({ isWrite, args }) => (isWrite ? { 3: refused(422, "No"), 4: ok({}) }[args.id as number] : undefined);
    const job = await shop.approve(plan);
    expect(statesOf(job)).toEqual(["done", "skipped", "failed", "unknown"]);
    shop.hook = undefined;
    await shop.approve(await shop.follow("retry", job));
    expect(shop.stocks()).toEqual([10, 12, 10, 5]);
    shop.jobs.settle(job.id, "4", "failed", "cy");
    await shop.approve(await shop.follow("retry", job));
    expect(shop.stocks()).toEqual([10, 12, 10, 10]);
    expect(await failureOf(shop.follow("retry", job))).toContain("nothing to retry");
  });

  test("a rounded value is unknown, and once it is settled as done it can be undone", async () => {
    const shop = desk([{ id: 1, price: 10 }]);
    shop.hook = ({ isWrite, args }) =>
      isWrite ? ok(Object.assign(shop.items[0], { price: Math.round(args.price) })) : undefined;
    const job = await shop.run({ set: { price: 12.4 }, action: put("price") });
    expect(job.rows).toMatchObject([{ state: "unknown", found: { price: 12 } }]);
    shop.jobs.settle(job.id, "1", "done", "cy");
    await shop.undo(job);
    expect(shop.items[0].price).toBe(10);
  });
});
