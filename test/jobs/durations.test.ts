import { expect, test } from "bun:test";
import { timesAfter } from "../../src/jobs/schedules/cron.ts";
import { readTimes } from "../../src/jobs/timed/times.ts";

const timezone = "Europe/Berlin";
const now = Date.parse("2027-03-27T11:00:00Z");

test.each([
  [{ until: "PT2H" }, undefined, "2027-03-27T13:00:00Z"],
  [{ at: "PT30M", until: "PT2H" }, "2027-03-27T11:30:00Z", "2027-03-27T13:30:00Z"],
  // The clocks go forward in that night, and a day still ends at noon.
  [{ until: "P1D" }, undefined, "2027-03-28T10:00:00Z"],
])("the durations %j count from now, and an end from its start", (asked, at, until) => {
  expect(readTimes({ ...asked, timezone }, now)).toEqual({
    at: at && Date.parse(at),
    until: Date.parse(until),
    timezone,
  });
});

test("a malformed duration, and any in a move, is refused with an example of a time", () => {
  expect(() => readTimes({ until: "P2H", timezone }, now)).toThrow("2027-03-27T12:00");
  expect(() => readTimes({ until: "PT2H", timezone }, now, { until: now + 1, timezone })).toThrow("not a time");
});

test.each([
  ["2027-03-29T09:00", "2027-03-29T07:00:00Z"],
  ["2027-03-29", "2027-03-28T22:00:00Z"],
  ["2027-03-29T09:00+08:00", "2027-03-29T01:00:00Z"],
  ["2027-03-29T09:00[Asia/Shanghai]", "2027-03-29T01:00:00Z"],
  ["2027-03-29T09:00+08:00[Asia/Shanghai]", "2027-03-29T01:00:00Z"],
])("%s is in the asker's zone unless it has its own, for a timed change and a schedule alike", (at, moment) => {
  expect(readTimes({ at, timezone }, now)?.at).toBe(Date.parse(moment));
  if (at.includes("T")) expect(timesAfter({ cron: at, timezone }, now, 3)).toEqual([Date.parse(moment)]);
});
