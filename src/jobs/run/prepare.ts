import { InputError } from "../../errors.ts";
import { dependenciesIn, isRecord, usesVariable } from "../../expressions/index.ts";
import type { Place } from "../../expressions/places.ts";
import { message } from "../../messages/index.ts";
import { writableInNew, writtenBy } from "../../resources/index.ts";
import type { Values } from "../job.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { meansGiven } from "../plan/given.ts";
import { RequestCheck } from "../plan/request-check.ts";
import { leavesOf, type Rendered, sourceAt, templateOf } from "../recipe/arguments.ts";
import type { Basis, Change } from "../recipe/change.ts";
import { pick, type Step } from "../recipe/steps.ts";
import { described, numberOf, sameValue } from "../recipe/values.ts";
import { isInFlight } from "./attempt.ts";

/** One row's part of a request, and the row as it will be journaled with it. */
export interface Write {
  row: PlannedRow;
  step: Step;
  args: Values;
  /** Rows that share this are never written at the same time. */
  by?: string;
}

/** The row may have been written since its backup was taken. */
export class MovedSinceBackup extends InputError {}

const VOLATILE = ["now", "millis", "random"];

/** The write for a row that was just read. Throws InputError with the reason, if the row must not be written. */
export async function prepare(
  change: Change,
  planned: PlannedRow,
  { step, record, restored }: { step: Step; record: unknown; restored?: boolean },
): Promise<Write> {
  const basis = { record: contextOf(change, planned, step, record), own: planned.basis.own };
  const { call } = step;
  const by = (call.by ?? call.batch?.by) && JSON.stringify([await change.onRecord(call.by ?? call.batch?.by, basis)]);
  if (step.effect === "create") {
    return { row: planned, step, by, args: (await change.writeArguments(step, basis, planned.after)).args };
  }
  const row = { ...planned, ...freshValues(change, planned, step, record, restored), whole: record };
  if (!row.op && !row.step) await checkSet(change, row, basis);
  if (!row.step && !(await change.selects(basis))) throw noLongerSelected(planned.basis.record, record);
  const request = await change.writeArguments(step, basis, row.after);
  // Release 0.1 planned a row without building its request, which may change more than the card showed.
  if (!row.blank && step.fields.length > 0) {
    const changed = step.fields.filter((name) => change.differs(name, row.before[name], row.after[name]));
    await new RequestCheck(change, { refuses: false }).inspect({ ...row, basis }, step, request, changed);
  }
  return { step, by, ...(await asApproved(change, row, step, request)) };
}

/** What the expressions see: the fresh record, and what no read brings back of the row that was planned. */
function contextOf(change: Change, { basis, reply }: PlannedRow, step: Step, record: unknown): unknown {
  const { recipe, bundle } = change;
  if (step.effect === "create") return reply ?? {};
  if (!isRecord(basis.record) || !isRecord(record) || (recipe.source.skill && !bundle.resource)) return record;
  if (bundle.resource) {
    const writable = writtenBy(bundle.resource, "update").map((name) => change.field(name).place.steps[0]);
    const listed = Object.entries(basis.record).filter(
      ([name]) => !writable.some((top) => top?.kind === "name" && top.name === name),
    );
    return { ...Object.fromEntries(listed), ...record };
  }
  // With no `set` or `add`, what a given row holds for the action is what it is to send.
  const sent =
    step.fields.length === 0
      ? dependenciesIn(templateOf(step.call)).flatMap(({ variable, names }) => (variable ? [] : names.slice(0, 1)))
      : [];
  return { ...basis.record, ...record, ...pick(basis.record, sent) };
}

/** The row's values for this call, on top of what the site holds now. */
function freshValues(
  change: Change,
  row: PlannedRow,
  { fields, effect }: Step,
  record: unknown,
  restored = false,
): Pick<PlannedRow, "before" | "after"> {
  const { resource } = change.bundle;
  if (row.op === "create") return { before: { ...row.before, ...change.valuesOf(record, fields) }, after: row.after };
  // Before the first call every field is looked at, so that a row is not begun which cannot be finished.
  const names = row.step ? fields : Object.keys(row.after);
  const writable = resource ? writableInNew(resource) : [];
  const takesCreateBack = effect === "delete" && change.origin === "journal";
  const guarded = takesCreateBack ? writable.filter((name) => change.hasFields(record, [name])) : names;
  for (const name of guarded) {
    const [now, then] = [change.field(name).read(record), row.before[name]];
    if (change.holds(name, now ?? null, then, row.after[name])) continue;
    const values = { field: change.title(name), now: described(now), was: described(then) };
    if (restored && !row.op) throw new MovedSinceBackup(message("row.movedSinceBackup", values));
    if (now === undefined) throw new InputError(message("row.readLacks", { field: values.field }));
    if (row.add?.[name] === undefined) throw new InputError(message("row.moved", values));
  }
  if (effect === "delete") return { before: { ...row.before, ...change.rowOf(record) }, after: {} };
  // While an attempt is open, its values stand: a difference goes on a fresh value once.
  if (isInFlight(row)) return row;
  const before = change.valuesOf(record, fields);
  const after = change.newValues(before, row.after, row.add);
  for (const name of Object.keys(pick(row.add ?? {}, fields))) {
    const [now = 0, shown = 0] = [after[name], row.after[name]].map(numberOf);
    if (now >= 0 || shown < 0 || (row.add?.[name] ?? 0) >= 0) continue;
    throw new InputError(
      message("row.belowZero", { field: change.title(name), now: described(before[name]), next: now }),
    );
  }
  return { before: { ...row.before, ...before }, after: { ...row.after, ...after } };
}

/** A new value may rest on other fields, such as a price on its cost. It must still come out as it was approved. */
async function checkSet(change: Change, row: PlannedRow, fresh: Basis): Promise<void> {
  const { record } = row.basis;
  if (change.origin !== "recipe" || !isRecord(record)) return;
  const basis = { ...fresh, record: Object.assign({}, record, fresh.record) };
  const [then, now] = [record, basis.record].map((one) => change.viewOf(one) as Values);
  for (const [name, template] of Object.entries(pick(change.recipe.set ?? {}, Object.keys(row.after)))) {
    const inputs = dependenciesIn(template).flatMap(({ variable, names }) => (variable ? [] : names.slice(0, 1)));
    if (inputs.every((input) => sameValue(then?.[input], now?.[input]))) continue;
    if (!change.recipe.source.skill && meansGiven(change.recipe, name, record)) continue;
    const value = await change.render(template, basis).then(
      (given) => (given === undefined ? undefined : change.field(name).accept(given, basis.record)),
      () => undefined,
    );
    if (value !== undefined && sameValue(value, row.after[name])) continue;
    const values = { field: change.title(name), now: described(value), was: described(row.after[name]) };
    throw new InputError(message("row.wouldDiffer", values));
  }
}

/** A read that returns less than the listing did is the likelier cause. */
function noLongerSelected(listed: unknown, read: unknown): InputError {
  const names = isRecord(listed) && isRecord(read) ? Object.keys(listed).filter((name) => !(name in read)) : [];
  const fields = names.slice(0, 10).join(", ");
  return new InputError(fields ? message("row.whereLacks", { fields }) : message("row.whereFails"));
}

/** Holds the request to its card: only a difference and the fields that it carries over may be new. */
async function asApproved(
  change: Change,
  row: PlannedRow,
  step: Step,
  request: Rendered,
): Promise<Pick<Write, "row" | "args">> {
  const wasBlank = row.blank ?? (await change.writeArguments(step, row.basis, row.after)).blank;
  const vanished = request.blank.find((place) => !wasBlank.includes(place));
  if (vanished !== undefined) throw new InputError(message("row.argumentLost", { name: vanished }));
  const isVolatile = (template: unknown): boolean => VOLATILE.some((name) => usesVariable(template, name));
  const isBare = step.effect === "update" && step.fields.length === 0;
  if (isBare && row.args && isVolatile(templateOf(step.call))) return { row, args: row.args };
  const approved = isBare ? Object.fromEntries(leavesOf(row.args)) : row.also;
  if (!approved) return { row, args: request.args };
  const leaves = leavesOf(request.args);
  const moving = Object.keys(row.add ?? {}).map((name) => change.field(name).place);
  for (const place of isBare ? new Set([...Object.keys(approved), ...leaves.keys()]) : Object.keys(approved)) {
    if (Bun.deepEquals(leaves.get(place), approved[place])) continue;
    const source = `{%${sourceAt(request, place) ?? "null"}%}`;
    const follows = usesVariable(source, "old") || moving.some((field) => readsPlace(source, field));
    if (!isBare && (follows || isVolatile(source))) continue;
    const values = { name: place, now: described(leaves.get(place)), was: described(approved[place]) };
    throw new InputError(message("row.argumentDiffers", values));
  }
  const also = row.also && pick(Object.fromEntries(leaves), Object.keys(row.also));
  return { row: { ...row, also }, args: request.args };
}

/** Whether an expression reads this very place, and not a field of the same name elsewhere, or another list entry. */
function readsPlace(source: string, { name, steps }: Place): boolean {
  const path = steps.flatMap((step) => (step.kind === "name" ? step.name : []));
  const bare = (text: string): string => text.replace(/[\s'"`]/g, "");
  const picksOtherEntry = path.length < steps.length && source.includes("[") && !bare(source).includes(bare(name));
  return (
    !picksOtherEntry && dependenciesIn(source).some(({ variable, names }) => !variable && Bun.deepEquals(names, path))
  );
}
