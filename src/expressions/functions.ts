import type { Expression } from "jsonata";
import { MAX_SIZE, tooLarge } from "./limits.ts";
import { formatNumber, round } from "./rounding.ts";
import { isRecord } from "./values.ts";

const JSONATA_FUNCTIONS = `abs append assert average base64decode base64encode boolean ceil clone contains count
  decodeUrl decodeUrlComponent distinct each encodeUrl encodeUrlComponent error eval exists filter floor formatBase
  formatInteger formatNumber fromMillis join keys length lookup lowercase map match max merge millis min not now number
  pad parseInteger power random reduce replace reverse round shuffle sift single sort split spread sqrt string substring
  substringAfter substringBefore sum toMillis trim type uppercase zip`.split(/\s+/);

const RESERVED = new Set([...JSONATA_FUNCTIONS, "today", "addDays", "old", "line", "idempotencyKey"]);

/** Whether a variable of this name would hide a function, or a variable that Pincer provides. */
export function isReservedName(name: string): boolean {
  return RESERVED.has(name);
}

function pad(text: string | undefined, width: number, filler = " "): string | undefined {
  if (text === undefined) return undefined;
  const fill = [...(filler || " ")];
  const missing = Math.max(0, Math.trunc(Math.abs(width)) - [...text].length);
  if (missing > MAX_SIZE) throw tooLarge();
  const padding = fill.join("").repeat(missing / fill.length) + fill.slice(0, missing % fill.length).join("");
  return width > 0 ? text + padding : padding + text;
}

function join(texts: string[] | undefined, separator = ""): string | undefined {
  if (texts && texts.reduce((size, text) => size + text.length + separator.length, 0) > MAX_SIZE) throw tooLarge();
  return texts?.join(separator);
}

function distinct(items: unknown): unknown {
  if (!Array.isArray(items) || items.length < 2) return items;
  const unique = Array.from(Map.groupBy(items, (item) => JSON.stringify(item, sortKeys)).values(), ([first]) => first);
  return "sequence" in items ? Object.assign(unique, { sequence: true }) : unique;
}

function sortKeys(_key: string, value: unknown): unknown {
  return isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;
}

export function replaceFunctions(expression: Expression): void {
  expression.registerFunction("round", round, "<n-n?:n>");
  expression.registerFunction("formatNumber", formatNumber, "<n-so?:s>");
  // Limits are checked between the steps of an expression, and JSONata's own versions of these can pass them in one.
  expression.registerFunction("pad", pad, "<s-ns?:s>");
  expression.registerFunction("join", join, "<a<s>s?:s>");
  expression.registerFunction("distinct", distinct, "<x:x>");
}
