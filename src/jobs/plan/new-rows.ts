import { recordsOfSheet, type Sheet, typeTable } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import { isRecord, sourceOf } from "../../expressions/index.ts";
import { message } from "../../messages/index.ts";
import { nearest } from "../../nearest.ts";
import { writableInNew } from "../../resources/index.ts";
import type { Values } from "../job.ts";
import type { PlannedRow } from "../journal/rows.ts";
import type { Reader } from "../read/reader.ts";
import type { ReadOptions } from "../read/sighting.ts";
import type { Change } from "../recipe/change.ts";
import { isBlank, shown } from "../recipe/values.ts";
import { columnTypeOf, fieldOfColumn, valueOfCell } from "../sheets/cells.ts";
import type { RowTexts } from "../texts/row-texts.ts";
import type { Join } from "./join.ts";
import { type Contribution, changesOf } from "./new-values.ts";
import { isRowFault, Refusal } from "./refusal.ts";
import { named, rehearse, skipped } from "./rehearsal.ts";

/** Plans the row that creates a record. Its key stands in until the record has its own, and stays as `formerKey`. */
export async function newRow(
  change: Change,
  { position, number }: { position: number; number: number },
  valuesOf: () => Promise<Values> | Values,
): Promise<PlannedRow> {
  const key = newKey(number);
  const row: PlannedRow = {
    position,
    key,
    formerKey: key,
    label: key,
    state: "pending",
    op: "create",
    before: {},
    after: {},
    basis: { record: {} },
  };
  let given: Values = {};
  try {
    given = await valuesOf();
    const record = change.withPossibleValues({}, given);
    for (const [name, value] of Object.entries(given)) {
      if (value !== undefined && value !== null) row.after[name] = await change.field(name).accept(value, record);
    }
    await rehearse(change, row);
    return await named(change, row, change.withPossibleValues({}, row.after));
  } catch (error) {
    if (!isRowFault(error)) throw error;
    return await named(change, skipped(row, error), change.withPossibleValues({}, given));
  }
}

export const newKey = (number: number): string => `new:${number}`;

/** Checks one record of `create`. A name that no call writes is the recipe's fault, not the row's. */
export function givenValues({ bundle: { resource } }: Change, record: unknown): Values {
  if (!isRecord(record) || !resource)
    throw new Refusal(`create: ${shown(record)} is no record. Give an object of fields.`);
  const writable = writableInNew(resource);
  const wrong = Object.keys(record).find((name) => !writable.includes(name));
  if (wrong === undefined) return record;
  const near = nearest(wrong, writable);
  throw new Refusal(
    `create: a new record cannot be given "${wrong}".${near ? ` Did you mean ${near}?` : ""} It takes: ${writable.join(", ")}.`,
  );
}

/** A sheet's lines as new records. Its columns are named or titled as the fields are, and are read as their types. */
export function recordsToCreate({ allFields }: Change, sheet: Sheet): Values[] {
  const columns = [...new Set(recordsOfSheet(sheet).flatMap(Object.keys))];
  const fields = new Map(columns.map((column) => [column, fieldOfColumn(allFields, column)]));
  const types = Array.from(fields, ([column, field]) => [column, field ? columnTypeOf(field.definition) : "string"]);
  const cell = ([column, value]: [string, unknown]): [string, unknown] => {
    const field = fields.get(column);
    return field ? [field.name, valueOfCell(field, value)] : [column, value];
  };
  const { lines } = typeTable(sheet, Object.fromEntries(types), { refuseEmpty: true });
  return lines.map(({ values }) => Object.fromEntries(Object.entries(values).map(cell)));
}

/** A record that a table's lines ask for and the site lacks. `own` is the field that they would have matched. */
interface Newcomer {
  key: string;
  own: Values;
  contributions: Contribution[];
}

/** The records to create for a table's unmatched lines. This marks those lines as matched, so call it only once. */
export function* newcomersOf(change: Change, join: Join): Generator<Newcomer> {
  const joinedField = sourceOf(change.recipe.join?.on)?.trim().replaceAll("`", "") ?? "";
  for (const key of join.newKeys()) {
    const lines = join.linesFor(key, {});
    const own = Object.hasOwn(change.bundle.resource?.fields ?? {}, joinedField) ? { [joinedField]: key } : {};
    const record = change.withPossibleValues({}, own);
    const contributions = lines.map((line) => ({ basis: { record, own: { line: line.values } }, given: record, line }));
    yield { key, own, contributions };
  }
}

/** Orders the model's texts for the records to create. */
export async function orderForUnmatched(newcomers: Newcomer[], texts: RowTexts): Promise<void> {
  for (const { contributions } of newcomers) {
    for (const { basis } of contributions) {
      await texts.order(basis).catch((error: unknown) => {
        // Collecting its texts fails in the same way, and then skips the row.
        if (!(error instanceof InputError)) throw error;
      });
    }
  }
}

/** The rows for a table's lines that matched no record. `set` gives their fields, and `add` starts from nothing. */
export async function rowsForUnmatched(
  change: Change,
  join: Join | undefined,
  newcomers: Newcomer[],
  firstPosition: number,
  texts?: RowTexts,
): Promise<PlannedRow[]> {
  const rows: PlannedRow[] = [];
  for (const { key, own, contributions } of newcomers) {
    const place = { position: firstPosition + rows.length, number: contributions[0]?.line?.row ?? 0 };
    rows.push(
      await newRow(change, place, async () => {
        for (const { basis } of contributions) await texts?.collect(basis);
        const { set, add } = await changesOf(change, { key, before: {} }, contributions, join);
        return { ...own, ...set, ...add };
      }),
    );
  }
  return rows;
}

/** Skips each new record whose unique value the site already has, or an earlier new one. */
export async function withoutTwins(
  change: Change,
  reader: Reader,
  rows: PlannedRow[],
  options: ReadOptions,
): Promise<PlannedRow[]> {
  const unique = change.allFields.filter(({ definition }) => definition.unique).map(({ name }) => name);
  const open = rows.filter(({ op, state }) => op === "create" && state === "pending");
  if (unique.length === 0 || open.length === 0) return rows;
  const twins = await reader.finder?.twinsOf(open, options);
  const taken = new Set<string>();
  return rows.map((row) => {
    const found = twins?.get(row.position);
    if (!found) return row;
    const existing = found.find((twin) => twin.unique)?.unique;
    const isRepeat = (name: string): boolean =>
      !isBlank(row.after[name]) && taken.size === taken.add(JSON.stringify([name, row.after[name]])).size;
    const name = existing ?? unique.find(isRepeat);
    if (name === undefined) return row;
    const values = { field: change.title(name), value: shown(row.after[name]) };
    return { ...row, state: "skipped", reason: message(existing ? "row.exists" : "row.createdEarlier", values) };
  });
}
