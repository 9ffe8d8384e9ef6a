// Slow: it runs a great many jobs on virtual time.
import { afterEach, expect, test } from "bun:test";
import { DAY, HOUR, MINUTE, SECOND } from "../../../src/clock.ts";
import { InputError } from "../../../src/errors.ts";
import type { ScheduleSpec } from "../../../src/jobs/schedules/index.ts";
import { until } from "../../support/basics.ts";
import { AUTO, OWNER, restock, startUnattended } from "../../support/unattended.ts";

let world: ReturnType<typeof startUnattended>;
afterEach(() => world.stop());

function spec(cron: string, rest: Partial<ScheduleSpec> = {}): ScheduleSpec {
  return { ...OWNER, cron, work: { bundle: restock(), inputs: { amount: 10 } }, ...rest };
}

/** By default it is Wednesday 10 February 2027, 10:00 in Berlin. */
function begin(cron: string, rest: Partial<ScheduleSpec> = { auto: AUTO }, start?: string) {
  world = startUnattended(start);
  return world.schedules.add(spec(cron, rest));
}

async function pass(ms: number) {
  await world.clock.advance(ms);
  return await world.runs();
}

/** A job reads a row that looks unchanged again for a few seconds, which pass on this clock too. */
async function passAndOutwait(ms: number) {
  await world.clock.advance(ms);
  await until(() => world.clock.advance(SECOND).then(() => !world.jobs.busy()));
}

const times = (runs: { createdAt: number }[]) =>
  runs.map(({ createdAt }) => new Date(createdAt).toISOString().slice(5, 16));

test("a spec is described in words, with its zone and next three times, and nothing is saved", () => {
  world = startUnattended();
  expect(world.schedules.describe(spec("0 8 * * MON"))).toMatchObject({
    words: "At 08:00, only on Monday",
    timezone: "Europe/Berlin",
    next: ["2027-02-15T07:00:00.000Z", "2027-02-22T07:00:00.000Z", "2027-03-01T07:00:00.000Z"],
  });
  expect(world.schedules.describe(spec("@daily", { timezone: "Asia/Shanghai" })).nextInWords[0]).toMatch(
    /11 Feb 2027.*00:00/,
  );
  expect(world.schedules.list()).toEqual([]);
  expect(world.jobs.list({})).toEqual([]);
});

test.each<[string, ScheduleSpec]>([
  ["neither a cron expression", spec("every Monday")],
  ["neither a cron expression", spec("")],
  ["neither a cron expression", spec("2027-02-30T08:00")],
  ["never comes", spec("0 0 30 2 *")],
  ["has passed", spec("2027-02-10T09:59")],
  ["not a time zone", spec("@daily", { timezone: "Mars/Base" })],
  ["amount", spec("@daily", { work: { bundle: restock(), inputs: {} } })],
  ["maxRows", spec("@daily", { auto: { ...AUTO, limits: { maxRows: Number.NaN } } })],
  [
    "never runs by itself",
    spec("@daily", { auto: AUTO, work: { bundle: restock({ riskLevel: "dangerous" }), inputs: { amount: 1 } } }),
  ],
  ["usual approvals", spec("@daily", { auto: AUTO, work: { prompt: "Tidy up" } })],
])("a bad spec is refused with: %s", (message, bad) => {
  world = startUnattended();
  expect(() => world.schedules.add(bad)).toThrow(InputError);
  expect(() => world.schedules.add(bad)).toThrow(message);
  expect(world.schedules.list()).toEqual([]);
});

test("an approved schedule runs by itself at its time, and not before", async () => {
  begin("0 11 * * *", { auto: AUTO, quiet: true });
  expect(await pass(HOUR - 1)).toEqual([]);
  expect(await pass(1)).toMatchObject([
    { state: "done", trigger: { kind: "schedule", id: "s1", late: false, quiet: true } },
  ]);
  expect(world.site.stock).toBe(10);
  expect(world.schedules.list()[0]?.last).toMatchObject({ state: "done", problem: undefined });
});

test("a run past its limits asks", async () => {
  begin("0 11 * * *", { auto: { ...AUTO, limits: { maxRows: 5, maxChange: 9 } } });
  expect(await pass(HOUR)).toMatchObject([{ state: "planned" }]);
  expect(world.site.stock).toBe(0);
});

test("a plan that nobody answers blocks nothing, and the next run cancels it", async () => {
  begin("0 * * * *", {});
  world.schedules.add(spec("30 11 * * *", { auto: AUTO }));
  await pass(HOUR);
  await pass(30 * MINUTE);
  expect((await pass(30 * MINUTE)).map(({ state }) => state)).toEqual(["cancelled", "done", "planned"]);
  expect(world.site.stock).toBe(10);
});

test("an ISO time runs once, in the schedule's zone unless it has an offset", async () => {
  expect(begin("2027-02-10T12:00").next).toEqual(["2027-02-10T11:00:00.000Z"]);
  world.schedules.add(spec("2027-02-10T12:00:00Z", { auto: AUTO }));
  await pass(4 * HOUR);
  await world.restart(DAY);
  expect(times(await pass(DAY))).toEqual(["02-10T11:00", "02-10T12:00"]);
  expect(world.schedules.list()).toMatchObject([{ state: "ended", next: [] }, { state: "ended" }]);
});

test("days of downtime and two restarts make one run, which is said to be late", async () => {
  begin("0 11 * * *");
  await world.restart(3 * DAY);
  await world.restart();
  await world.restart(MINUTE);
  expect(await world.runs()).toMatchObject([{ state: "done", trigger: { late: true } }]);
  expect(world.site.stock).toBe(10);
  expect((await pass(HOUR)).map(({ trigger }) => trigger?.late)).toEqual([true, false]);
});

test("listing changes nothing, even while a time is overdue", async () => {
  begin("0 11 * * *");
  world.schedules.stop();
  await pass(2 * HOUR);
  expect(world.schedules.list()).toEqual(world.schedules.list());
  expect(await world.runs()).toEqual([]);
  world.schedules.start();
  expect(await world.runs()).toHaveLength(1);
});

test("a removed schedule never fires, and its id is not used again", async () => {
  const { id } = begin("0 11 * * *");
  world.schedules.remove(id);
  expect(world.schedules.add(spec("0 12 * * *")).id).toBe("s2");
  expect(times(await pass(3 * HOUR))).toEqual(["02-10T11:00"]);
  expect(() => world.schedules.pause("s1")).toThrow('no schedule "s1"');
});

test("a pause lasts through a restart, and its times are not made up", async () => {
  const { id } = begin("0 11 * * *");
  expect(world.schedules.pause(id)).toMatchObject({ state: "paused", next: [] });
  await world.restart(DAY);
  await pass(2 * HOUR);
  expect(world.schedules.resume(id).state).toBe("active");
  expect(times(await pass(DAY))).toEqual(["02-12T10:00"]);
});

test.each([
  ["skipped", "30 2 * * *", "Europe/Berlin", "2027-03-27", ["03-27T01:30", "03-28T01:00", "03-29T00:30"]],
  ["repeated", "30 2 * * *", "Europe/Berlin", "2027-10-30", ["10-30T00:30", "10-31T00:30", "11-01T01:30"]],
  ["skipped", "30 2 * * *", "America/New_York", "2027-03-13", ["03-13T07:30", "03-14T07:00", "03-15T06:30"]],
  ["repeated", "30 1 * * *", "America/New_York", "2027-11-06", ["11-06T05:30", "11-07T05:30", "11-08T06:30"]],
  ["skipped", "30 2,14 28 3 *", "Europe/Berlin", "2027-03-27", ["03-28T01:00", "03-28T12:30"]],
  ["repeated", "30 2,14 31 10 *", "Europe/Berlin", "2027-10-30", ["10-31T00:30", "10-31T13:30"]],
])("a %s hour runs %s once that day in %s", async (_, cron, timezone, day, expected) => {
  begin(cron, { timezone }, `${day}T00:00:00Z`);
  expect(times(await pass(2 * DAY + 8 * HOUR))).toEqual(expected);
});

test("a restart inside the repeated hour does not run it again", async () => {
  begin("30 2 * * *", { auto: AUTO }, "2027-10-31T00:00:00Z");
  await pass(40 * MINUTE);
  await world.restart(30 * MINUTE);
  expect(times(await pass(3 * HOUR))).toEqual(["10-31T00:30"]);
});

test("a make-up run inside the repeated hour is that day's only run", async () => {
  begin("30 2 * * *", { auto: AUTO }, "2027-10-31T00:00:00Z");
  await world.restart(70 * MINUTE);
  expect(times(await pass(3 * HOUR))).toEqual(["10-31T01:10"]);
});

test("runs never overlap, and the chat hears of that once", async () => {
  begin("* * * * *");
  const held = Promise.withResolvers<undefined>();
  world.site.writing = () => held.promise;
  await world.clock.advance(MINUTE);
  await until(() => world.jobs.list({ states: ["running"] }).length);
  await world.clock.advance(3 * MINUTE);
  expect(world.notices()).toEqual(["Schedule s1 did not run: its last job, j1, has not ended yet."]);
  held.resolve(undefined);
  expect(await world.runs()).toHaveLength(1);
  expect(await pass(MINUTE)).toHaveLength(2);
  expect(world.schedules.list()[0]?.last?.problem).toBeUndefined();
});

test("a paused job holds up its schedule, which says so", async () => {
  begin("0 * * * *");
  world.site.writing = async () => ({ kind: "logged_out", message: "Log in" });
  await passAndOutwait(HOUR);
  expect(await pass(HOUR)).toMatchObject([{ state: "paused" }]);
  expect(world.schedules.list()[0]?.last?.problem).toContain("j1, is paused");
});

test("a run with a failed row is not listed as fine", async () => {
  begin("0 11 * * *");
  world.site.writing = async () => ({ kind: "refused", status: 422, message: "No" });
  await passAndOutwait(HOUR);
  expect(world.schedules.list()[0]?.last?.problem).toBe("1 of 1 rows not done");
  expect(world.schedules.list()[0]?.last?.problems?.zh).toBe("1 行中有 1 行未完成");
});

test("a run and the move to the next time are saved together or not at all", async () => {
  begin("0 11 * * *");
  world.db.$client.run(
    "CREATE TRIGGER crash BEFORE UPDATE OF last_job ON schedules BEGIN SELECT RAISE(ABORT, 'x'); END",
  );
  expect(await pass(HOUR + 5 * MINUTE)).toEqual([]);
  world.db.$client.run("DROP TRIGGER crash");
  expect(await pass(HOUR)).toMatchObject([{ state: "done", trigger: { late: true } }]);
  expect(world.site.stock).toBe(10);
});

test("a run that cannot start is reported, and the schedule goes on", async () => {
  begin("0 * * * *");
  world.db.$client.run("CREATE TRIGGER broken BEFORE INSERT ON jobs BEGIN SELECT RAISE(ABORT, 'broken'); END");
  await pass(HOUR);
  expect(world.notices()).toEqual([expect.stringContaining("Schedule s1 did not run")]);
  world.db.$client.run("DROP TRIGGER broken");
  expect(times(await pass(HOUR))).toEqual(["02-10T11:00"]);
});

test("a prompt enters its conversation as the asker's message", async () => {
  begin("0 11 * * *", { work: { prompt: "Screenshot the orders page" } });
  await world.restart(2 * HOUR);
  expect(await pass(MINUTE)).toEqual([]);
  expect(world.prompts()).toMatchObject([{ person: OWNER.asker, text: "Screenshot the orders page" }]);
  expect(world.notices()).toEqual(["Schedule s1 is running late."]);
});
