import { InputError } from "../errors.ts";
import { cached } from "./cache.ts";

/** `$addDays` answers in the spelling that it was given, so it takes only those that it can write and cannot misread. */
const SPELLINGS = [
  /^(?<year>\d{4})(?<mark>[-/.]?)(?<month>\d\d)\k<mark>(?<day>\d\d)(?<time>[T ].*|Z|[+-]\d\d:\d\d)?$/,
  /^(?<day>\d\d)(?<mark>\.)(?<month>\d\d)\.(?<year>\d{4})(?<time>,? .*)?$/,
];

const ISO_TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ]((?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** The parts of an ISO 8601 date, with or without a time. Undefined for any other text, or a day that does not exist. */
export function parseIsoTime(text: string): { date: string; time?: string; zone?: string } | undefined {
  const [, year, month, day, time, zone] = ISO_TIME.exec(text) ?? [];
  const date = isoDate(Number(year), Number(month), Number(day));
  return date ? { date, time, zone } : undefined;
}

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

/** The variables that give expressions the calendar: `$today` and `$addDays`. */
export function dateVariables(now: number, timezone: string): Record<string, unknown> {
  return { today: calendarOf(timezone).format(now), addDays };
}
