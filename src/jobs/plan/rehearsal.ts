import { InputError } from "../../errors.ts";
import { sourceOf } from "../../expressions/index.ts";
import { message } from "../../messages/index.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { skillOf } from "../recipe/bundle.ts";
import type { Change } from "../recipe/change.ts";
import { landedFields, type Step, stepsOf } from "../recipe/steps.ts";
import type { RequestCheck } from "./request-check.ts";

/** Builds a row's requests and their undo, so that neither can turn out invalid after the approval. */
export async function rehearse(change: Change, row: PlannedRow, check?: RequestCheck): Promise<void> {
  const { key, basis, before, after } = row;
  const all = stepsOf(change.recipe, row);
  const sent = landedFields(change.recipe, { ...row, state: "done" });
  const unwritten = Object.keys(after).find((name) => !sent.includes(name));
  if (unwritten !== undefined) throw new InputError(message("row.readOnly", { field: change.title(unwritten) }));
  for (const step of row.op === "create" ? all : []) checkGiven(change, step, after);
  // The later calls of a create need the site's replies.
  const steps = row.op === "create" ? all.slice(0, 1) : all;
  const written = { ...basis, record: row.op ? basis.record : change.withValues(basis.record, after) };
  if (!row.op && Object.keys(after).length > 0 && change.recipe.key && (await change.keyOf(written.record)) !== key) {
    throw new InputError(message("row.altersKey"));
  }
  row.blank = [];
  for (const step of steps) {
    const request = await change.writeArguments(step, basis, after);
    row.blank.push(...request.blank);
    if (step.effect !== "update") continue;
    if (step.fields.length === 0) row.args = request.args;
    const changed = step.fields.filter((name) => change.differs(name, before[name], after[name]));
    if (changed.length === 0) continue;
    if (check) row.also = await check.inspect(row, step, request, changed);
    if (change.origin === "journal") continue;
    await change.writeArguments(step, written, before).catch((error: unknown) => {
      throw error instanceof InputError ? new InputError(message("row.noUndo", { why: error.text })) : error;
    });
  }
}

/** Refuses a new record that lacks a field which a call requires, before an earlier call has made half of it. */
function checkGiven(change: Change, { call }: Step, after: PlannedRow["after"]): void {
  for (const { name, required, default: fallback } of skillOf(change.bundle, call).parameters) {
    const field = /^\s*\$new\.(\w+)\s*$/.exec(sourceOf(call.args[name]) ?? "")?.[1];
    if (!required || fallback !== undefined || field === undefined || after[field] !== undefined) continue;
    throw new InputError(message("field.neededForNew", { field: change.title(field) }));
  }
}

/** Skips a row that cannot be planned. A failed expression is named only in `detail`, which a person need not read. */
export function skipped(row: PlannedRow, error: InputError): PlannedRow {
  const [, cause] = /\{%.*%\}(?: failed:)? (.*)/s.exec(error.message) ?? [];
  const why =
    cause === undefined ? { reason: error.text } : { reason: message("row.noValue", { cause }), detail: error.message };
  return { ...row, ...why, state: "skipped" };
}

/** Gives a row what a person knows it by: its label, and on a resource its code and currency. */
export async function named(change: Change, row: PlannedRow, record = row.basis.record): Promise<PlannedRow> {
  const label = await change.labelOf({ ...row.basis, record });
  const written = row.op ? record : change.withPossibleValues(record, row.after);
  const relabelled = row.op ? label : await change.labelOf({ ...row.basis, record: written });
  const newLabel = relabelled === label ? undefined : relabelled;
  if (!change.bundle.resource) return { ...row, label: label ?? row.label, newLabel };
  const unique = change.allFields.find(({ definition }) => definition.unique)?.read(record);
  const code = typeof unique === "string" || typeof unique === "number" ? String(unique) || undefined : undefined;
  const uniques = change.allFields.filter(({ definition }) => definition.unique);
  const codes = uniques.flatMap((field) => [record, written].map((one) => String(field.read(one) ?? "")));
  const others = [...new Set(codes)].filter((one) => one !== "" && one !== code);
  const otherCodes = others.length > 0 ? others : undefined;
  const money = change.allFields.filter(({ definition }) => definition.type === "money");
  const shown = money.find(({ name }) => name in row.after) ?? money[0];
  const currency = await shown?.currency(record).catch(() => undefined);
  return { ...row, label: label ?? code ?? row.label, code, currency, newLabel, otherCodes };
}
