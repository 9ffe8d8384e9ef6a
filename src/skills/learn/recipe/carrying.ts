import { isRecord } from "../../../expressions/index.ts";
import { plain } from "../names.ts";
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
import { type Match, matchByName, matchedValue, matchField } from "./matching.ts";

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

const STAMP = /^(updated|modified|last(updated|modified))|^(version|revision|etag)$/;
const SELECTOR = /^.+id$|(code|type|key|kind|lang|language|locale|currency|location|warehouse)$/;

export function spelling(path: string[]): string {
  return path
    .map((name) => (/^(?!(and|or|in|true|false|null)$)[A-Za-z_]\w*$/.test(name) ? name : `\`${name}\``))
    .join(".");
}

export function carry(at: Path, sent: unknown, row: Fields, after?: Fields): Carried | undefined {
  const match = matchField(at, sent, row, after);
  if (!match) return undefined;
  const held = matchedValue(row, match);
  if (isRecordList(sent))
    return Array.isArray(held) ? carryList(spelling(match.path), sent, held.filter(isRecord)) : undefined;
  const name = lastName(nestedNames(at));
  const changed = !same(sent, held) && !STAMP.test(plain(name)) && !match.pluck && !isRecordList(held);
  return {
    expression: expressionOf(match),
    changes: changed ? [{ field: spelling(match.path), name, before: held, after: sent }] : [],
  };
}

function expressionOf({ path, pluck }: Match): string {
  return spelling(pluck ? [...path, pluck] : path);
}

/** Each item of the row's list is sent again, with the fields that the page sends. */
function carryList(list: string, sent: Fields[], held: Fields[]): Carried | undefined {
  const fields = placesIn(sent[0]).flatMap(([at, value]) => {
    const match = !isRecord(value) && held[0] && matchByName(at, value, held[0]);
    return match ? [{ at, match }] : [];
  });
  if (fields.length === 0) return undefined;
  const changes = sent.flatMap((item) => {
    // An item's own id differs from row to row, so only a field such as its location can pick it in all of them.
    const selector = fields.find(
      ({ at, match }) =>
        SELECTOR.test(plain(...match.path)) &&
        /^[\w:/-]+$/.test(String(valueAt(item, at))) &&
        held.filter((one) => same(matchedValue(one, match), valueAt(item, at))).length === 1,
    );
    const old = selector && held.find((one) => same(matchedValue(one, selector.match), valueAt(item, selector.at)));
    if (!selector || !old) return [];
    const picked = JSON.stringify(matchedValue(old, selector.match)).replaceAll('"', "'");
    const entry = `${list}[${expressionOf(selector.match)}=${picked}]`;
    return fields
      .flatMap(({ at }) => (isScalar(valueAt(item, at)) ? (carry(at, valueAt(item, at), old)?.changes ?? []) : []))
      .map((change) => ({ ...change, field: `${entry}.${change.field}` }));
  });
  return { expression: `${list}.${objectOf(fields)}`, changes };
}

function objectOf(fields: { at: string[]; match: Match }[]): string {
  const parts = [...Map.groupBy(fields, ({ at }) => at[0])].map(([name, group]) => {
    const [leaf] = group.filter(({ at }) => at.length === 1);
    const inner = group.map(({ at, match }) => ({ at: at.slice(1), match }));
    return `'${name}': ${leaf ? expressionOf(leaf.match) : objectOf(inner)}`;
  });
  return `{${parts.join(", ")}}`;
}
