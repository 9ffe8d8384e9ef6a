import { InputError } from "../../errors.ts";
import { isRecord } from "../../expressions/index.ts";
import type { Values } from "../job.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { type Change, newValues } from "../recipe/change.ts";
import { sameValue, shown } from "../recipe/values.ts";

export interface Write {
  before: Values;
  after: Values;
  args: Values;
}

/** The write for a row that was just read. Throws InputError with the reason, if the row must not be written. */
export async function prepare(change: Change, row: PlannedRow, record: unknown): Promise<Write> {
  const basis = { record: withGivenFields(change, row, record), own: row.basis.own };
  const before = change.valuesOf(record);
  const moved = Object.keys(change.recipe.set ?? {}).find((name) => !sameValue(before[name], row.before[name]));
  if (moved !== undefined) {
    throw new InputError(`${moved} is now ${shown(before[moved])}; it was ${shown(row.before[moved])} in the preview`);
  }
  if (!(await change.selects(basis))) {
    throw new InputError(`it no longer meets the recipe's where${lacking(row.basis.record, basis.record)}`);
  }
  // While an attempt is open, its values stand: a difference goes on a fresh value once.
  const values = row.state === "sending" ? row : { before, after: newValues(before, row.after, row.add) };
  return { before: values.before, after: values.after, args: await change.actionArguments(basis, values.after) };
}

/** A read that returns less than the listing did is the likelier cause. */
function lacking(listed: unknown, read: unknown): string {
  const names = isRecord(listed) && isRecord(read) ? Object.keys(listed).filter((name) => !(name in read)) : [];
  return names.length > 0 ? ` (the read returns no ${names.slice(0, 10).join(", ")})` : "";
}

/** A row from a table or list has fields that the site knows nothing of, and that `where` and the action may use. */
function withGivenFields({ recipe }: Change, { basis }: PlannedRow, record: unknown): unknown {
  return !recipe.source.skill && isRecord(basis.record) && isRecord(record) ? { ...basis.record, ...record } : record;
}
