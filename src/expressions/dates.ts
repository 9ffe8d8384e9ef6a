import { InputError } from "../errors.ts";
import { cached } from "./cache.ts";

const SPELLINGS = [
  /^(?<year>\d{4})(?<mark>[-/.]?)(?<month>\d\d)\k<mark>(?<day>\d\d)(?<time>[T ].*|Z|[+-]\d\d:\d\d)?$/,
  /^(?<day>\d\d)(?<mark>\.)(?<month>\d\d)\.(?<year>\d{4})(?<time>,? .*)?$/,
];

/** `2027-02-17`, or undefined where the calendar has no such day. */
export function isoDate(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists && year <= 9999 ? date.toISOString().slice(0, 10) : undefined;
}

/** Moves the calendar date only, so the time of day and the offset stay as they were written. */
function addDays(date: unknown, days: unknown): string | undefined {
  if (date === undefined || date === null || date === "" || days === undefined) return undefined;
  if (typeof days !== "number" || !Number.isInteger(days) || Math.abs(days) > 365_000) {
    throw new InputError(`$addDays needs a whole number of days, not ${JSON.stringify(days)}`);
  }
  const text = typeof date === "string" ? date : "";
  const { year, month, day, mark, time = "" } = SPELLINGS.map((form) => form.exec(text)).find(Boolean)?.groups ?? {};
  const start = isoDate(Number(year), Number(month), Number(day));
  if (!start) throw new InputError(`$addDays needs a date such as 2027-02-17, not ${JSON.stringify(date)}`);
  const moved = new Date(start);
  moved.setUTCDate(moved.getUTCDate() + days);
  const parts = moved.toISOString().slice(0, 10).split("-");
  return (/^\d{4}/.test(text) ? parts : parts.reverse()).join(mark) + time;
}

const calendarOf = cached((timeZone) => new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short" }));

/** `$today` and `$addDays`. */
export function dateVariables(now: number, timezone: string): Record<string, unknown> {
  return { today: calendarOf(timezone).format(now), addDays };
}
