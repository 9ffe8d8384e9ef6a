import { readDate } from "../dates.ts";
import { InputError } from "../errors.ts";
import { cached } from "./cache.ts";

/** `$addDays` answers in the spelling that it was given, so it takes only these, which it cannot misread. */
const SPELLINGS = ["YYYY-MM-DD", "YYYY/MM/DD", "YYYY.MM.DD", "YYYYMMDD", "DD.MM.YYYY"];
/** What may follow the day: nothing, a time, or an offset. */
const AFTER_THE_DAY = /^((T|,? ).*|Z|[+-]\d\d:\d\d)?$/;

function spell(isoDay: string, spelling: string): string {
  return spelling.replace("YYYY", isoDay.slice(0, 4)).replace("MM", isoDay.slice(5, 7)).replace("DD", isoDay.slice(8));
}

/** Moves the calendar date only, so the time of day and the offset stay as they were written. */
function addDays(date: unknown, days: unknown): string | undefined {
  if (date === undefined || date === null || date === "" || days === undefined) return undefined;
  if (typeof days !== "number" || !Number.isInteger(days) || Math.abs(days) > 365_000) {
    throw new InputError(`$addDays needs a whole number of days, not ${JSON.stringify(days)}`);
  }
  const text = typeof date === "string" ? date : "";
  for (const spelling of SPELLINGS) {
    const [written, time] = [text.slice(0, spelling.length), text.slice(spelling.length)];
    const day = readDate(written).dmy;
    if (!day || spell(day, spelling) !== written || !AFTER_THE_DAY.test(time)) continue;
    return spell(Temporal.PlainDate.from(day).add({ days }).toString(), spelling) + time;
  }
  throw new InputError(`$addDays needs a date such as 2027-02-17, not ${JSON.stringify(date)}`);
}

const calendarOf = cached((timeZone) => new Intl.DateTimeFormat("sv-SE", { timeZone, dateStyle: "short" }));

/** The variables that give expressions the calendar: `$today` and `$addDays`. */
export function dateVariables(now: number, timezone: string): Record<string, unknown> {
  return { today: calendarOf(timezone).format(now), addDays };
}
