import { mask } from "../../config/mask.ts";
import { parseIsoTime } from "../../dates.ts";
import { isRecord } from "../../expressions/index.ts";
import { message, type Text } from "../../messages/index.ts";

// Text with leading zeros is a code, such as a SKU, and not a number.
const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const LONGEST_SHOWN = 60;

/** Equal as a site means it: `"19.90"` is 19.9, dates compare as times, lists in any order, and all blanks alike. */
export function sameValue(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (isBlank(a) || isBlank(b)) return isBlank(a) && isBlank(b);
  // JSONata gives a list of one as that one, and an array parameter makes it a list again.
  if (Array.isArray(a) || Array.isArray(b)) return sameItems([a].flat(), [b].flat());
  if (isRecord(a) || isRecord(b)) {
    return isRecord(a) && isRecord(b) && Object.keys({ ...a, ...b }).every((key) => sameValue(a[key], b[key]));
  }
  return plainText(a) === plainText(b) || sameTime(String(a), String(b));
}

/** Stricter than `sameValue`: a list's order counts, and so does how a text spells a number. */
export function identical(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a === "string" && typeof b === "string") return normalText(a) === normalText(b) || sameTime(a, b);
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((one, at) => identical(one, b[at]));
  if (isRecord(a) && isRecord(b)) return Object.keys({ ...a, ...b }).every((key) => identical(a[key], b[key]));
  return sameValue(a, b);
}

/** Whether a person would see a change: not in `"19.90"` becoming 19.9, or in one kind of blank becoming another. */
export function looksDifferent(before: unknown, after: unknown): boolean {
  if (isBlank(before) && isBlank(after)) return false;
  const sameNumber = typeof before !== typeof after && numberOf(before) !== undefined;
  return !(Bun.deepEquals(before, after) || (sameNumber && numberOf(before) === numberOf(after)));
}

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || value === "" || (Array.isArray(value) && value.length === 0);
}

function sameItems(a: unknown[], b: unknown[]): boolean {
  const left = [...b];
  const takeOut = (item: unknown): boolean => {
    const index = left.findIndex((other) => sameValue(item, other));
    return index >= 0 && left.splice(index, 1).length > 0;
  };
  return a.length === b.length && a.every(takeOut);
}

function plainText(value: unknown): string {
  const text = typeof value === "number" ? String(rounded(value)) : normalText(String(value));
  return DECIMAL.test(text) && text.includes(".") ? text.replace(/\.?0+$/, "") : text;
}

/** Forms turn line ends into CRLF, and sites differ in how they compose accents. */
function normalText(text: string): string {
  return text.replace(/\r\n?/g, "\n").normalize();
}

function sameTime(a: string, b: string): boolean {
  const [first, second] = [timeOf(a), timeOf(b)];
  if (!first || !second) return false;
  if (first.instant === second.instant) return true;
  // A time with no zone may have been read in the site's own.
  return !(first.zoned && second.zoned) && first.wallClock === second.wallClock;
}

function timeOf(text: string): { wallClock: number; instant: number; zoned: boolean } | undefined {
  const { date, time = "00:00", zone } = parseIsoTime(text) ?? {};
  if (!date) return undefined;
  const parse = (offset = "Z"): number => Date.parse(`${date}T${time}${offset}`);
  return { wallClock: parse(), instant: parse(zone), zoned: zone !== undefined };
}

export function numberOf(value: unknown): number | undefined {
  if (typeof value === "number") return value;
  return typeof value === "string" && DECIMAL.test(value) ? Number(value) : undefined;
}

function rounded(value: number): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(15));
}

export function decimalsOf(value: unknown): number {
  const [digits = "", exponent = 0] = String(value).split("e");
  return Math.min(20, Math.max(0, (digits.split(".")[1]?.length ?? 0) - Number(exponent)));
}

/** A decimal sum, spelt like `value`: `"19.90"` plus 1 is `"20.90"`. Undefined where `value` is no number. */
export function plus(value: unknown, difference: number): number | string | undefined {
  const number = numberOf(value);
  if (number === undefined) return undefined;
  const decimals = Math.max(decimalsOf(value), decimalsOf(difference));
  const sum = rounded(Number((number + difference).toFixed(decimals))) + 0;
  return typeof value === "string" ? sum.toFixed(decimals) : sum;
}

/** How far a number moves. A blank counts as 0 beside a number. */
export function distance(from: unknown, to: unknown): number | undefined {
  const [start, end] = [from, to].map((value) => (isBlank(value) ? 0 : numberOf(value)));
  return start === undefined || end === undefined ? undefined : Math.abs(Number(plus(end, -start)));
}

/** A value in a sentence. */
export function shown(value: unknown): string {
  if (isBlank(value)) return "empty";
  const text = typeof value === "string" ? mask(value) : JSON.stringify(mask(value));
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).toWellFormed()}…` : text;
}

/** A value in a message, in which "empty" is a word of the person's language. */
export function described(value: unknown): Text {
  return isBlank(value) ? message("row.empty") : shown(value);
}
