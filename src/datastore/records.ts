import { isRecord, jsonPath } from "../expressions/index.ts";

export interface RecordList {
  /** The JSONPath of the list. */
  path: string;
  records: unknown[];
}

const DEEPEST = 5;

/** The lists of objects in a reply, longest first. Lists inside a list's items belong to those items. */
export function recordLists(value: unknown, at: string[] = []): RecordList[] {
  if (Array.isArray(value))
    return at.length === 0 || value.every(isRecord) ? [{ path: jsonPath(at), records: value }] : [];
  if (!isRecord(value) || at.length === DEEPEST) return [];
  return Object.entries(value)
    .flatMap(([key, part]) => recordLists(part, [...at, key]))
    .sort((a, b) => b.records.length - a.records.length);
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
