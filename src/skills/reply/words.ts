import { mask } from "../../config/mask.ts";
import { isRecord, queryPath } from "../../expressions/index.ts";

const LONGEST = 300;
const MESSAGE_KEYS = ["message", "error_description", "detail", "errors", "error", "msg", "title"];

/** What a marker such as `response.error` finds. Sites say "no error" with null, false, 0 or something empty. */
export function matchesOf(data: unknown, path: string | undefined): unknown[] {
  if (path === undefined || data === undefined) return [];
  const isEmpty = (value: unknown): boolean => !value || (isRecord(value) && Object.keys(value).length === 0);
  return queryPath(data, path)
    .flat(Infinity)
    .filter((value) => !isEmpty(value));
}

/** A site's own words in an error, as one short line. */
export function wordsOf(error: unknown): string {
  const text = mask(messageIn(mask(error)))
    .replace(/\s+/g, " ")
    .trim();
  return text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
}

function messageIn(value: unknown): string {
  if (typeof value === "string") return /^\s*</.test(value) ? visibleText(value) : value;
  if (Array.isArray(value)) return [...new Set(value.map(messageIn))].filter(Boolean).join("; ");
  if (!isRecord(value)) return typeof value === "number" ? String(value) : "";
  const messages = messageIn(MESSAGE_KEYS.map((key) => value[key]));
  return (
    messages || messageIn(Object.entries(value).map(([key, part]) => messageIn(part) && `${key}: ${messageIn(part)}`))
  );
}

function visibleText(html: string): string {
  return html.slice(0, 50_000).replace(/<(script|style)\b.*?(<\/\1>|$)|<[^<>]*>/gis, " ");
}
