import { isRecord } from "../../expressions/index.ts";
import { isFieldName, plain, singular } from "../../skills/names.ts";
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

/** The field of a row that a request's value stands for. With `pluck`, it is that field of each item of a list. */
export interface Match {
  path: string[];
  pluck?: string;
}

export function matchedValue(row: Fields, { path, pluck }: Match): unknown {
  const value = valueAt(row, path);
  return pluck && Array.isArray(value) ? value.map((item) => valueAt(item, [pluck])) : value;
}

/** By name if possible; else, where the request calls a field something else, by what the row held before or after. */
export function matchField(at: Path, value: unknown, row: Fields, after?: Fields): Match | undefined {
  return matchByName(at, value, row) ?? matchByValue(value, row, after);
}

export function matchByName(at: Path, value: unknown, row: Fields): Match | undefined {
  const places = placesIn(row, 3).slice(1);
  const fitting = places.filter(([, held]) => held === null || kindOf(held) === kindOf(value));
  const names = nestedNames(at);
  const name = plain(...names.slice(-1));
  // `input.taxCategoryId` is `taxCategory.id`, and `title` may be `title.raw`.
  for (const start of names.keys()) {
    const wanted = plain(...names.slice(start));
    const [path] =
      fitting.find(([path]) => ["", "raw", "value", "id"].some((end) => plain(...path) === wanted + end)) ?? [];
    if (path) return { path, pluck: pluckOf(value, valueAt(row, path)) };
  }
  // `tagIds` is the ids of `tags`.
  const [list] = places.find(([path, held]) => Array.isArray(held) && `${singular(plain(...path))}ids` === name) ?? [];
  if (list) return { path: list, pluck: "id" };
  // `startsAt` is `sale.startsAt`, unless `sale` is another record.
  const nested = fitting.filter(([path]) => plain(lastName(path)) === name && isOwn(path, row));
  return nested.length === 1 && nested[0] ? { path: nested[0][0] } : undefined;
}

function kindOf(value: unknown): "list" | "object" | "scalar" {
  if (Array.isArray(value)) return "list";
  return isRecord(value) ? "object" : "scalar";
}

/** A list of plain values, sent for a list of records, holds one field of each. */
function pluckOf(sent: unknown, held: unknown): string | undefined {
  if (!Array.isArray(sent) || !sent.every(isScalar) || !isRecordList(held)) return undefined;
  const names = Object.keys(held[0] ?? {}).filter(isFieldName);
  return names.find((name) => held.some((item) => sent.some((one) => same(one, item[name])))) ?? "id";
}

function isOwn(path: string[], row: Fields): boolean {
  return path.every((_, depth) => depth === 0 || valueAt(row, [...path.slice(0, depth), "id"]) === undefined);
}

/** The request said by how much a number moves, and not where to. From 0, the two cannot be told apart. */
export function isDifference(sent: unknown, before: unknown, after: unknown): boolean {
  if (typeof before !== "number" || typeof after !== "number" || before === after || !isScalar(sent)) return false;
  return !same(sent, after) && Math.abs(before + Number(sent) - after) < 1e-9;
}

function matchByValue(value: unknown, row: Fields, after?: Fields): Match | undefined {
  if (!isScalar(value) || value === null || value === "") return undefined;
  const fields = placesIn(row, 3).filter(([path, held]) => isScalar(held) && isOwn(path, row));
  const moved = fields.filter(([path, held]) => {
    const became = valueAt(after, path);
    return isDifference(value, held, became) || (!same(held, value) && same(became, value));
  });
  // A short value, such as 1 or true, could equal any field by chance.
  const stayed = String(value).length > 4 && value !== false ? fields.filter(([, held]) => same(held, value)) : [];
  const [only, another] = moved.length > 0 ? moved : stayed;
  return only && !another ? { path: only[0] } : undefined;
}
