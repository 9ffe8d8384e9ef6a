import { isRecord } from "../../expressions/index.ts";
import { plain, variableName } from "../../skills/names.ts";
import {
  type Fields,
  isRecordList,
  isScalar,
  itemsIn,
  lastName,
  nestedNames,
  type Path,
  placesIn,
  same,
  valueAt,
} from "../values.ts";
import { isDifference, type Match, matchByName, matchedValue, matchField } from "./matching.ts";

/** A field of the row that a write sends. */
export interface Carry {
  /** The value's place in the row. */
  field: string;
  /** What to call it, the plainest first. */
  names: string[];
  /** For a list of records of which only one value each is sent: that value's name. */
  item?: string;
  sent: unknown;
  changed: boolean;
}

/** How to make one of a write's values from a fresh row, and the fields that it holds. */
export interface Carried {
  expression: string;
  fields: Carry[];
}

/** A field of a list's items: its place in the request, and in the row. */
interface ItemField {
  at: string[];
  match: Match;
}

const STAMP = /^(created|updated|modified|last(updated|modified))|^(lock)?(version|revision|etag)$/;
/** A page may show dollars where its request takes cents, or the other way round. */
const FACTORS = [100, 0.01];
const SELECTOR = /^.+id$|(code|type|key|kind|lang|language|locale|currency|location|warehouse)$/;

/** Whether a field is a time stamp or a version, which the site keeps itself. It is sent back as it was read. */
export function isStamp(name: string): boolean {
  return STAMP.test(plain(name));
}

/** Whether a value is the word that a page sends for null, as a form has none. */
export function isNullSpelling(sent: unknown): sent is string {
  return typeof sent === "string" && /^(\w*_)?null_*$/i.test(sent);
}

/** A place in a row, as an expression. */
export function placeExpression(path: string[]): string {
  return path
    .map((name) => (/^(?!(and|or|in|true|false|null)$)[A-Za-z_]\w*$/.test(name) ? name : `\`${name}\``))
    .join(".");
}

/** Works out how a row gives a sent value. Undefined where it is not in the row, or the page converts it on the way. */
export function carry(at: Path, sent: unknown, row: Fields, after?: Fields): Carried | undefined {
  const match = matchField(at, sent, row, after);
  if (!match) return undefined;
  const field = expressionOf(match);
  const held = matchedValue(row, match);
  if (isRecordList(sent)) return isRecordList(held) ? carryList(field, sent, held, row) : undefined;

  const name = lastName(nestedNames(at));
  const became = after && matchedValue(after, match);
  const own = {
    field: placeExpression(match.path),
    names: [name, variableName(...match.path)],
    item: match.pluck,
    sent,
  };
  const sends = (expression: string, changed: boolean, value = sent): Carried => ({
    expression,
    fields: [{ ...own, sent: value, changed }],
  });
  if (isDifference(sent, held, became)) {
    const counted = { ...own, names: [lastName(match.path)], sent: became, changed: true };
    return { expression: `${field} - $old.${field}`, fields: [counted] };
  }
  if (isStamp(name) || (isRecordList(held) && !match.pluck)) return { expression: field, fields: [] };
  if (match.pluck) return sends(`[${field}]`, !same(sent, held));
  if (same(sent, held) || (held === null && isNullSpelling(sent))) return sends(field, false, held);
  const now = became ?? held;
  const factor =
    typeof now === "number" && now !== 0 ? FACTORS.find((one) => Math.abs(now * one - Number(sent)) < 1e-6) : undefined;
  if (factor)
    return sends(factor > 1 ? `$round(${field} * ${factor})` : `${field} / ${1 / factor}`, !same(now, held), now);
  // A page may tidy a list that it sends, as with a comma at its end.
  const tidy = (value: unknown): string => String(itemsIn(value).filter((item) => item !== "0"));
  if (String(sent).includes(",") && tidy(sent) === tidy(held)) return sends(field, false, held);
  const isConverted = became !== undefined && !same(became, sent) && (typeof became === "number" || same(became, held));
  return isConverted ? undefined : sends(field, true);
}

function expressionOf({ path, pluck }: Match): string {
  return placeExpression(pluck ? [...path, pluck] : path);
}

/** Each item of the row's list is sent again, with the fields that the page sends. */
function carryList(list: string, sent: Fields[], held: Fields[], row: Fields): Carried | undefined {
  const fields = placesIn(sent[0]).flatMap(([at, value]) => {
    const match = !isRecord(value) && held[0] && matchByName(at, value, held[0]);
    return match ? [{ at, match }] : [];
  });
  if (fields.length === 0) return undefined;
  const inItems = sent.flatMap((item) => {
    const entry = entryOf(item, fields, held, row);
    if (!entry) return [];
    return fields
      .filter(({ at }) => isScalar(valueAt(item, at)) && !SELECTOR.test(plain(...at)) && at.join() !== "id")
      .flatMap(({ at }) => carry(at, valueAt(item, at), entry.old)?.fields ?? [])
      .map(({ field, names: [name = ""], ...rest }) => ({
        ...rest,
        field: `${list}[${entry.test}].${field}`,
        names: [name, variableName(name, entry.selector)],
      }));
  });
  return { expression: `[${list}.${objectOf(fields)}]`, fields: inItems };
}

/** Finds a test that picks this item in every row's list, such as its location. Its own id differs from row to row. */
function entryOf(
  item: Fields,
  fields: ItemField[],
  held: Fields[],
  row: Fields,
): { old: Fields; test: string; selector: string } | undefined {
  const entries = fields.flatMap(({ at, match }) => {
    const value = valueAt(item, at);
    const [old, another] = held.filter((one) => same(matchedValue(one, match), value));
    if (!old || another || !SELECTOR.test(plain(...match.path)) || !/^[\w:/-]+$/.test(String(value))) return [];
    const literal = JSON.stringify(matchedValue(old, match)).replaceAll('"', "'");
    return [
      { old, test: `${expressionOf(match)}=${literal}`, selector: String(value), mayNameRow: same(value, row.id) },
    ];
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
