// `date-fns` is not used: it loses the offset that a time was written with, and trying its formats takes milliseconds a cell.
import { DAY } from "./clock.ts";

export type DateOrder = "dmy" | "mdy";

const LANGUAGES = ["en", "de", "fr", "es", "it", "nl", "pt"];
const TIME =
  /(?:T|,? (?:at )?)(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))? ?(?<half>[ap]m)? ?(?<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})(?:(\d\d)(\d\d)|[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[日.]?)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_ZERO_OF_EXCEL = Date.UTC(1899, 11, 30);

/**
 * Reads a date as people and spreadsheets write it, and gives it in ISO 8601, both day first and month first.
 * Only a date such as `03/04/2027` has two readings.
 */
export function readDate(text: string): Record<DateOrder, string | undefined> {
  const plain = text.normalize("NFKC");
  const clock = TIME.exec(plain);
  const time = clock?.groups ? timeOf(clock.groups) : "";
  const read = (order: DateOrder): string | undefined => {
    const day = dayOf(plain.slice(0, clock?.index).trim(), order);
    return day && time !== undefined ? day + time : undefined;
  };
  return { dmy: read("dmy"), mdy: read("mdy") };
}

function dayOf(text: string, order: DateOrder): string | undefined {
  const [, year, ...rest] = YEAR_FIRST.exec(text)?.filter(Boolean) ?? [];
  if (year) return isoDate(Number(year), Number(rest[0]), Number(rest[1]));
  const [, first, , second, last] = YEAR_LAST.exec(text) ?? [];
  if (last) {
    const [day, month] = order === "dmy" ? [first, second] : [second, first];
    return isoDate(fullYear(last), Number(month), Number(day));
  }
  // A date that lost its format in Excel is a count of days: these are the years 1982 to 2064.
  if (/^[3-5]\d{4}$/.test(text)) return new Date(DAY_ZERO_OF_EXCEL + Number(text) * DAY).toISOString().slice(0, 10);
  return dayWithMonthName(text);
}

/** Reads `17 Feb 2027`, `17-Feb-27`, `Wednesday, February 17th, 2027`, `17. März 2027`. */
function dayWithMonthName(text: string): string | undefined {
  const numbers = text.match(/\d+/g) ?? [];
  const months = (text.toLowerCase().match(/\p{L}{3,}/gu) ?? []).flatMap((word) => monthOf(word) ?? []);
  if (numbers.length !== 2 || months.length !== 1) return undefined;
  const [day, year = ""] = numbers[0]?.length === 4 ? numbers.toReversed() : numbers;
  return isoDate(fullYear(year), Number(months[0]), Number(day));
}

let monthNames: string[][] | undefined;

function monthOf(word: string): number | undefined {
  monthNames ??= Array.from({ length: 12 }, (_, month) =>
    LANGUAGES.map((language) => new Date(2000, month, 15).toLocaleString(language, { month: "long" }).toLowerCase()),
  );
  const [month, another] = monthNames.flatMap((names, at) =>
    names.some((name) => name.startsWith(word)) ? at + 1 : [],
  );
  return another ? undefined : month;
}

function fullYear(digits: string): number {
  const year = Number(digits);
  return digits.length === 2 ? year + (year < 70 ? 2000 : 1900) : year;
}

/** Spells a time as `T09:30:00`, with its offset if it has one. Midnight in no zone is how many programs write a bare date. */
function timeOf({ hour, minute, second = "00", half, zone = "" }: Record<string, string>): string | undefined {
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  if (Number(hour) > (half ? 12 : 23) || Number(minute) > 59 || Number(second) >= 60) return undefined;
  if (!zone && hours + Number(minute) + Number(second) === 0) return "";
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.slice(3).replace(":", "") || "00"}` : zone && "Z";
  return `T${String(hours).padStart(2, "0")}:${minute}:${second}${offset}`;
}

const ISO_TIME =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ]((?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

/**
 * Splits a site's ISO 8601 date, with or without a time. Undefined for any other text, or a day that does not exist.
 * It is stricter than `Temporal`, which would take the SKU 20270217 for a date.
 */
export function parseIsoTime(text: string): { date: string; time?: string; zone?: string } | undefined {
  const [, year, month, day, time, zone] = ISO_TIME.exec(text) ?? [];
  const date = isoDate(Number(year), Number(month), Number(day));
  return date ? { date, time, zone } : undefined;
}

/** Spells a day as `2027-02-17`. Undefined where the calendar has no such day. */
function isoDate(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists && year <= 9999 ? date.toISOString().slice(0, 10) : undefined;
}

/** The moment that an ISO 8601 time stands for: in `timezone`, unless it has its own offset or zone. Throws for other text. */
export function momentOf(text: string, timezone: string): number {
  if (text.endsWith("]")) return Temporal.ZonedDateTime.from(text).epochMilliseconds;
  if (/[T ]\d.*(Z|[+-]\d\d(:?\d\d)?)$/i.test(text)) return Temporal.Instant.from(text).epochMilliseconds;
  return Temporal.PlainDateTime.from(text).toZonedDateTime(timezone).epochMilliseconds;
}
