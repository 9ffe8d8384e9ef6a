import { isRecord, jsonPath } from "../../expressions/index.ts";
import { type Fields, isRecordList, isScalar, placesIn, same } from "../values.ts";

/** Where a reply keeps its rows. */
export interface Records {
  path: string;
  /** The place of the list, or of the one record. */
  at: string[];
  rows: Fields[];
  many: boolean;
}

const KEY_NAMES = [/^(id|_id|uuid|guid|pk)$/i, /^(sku|slug|handle)$/i, /^(?!request|trace|correlation).+(Id|ID|_id)$/];
/** Names that may hold a row's key, but that a reply's envelope uses too. */
const LOOSE_KEY_NAME = /^(key|code|number|ref)$/i;
const ASIDE = /^_?(errors?|userErrors|warnings|meta|links|included|extensions|facets|aggregations)$/;

/** The fields that could tell a row from the others, the likeliest first. */
export function keyNames(row: Fields, patterns = [...KEY_NAMES, LOOSE_KEY_NAME]): string[] {
  const names = Object.keys(row).filter((name) => isScalar(row[name]) && row[name] !== null);
  return patterns.flatMap((pattern) => names.filter((name) => pattern.test(name)));
}

/** The shallowest thing in a reply that is a record or a list of them. */
export function findRecords(reply: unknown): Records | undefined {
  const found = placesIn(reply, 5)
    .filter(([at]) => !at.some((name) => ASIDE.test(name)))
    .flatMap(([at, value]) => recordsAt(at, value) ?? []);
  const filled = found.filter(({ rows }) => rows.length > 0);
  const depth = filled[0]?.at.length;
  const [largest] = filled.filter(({ at }) => at.length === depth).sort((a, b) => b.rows.length - a.rows.length);
  return largest ?? found[0];
}

function recordsAt(at: string[], value: unknown): Records | undefined {
  const path = jsonPath(at);
  if (isRecord(value))
    return keyNames(value, KEY_NAMES).length > 0 ? unwrapped({ path, at, rows: [value], many: false }) : undefined;
  if (!isRecordList(value))
    return Array.isArray(value) && value.length === 0 ? { path, at, rows: [], many: true } : undefined;
  const nodes = value.map(({ node }) => node);
  return isRecordList(nodes)
    ? { path: `${path}[*].node`, at, rows: nodes, many: true }
    : unwrapped({ path, at, rows: value, many: true });
}

/** In `{ id, params: { id, … }, actions: […] }`, the record is the inner object that has the same key. */
function unwrapped(records: Records): Records {
  const { path, rows, many } = records;
  const [first = {}] = rows;
  const [key = ""] = keyNames(first);
  const size = (row: Fields): number => Object.values(row).filter(isScalar).length;
  const name = Object.keys(first).find((one) =>
    rows.every((row) => isRecord(row[one]) && same(row[one][key], row[key]) && size(row[one]) > size(row)),
  );
  const inner = name === undefined ? [] : rows.map((row) => row[name]);
  if (name === undefined || !isRecordList(inner)) return records;
  return { ...records, path: `${path}${many ? "[*]" : ""}${jsonPath([name]).slice(1)}`, rows: inner };
}
