import { InputError } from "../errors.ts";
import { isExpression, isTrue, render } from "../expressions/index.ts";
import { round } from "../expressions/rounding.ts";
import { type Field, fieldsOf, rowOf } from "./fields.ts";
import type { Call, Resource } from "./schema.ts";

type Row = Record<string, unknown>;

/** `groupBy` and `sums` hold expressions on a row, by the name that each has in the answer. */
export interface Query {
  where?: string;
  groupBy?: string;
  sums: Record<string, string>;
  /** The fields that the query reads or shows. */
  used: string[];
}

/** Gives the records of all the pages of a call. */
export type ReadAll = (call: Call, args: Row) => Promise<unknown[]>;

/** Enough for any money, and few enough to hide the error of binary fractions. */
const SUM_DIGITS = 6;

/** A record as the site holds it, and as a `row` of fields in a person's units. */
export interface Selected {
  key: string;
  record: unknown;
  row: Row;
}

/** The listed records for which `where` holds. They are read one by one if the list lacks a field that is `used`. */
export async function selectRecords(
  resource: Resource,
  listed: unknown[],
  { where, used }: Pick<Query, "where" | "used">,
  readAll: ReadAll,
  variables: Row,
): Promise<Selected[]> {
  const fields = fieldsOf(resource);
  const unlisted = fields.some((one) => used.includes(one.name) && listed.every((r) => one.held(r) === undefined));
  const selected: Selected[] = [];
  for (const record of unlisted ? await readInFull(resource, listed, readAll) : listed) {
    const key = String(await render(resource.key, record, {}));
    const row = rowOf(fields, record);
    if (!where || isTrue(await render(where, row, { ...variables, key }))) selected.push({ key, record, row });
  }
  return selected;
}

/** The selected rows; or, where the query groups or sums, a line for each group. */
export async function answerQuery(
  resource: Resource,
  selected: Selected[],
  query: Query,
  variables: Row,
): Promise<Row[]> {
  const fields = fieldsOf(resource);
  const groups = new Map<string, Row>();
  const rows: Row[] = [];
  const currencies = new Set<string | undefined>();
  const summed = fields.filter(({ name, definition }) => definition.type === "money" && query.used.includes(name));
  for (const { key, record, row } of selected) {
    const valueFor = (expression: unknown): Promise<unknown> => render(expression, row, { ...variables, key });
    rows.push({ key, ...row });
    if (!query.groupBy && Object.keys(query.sums).length === 0) continue;
    for (const field of summed) currencies.add(await field.currency(record));
    // A row counts once under each item of a set.
    const items = [query.groupBy ? await valueFor(query.groupBy) : undefined].flat();
    for (const group of items.length > 0 ? items : [null]) {
      const line = groups.get(JSON.stringify(group ?? null)) ?? emptyLine(query, group);
      groups.set(JSON.stringify(group ?? null), line);
      line.count = Number(line.count) + 1;
      for (const [name, expression] of Object.entries(query.sums)) {
        line[name] = round(Number(line[name]) + amountOf(name, await valueFor(expression)), SUM_DIGITS);
      }
    }
  }
  if (query.groupBy || Object.keys(query.sums).length > 0) checkOneCurrency(currencies, summed, query);
  if (query.groupBy) return [...groups.values()];
  return Object.keys(query.sums).length > 0 ? [groups.get("null") ?? emptyLine(query)] : rows;
}

/** A field's name as an expression. An expression stays as it is. */
export function asExpression(fieldOrExpression: string): string {
  return isExpression(fieldOrExpression) ? fieldOrExpression : `{% \`${fieldOrExpression.replaceAll("`", "")}\` %}`;
}

function emptyLine({ groupBy, sums }: Query, group: unknown = null): Row {
  return { ...(groupBy && { group }), count: 0, ...Object.fromEntries(Object.keys(sums).map((name) => [name, 0])) };
}

function amountOf(name: string, value: unknown): number {
  if (typeof value === "number" || value === undefined || value === null) return value ?? 0;
  throw new InputError(`sum: ${name} is not a number in every record, so it cannot be added up.`);
}

function checkOneCurrency(currencies: Set<string | undefined>, money: Field[], { sums }: Query): void {
  currencies.delete(undefined);
  const added = money.find(({ name }) => Object.values(sums).some((expression) => expression.includes(name)));
  if (!added || currencies.size < 2) return;
  throw new InputError(`sum: ${added.name} is in ${[...currencies].join(" and ")}. Choose records in one currency.`);
}

/** Reads each record by itself, for the fields that the list leaves out. One that is gone by now is dropped. */
async function readInFull({ read, key }: Resource, listed: unknown[], readAll: ReadAll): Promise<unknown[]> {
  if (!read) return listed;
  const { batch } = read;
  const size = batch && !batch.by ? batch.size : 1;
  const records: unknown[] = [];
  for (let start = 0; start < listed.length; start += size) {
    const group = listed.slice(start, start + size);
    const args = Object(await render(read.args, group[0], {}));
    if (batch) args[batch.param] = await Promise.all(group.map((record) => render(batch.item, record, {})));
    const keyed = async (record: unknown): Promise<[string, unknown]> => [
      String(await render(key, record, {})),
      record,
    ];
    const fresh = await readAll(read, args);
    const byKey = new Map(await Promise.all(fresh.map(keyed)));
    for (const [wanted, record] of await Promise.all(group.map(keyed))) {
      const full = byKey.get(wanted) ?? (!batch && fresh.length === 1 ? fresh[0] : undefined);
      if (full !== undefined) records.push({ ...Object(record), ...Object(full) });
    }
  }
  return records;
}
