import { isRecord } from "../../expressions/index.ts";
import { plain } from "../../skills/names.ts";
import {
  type Fields,
  isRecordList,
  isScalar,
  lastName,
  nestedNames,
  type Path,
  placesIn,
  same,
  valueAt,
} from "../values.ts";
import { isDifference, type Match, matchByName, matchedValue, matchField } from "./matching.ts";

/** A field that the person changed, as a recipe spells it. */
export interface Change {
  field: string;
  name: string;
  before: unknown;
  after: unknown;
}

/** How to make one of a write's values from a fresh row, and what the person changed in it. */
interface Carried {
  expression: string;
  changes: Change[];
}

/** A field of a list's items: its place in the request, and in the row. */
interface ItemField {
  at: string[];
  match: Match;
}

const STAMP = /^(updated|modified|last(updated|modified))|^(version|revision|etag)$/;
const SELECTOR = /^.+id$|(code|type|key|kind|lang|language|locale|currency|location|warehouse)$/;

export function spelling(path: string[]): string {
  return path
    .map((name) => (/^(?!(and|or|in|true|false|null)$)[A-Za-z_]\w*$/.test(name) ? name : `\`${name}\``))
    .join(".");
}

/** Undefined where no row could give the value: it is not in the row, or the page converts it on the way. */
export function carry(at: Path, sent: unknown, row: Fields, after?: Fields): Carried | undefined {
  const match = matchField(at, sent, row, after);
  if (!match) return undefined;
  const field = expressionOf(match);
  const held = matchedValue(row, match);
  if (isRecordList(sent)) return isRecordList(held) ? carryList(field, sent, held, row) : undefined;

  const name = lastName(nestedNames(at));
  const became = after && matchedValue(after, match);
  const changes = [{ field, name, before: held, after: sent }];
  if (isDifference(sent, held, became)) return { expression: `${field} - $old.${field}`, changes };
  if (same(sent, held) || STAMP.test(plain(name)) || match.pluck || isRecordList(held)) {
    return { expression: field, changes: [] };
  }
  const isConverted = became !== undefined && !same(became, sent) && (typeof became === "number" || same(became, held));
  return isConverted ? undefined : { expression: field, changes };
}

function expressionOf({ path, pluck }: Match): string {
  return spelling(pluck ? [...path, pluck] : path);
}

/** Each item of the row's list is sent again, with the fields that the page sends. */
function carryList(list: string, sent: Fields[], held: Fields[], row: Fields): Carried | undefined {
  const fields = placesIn(sent[0]).flatMap(([at, value]) => {
    const match = !isRecord(value) && held[0] && matchByName(at, value, held[0]);
    return match ? [{ at, match }] : [];
  });
  if (fields.length === 0) return undefined;
  const changes = sent.flatMap((item) => {
    const entry = entryOf(item, fields, held, row);
    if (!entry) return [];
    return fields
      .flatMap(({ at }) =>
        isScalar(valueAt(item, at)) ? (carry(at, valueAt(item, at), entry.old)?.changes ?? []) : [],
      )
      .map((change) => ({ ...change, field: `${list}[${entry.test}].${change.field}` }));
  });
  return { expression: `${list}.${objectOf(fields)}`, changes };
}

/** An item's own id, and its row's, differ from row to row. Only a field such as its location picks it in all. */
function entryOf(
  item: Fields,
  fields: ItemField[],
  held: Fields[],
  row: Fields,
): { old: Fields; test: string } | undefined {
  const entries = fields.flatMap(({ at, match }) => {
    const value = valueAt(item, at);
    const [old, another] = held.filter((one) => same(matchedValue(one, match), value));
    if (!old || another || !SELECTOR.test(plain(...match.path)) || !/^[\w:/-]+$/.test(String(value))) return [];
    const literal = JSON.stringify(matchedValue(old, match)).replaceAll('"', "'");
    return [{ old, test: `${expressionOf(match)}=${literal}`, mayNameRow: same(value, row.id) }];
  });
  return entries.find(({ mayNameRow }) => !mayNameRow) ?? entries[0];
}

function objectOf(fields: ItemField[]): string {
  const parts = [...Map.groupBy(fields, ({ at }) => at[0])].map(([name, group]) => {
    const [leaf] = group.filter(({ at }) => at.length === 1);
    const inner = group.map(({ at, match }) => ({ at: at.slice(1), match }));
    return `'${name}': ${leaf ? expressionOf(leaf.match) : objectOf(inner)}`;
  });
  return `{${parts.join(", ")}}`;
}
