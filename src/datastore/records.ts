import { isRecord } from "../expressions/index.ts";

export interface RecordList {
  /** The JSONPath of the list. */
  path: string;
  records: unknown[];
}

const DEEPEST = 5;

export function isPlainName(name: string): boolean {
  return /^[A-Za-z_]\w*$/.test(name);
}

/** The lists of objects in a reply, longest first. Lists inside a list's items belong to those items. */
export function recordLists(value: unknown, path = "$", depth = 0): RecordList[] {
  if (Array.isArray(value)) return depth === 0 || value.every(isRecord) ? [{ path, records: value }] : [];
  if (!isRecord(value) || depth === DEEPEST) return [];
  return Object.entries(value)
    .flatMap(([key, part]) => recordLists(part, path + step(key), depth + 1))
    .sort((a, b) => b.records.length - a.records.length);
}

function step(key: string): string {
  return isPlainName(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

export function fieldNames(records: unknown[]): string[] {
  const names = new Set<string>();
  for (const record of records) if (isRecord(record)) for (const name of Object.keys(record)) names.add(name);
  return [...names];
}

export function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;
}

/** Names for a message, which must stay short however many there are. */
export function listOf(names: string[]): string {
  return shorten(names.map((name) => JSON.stringify(name)).join(", "), 700);
}
