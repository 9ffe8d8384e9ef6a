import { z } from "zod";
import { InputError } from "../errors.ts";
import { evaluate, isRecord, selectPath, sourceOf } from "../expressions/index.ts";
import { fieldNames, listOf, recordLists } from "./records.ts";
import { shapeOf } from "./shape.ts";

export const queryInput = z.strictObject({
  pointer: z.string().describe("A ref_… name"),
  path: z.string().optional().describe("JSONPath, such as $.products"),
  filter: z.record(z.string(), z.unknown()).optional().describe("Field → exact value"),
  fields: z.array(z.string()).optional(),
  sort: z
    .union([z.string(), z.object({ field: z.string(), order: z.enum(["asc", "desc"]).optional() })])
    .optional()
    .describe("A field; -field descends"),
  offset: z.int().min(0).default(0),
  limit: z.int().min(1).optional().describe("Default 50"),
  expression: z
    .string()
    .optional()
    .describe("JSONata on what path and filter select, such as $sum(stock). $ref_… is another pointer"),
});

export type Query = z.output<typeof queryInput>;

/** Short enough to be shown, and not to become a pointer again. */
const TEXT_PAGE = 2400;

/** Applies `path`, `filter`, `sort`, `expression`, `fields` and the page, in that order. */
export async function runQuery(stored: unknown, query: Query, variables: Record<string, unknown>): Promise<unknown> {
  const { path, filter = {}, sort, expression, fields = [], offset, limit = 50 } = query;
  let value = path ? found(selectPath(stored, path), `The path ${path}`, stored) : stored;
  const conditions = Object.entries(filter);
  if (conditions.length > 0 || sort) value = sorted(filtered(recordsIn(value), conditions), sort);
  if (expression) {
    const source = sourceOf(expression) ?? expression;
    value = found(await evaluate(source, value, variables), "The expression", value);
  } else if (!path && !fields.some((field) => fieldOf(value, field) !== undefined)) {
    value = recordLists(value)[0]?.records ?? value;
  }
  if (typeof value === "string") return textPage(value, offset);
  if (!Array.isArray(value)) return isRecord(value) ? pick(value, fields) : value;
  for (const field of fields) checkField(value, field);
  const items = value.slice(offset, offset + limit).map((item) => pick(item, fields));
  const end = offset + items.length;
  return { total: value.length, offset, ...(end < value.length && { nextOffset: end }), items };
}

function found(value: unknown, what: string, input: unknown): unknown {
  if (value === undefined)
    throw new InputError(`${what} found nothing in a value of this shape: ${shapeOf(input, 600)}`);
  return value;
}

function textPage(text: string, offset: number): unknown {
  if (offset === 0 && text.length <= TEXT_PAGE) return text;
  let page = text.slice(offset, offset + TEXT_PAGE);
  while (JSON.stringify(page).length > TEXT_PAGE) page = page.slice(0, page.length * 0.9);
  const end = offset + page.length;
  return { characters: text.length, offset, ...(end < text.length && { nextOffset: end }), text: page };
}

function recordsIn(value: unknown): unknown[] {
  const [list] = recordLists(value);
  if (!list) throw new InputError(`filter and sort need a list. Give the path of one in: ${shapeOf(value, 600)}`);
  return list.records;
}

/** A field by its own name or a dotted one, which maps over the lists on its way. */
function fieldOf(value: unknown, field: string): unknown {
  if (Array.isArray(value)) return value.flatMap((item) => fieldOf(item, field) ?? []);
  if (!isRecord(value)) return undefined;
  if (Object.hasOwn(value, field)) return value[field];
  const [first = "", ...rest] = field.split(".");
  return Object.hasOwn(value, first) ? fieldOf(value[first], rest.join(".")) : undefined;
}

/** A misspelt field must not pass for "no such rows". */
function checkField(records: unknown[], field: string): void {
  if (records.length === 0 || records.some((record) => fieldOf(record, field) !== undefined)) return;
  throw new InputError(`No record has the field "${field}". They have: ${listOf(fieldNames(records))}`);
}

function filtered(records: unknown[], conditions: [string, unknown][]): unknown[] {
  for (const [field] of conditions) checkField(records, field);
  return records.filter((record) => conditions.every(([field, wanted]) => holds(fieldOf(record, field), wanted)));
}

/** Exact, but 5 is "5" (a table's cells are text), and a list holds each of its items. */
function holds(actual: unknown, wanted: unknown): boolean {
  if (Array.isArray(actual) && !Array.isArray(wanted)) return actual.some((item) => holds(item, wanted));
  if (actual === undefined) return wanted === null;
  if (typeof actual === "object" || typeof wanted === "object") return Bun.deepEquals(actual, wanted);
  return String(actual) === String(wanted);
}

const alphabet = new Intl.Collator("en", { numeric: true });

function sorted(records: unknown[], sort: Query["sort"]): unknown[] {
  if (!sort) return records;
  const field = typeof sort === "string" ? sort.replace(/^-|[ :](asc|desc)$/gi, "") : sort.field;
  const descends = typeof sort === "string" ? /^-|[ :]desc$/i.test(sort) : sort.order === "desc";
  checkField(records, field);
  return records
    .map((record) => ({ record, key: fieldOf(record, field) ?? "" }))
    .sort((a, b) => Number(a.key === "") - Number(b.key === "") || compare(a.key, b.key) * (descends ? -1 : 1))
    .map(({ record }) => record);
}

function compare(a: unknown, b: unknown): number {
  const difference = Number(a) - Number(b);
  return Number.isNaN(difference) ? alphabet.compare(String(a), String(b)) : difference;
}

function pick(record: unknown, fields: string[]): unknown {
  if (fields.length === 0) return record;
  return Object.fromEntries(fields.map((field) => [field, fieldOf(record, field)]));
}
