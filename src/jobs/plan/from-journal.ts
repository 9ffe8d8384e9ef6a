import { setImmediate as nextTick } from "node:timers/promises";
import { InputError } from "../../errors.ts";
import { message, type Text } from "../../messages/index.ts";
import { buildRequest, type Skill } from "../../skills/index.ts";
import { changeOf, findingsOf, type JobContext } from "../context.ts";
import type { Job, RowState, Values } from "../job.ts";
import { type Findings, type Journal, numberOfJob } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { Reader } from "../read/reader.ts";
import type { Found } from "../read/sighting.ts";
import { skillOf } from "../recipe/bundle.ts";
import type { Change } from "../recipe/change.ts";
import { idempotencyKey } from "../recipe/safety.ts";
import { Slimmer } from "../recipe/slim.ts";
import { landedFields, pick } from "../recipe/steps.ts";
import { described, isBlank, numberOf } from "../recipe/values.ts";
import { Renames } from "../run/renames.ts";
import { StepTally } from "./facts.ts";
import type { FollowUp } from "./free-keys.ts";
import { newKey, withoutTwins } from "./new-rows.ts";
import { isRowFault } from "./refusal.ts";
import { rehearse, skipped } from "./rehearsal.ts";
import { RequestCheck } from "./request-check.ts";
import { withLost } from "./restoring.ts";
import { reversed } from "./reversal.ts";

const STATES_FOR: Record<FollowUp, RowState[]> = {
  undo: ["done", "unknown", "failed"],
  retry: ["skipped", "failed", "pending"],
};
/** The rows that are read together. A listing serves them all. */
const ROWS_AT_ONCE = 5000;

interface FollowUpRows {
  parent: Job;
  kind: FollowUp;
  keys: ReadonlySet<string>;
  /** The fields by which an undo puts back what its job emptied. */
  restored: string[];
}

/** Fills an undo, or the retry of a job whose values no recipe can compute again, from its parent's rows and a fresh read. */
export async function fillFromJournal(
  context: JobContext,
  job: Job,
  request: FollowUpRows,
  signal: AbortSignal,
): Promise<Findings> {
  const { journal, clock, timezone } = context;
  const { scope, unsent, call } = findingsOf(journal, request.parent);
  const change = changeOf(job, scope, timezone);
  const requests = context.requests(job.profile);
  const reader = new Reader({ change, requests, clock });
  const renames = new Renames(context, change, job, request.parent.createdAt);
  const check = job.bundle.resource || call ? undefined : new RequestCheck(change, { refuses: false });
  const slimmer = new Slimmer(change);
  const steps = new StepTally(change, requests.sendsOnce);
  const options = { lanes: job.concurrency, signal, since: clock.now() - 1 };
  const number = numberOfJob(job.id);
  const renamed: PlannedRow[] = [];
  let compared = 0;
  let taken = 0;
  const mayStillExist = ({ position }: PlannedRow): boolean =>
    request.kind === "undo" && journal.rows.at(numberOfJob(request.parent.id), position)?.state === "unknown";

  for (const intents of intentsOf(journal, change, job, request, unsent)) {
    const sightings = await reader.read(
      intents.filter((intent) => intent.op !== "create" || mayStillExist(intent)),
      options,
    );
    const rows: PlannedRow[] = [];
    for (const intent of intents) {
      const found = sightings.get(intent.position);
      const label = found && "record" in found ? await renames.otherName(intent, found.record) : undefined;
      const row = call ? intent : await refreshed(change, intent, found, request, check);
      compared += Number(found !== undefined && "record" in found);
      if (label !== undefined) renamed.push(asOtherThing(change, intent, request, label));
      if (row) rows.push(call ? row : { ...row, basis: slimmer.open(row.basis) });
      if (++taken % 250 === 0) await nextTick();
    }
    const planned = await withoutTwins(change, reader, rows, options);
    for (const row of planned) steps.take(row);
    journal.rows.insert(number, planned);
    signal.throwIfAborted();
  }
  // A few rows with other labels were renamed. If most have them, the browser is signed in to another store.
  for (const row of renamed.length * 2 > compared ? renamed : []) {
    if (journal.rows.at(number, row.position)) journal.rows.save(number, row);
  }

  const left = request.kind === "undo" ? request.keys.size - taken : 0;
  const warnings: Text[] = left > 0 && !job.fields ? [message("undo.inDoubt", { count: left })] : [];
  const findings = { scope, warnings, feeds: {}, unsent: [], also: check?.conclude().also, ...steps.findings() };
  const { action } = change.recipe;
  return call && action ? { ...findings, call: await callOf(job, skillOf(job.bundle, action), call.args) } : findings;
}

/** What each of the parent's rows asks for, by the journal alone. */
function* intentsOf(
  journal: Journal,
  change: Change,
  job: Job,
  { parent, kind, keys }: FollowUpRows,
  unsent: string[],
): Generator<PlannedRow[]> {
  const partial = journal
    .list({ parent: parent.id })
    .filter(({ fields, approvedAt, state }) => fields && (approvedAt || state === "done"));
  const isWanted = (key: string, name: string): boolean =>
    !unsent.includes(name) &&
    (job.fields?.includes(name) ?? true) &&
    !partial.some((undo) => {
      const row = journal.rows.find(numberOfJob(undo.id), key);
      // A skipped difference belongs to that undo's retry, or the two together would take it off twice.
      const isGivenBack = row?.state === "skipped" && row.add?.[name] === undefined;
      const isUntouched = isGivenBack || (row?.state === "pending" && undo.state === "cancelled");
      return row && name in row.after && !isUntouched;
    });
  let intents: PlannedRow[] = [];
  for (const state of STATES_FOR[kind]) {
    for (const page of journal.rows.pages(numberOfJob(parent.id), state)) {
      for (const row of page.filter(({ key }) => keys.has(key))) {
        const intent =
          kind === "undo" ? reversed(change, row, (name) => isWanted(row.key, name)) : stillOwed(change, row);
        if (intent && !(intent.op && job.fields)) intents.push(intent);
      }
      if (intents.length < ROWS_AT_ONCE) continue;
      yield intents;
      intents = [];
    }
  }
  yield intents;
}

/** Skips a row whose key now names another record. It keeps nothing of that one, so a retry still knows which is meant. */
function asOtherThing(change: Change, intent: PlannedRow, { restored }: FollowUpRows, label: string): PlannedRow {
  const lost = Object.entries(change.valuesOf(withLost({}, intent.lost), restored));
  const after = { ...Object.fromEntries(lost.filter(([, value]) => !isBlank(value))), ...intent.after };
  return { ...intent, after, lost: undefined, state: "skipped", reason: message("row.otherThing", { label }) };
}

/** A row to retry, without the fields that its earlier calls have written. */
function stillOwed({ recipe }: Change, row: PlannedRow): PlannedRow {
  const { position, key, label, code, currency, op, args, basis, formerKey } = row;
  const landed = landedFields(recipe, row);
  const names = Object.keys(row.after).filter((name) => !landed.includes(name));
  const values = op ? row : { before: pick(row.before, names), after: pick(row.after, names) };
  const { before, after } = values;
  return {
    position,
    key,
    label,
    code,
    currency,
    op,
    args,
    basis,
    formerKey,
    before,
    after,
    add: pick(row.add ?? {}, names),
    state: "pending",
  };
}

/** The row on top of what the site holds now. Undefined where there is nothing left to do. */
async function refreshed(
  change: Change,
  intent: PlannedRow,
  found: Found | undefined,
  { kind, restored }: FollowUpRows,
  check: RequestCheck | undefined,
): Promise<PlannedRow | undefined> {
  const row = { ...intent, lost: undefined };
  try {
    if (row.op === "create") {
      // The delete that was in doubt has not landed.
      if (found && ("record" in found || found.unreadable)) return undefined;
      Object.assign(row, { key: newKey(row.position + 1), formerKey: row.formerKey ?? row.key, basis: { record: {} } });
    } else {
      if (found && "gone" in found) throw new InputError(found.gone);
      const record = found?.record ?? change.withPossibleValues(row.basis.record, row.before);
      row.basis = { ...row.basis, record: Object.assign({}, row.basis.record, record) };
      // A retry is asked for after its row was skipped for having moved.
      if (kind === "undo") checkUnmoved(change, row, record);
      if (row.op === "delete") row.before = change.rowOf(row.basis.record);
      else if (!withFreshValues(change, row, record, withLost(record, intent.lost), restored)) return undefined;
      if (kind === "undo") checkNotBelowZero(change, intent, row);
    }
    await rehearse(change, row, check);
    return row;
  } catch (error) {
    if (!isRowFault(error)) throw error;
    return skipped(row, error);
  }
}

function checkUnmoved(change: Change, { op, before, after, add }: PlannedRow, record: unknown): void {
  for (const [name, then] of Object.entries(before)) {
    const now = change.field(name).read(record) ?? null;
    const isRestored = op === undefined && change.holds(name, now, after[name], then);
    if (add?.[name] !== undefined || isRestored || change.holds(name, now, then, after[name])) continue;
    throw new InputError(
      message("undo.moved", { field: change.title(name), now: described(now), was: described(then) }),
    );
  }
}

/** Puts the row's values on top of the fresh record. False where that already holds all that the row would write. */
function withFreshValues(
  change: Change,
  row: PlannedRow,
  record: unknown,
  mended: unknown,
  restored: string[],
): boolean {
  const own = change.valuesOf(record, Object.keys(row.after));
  const values = change.newValues(own, row.after, row.add);
  const changed = Object.keys(own).filter((name) => change.differs(name, own[name], values[name]));
  // A write that empties what it does not send must send these in every row, also where they are not to change.
  const kept = Object.entries(change.valuesOf(mended, restored)).filter(
    ([name, value]) => !(name in own) && !isBlank(value),
  );
  const after = {
    ...Object.fromEntries(kept),
    ...(change.bundle.resource && restored.length === 0 ? pick(values, changed) : values),
  };
  const before = change.valuesOf(record, Object.keys(after));
  Object.assign(row, { before, after });
  return Object.keys(after).some((name) => change.differs(name, before[name], after[name]));
}

/** After a stocktake, the count may no longer hold the difference that is to be taken off. */
function checkNotBelowZero(change: Change, intent: PlannedRow, { before, after, add = {} }: PlannedRow): void {
  for (const [name, difference] of Object.entries(add)) {
    const [next = 0, original = 0] = [after[name], intent.after[name]].map(numberOf);
    if (difference >= 0 || next >= 0 || original < 0) continue;
    throw new InputError(message("row.belowZero", { field: change.title(name), now: described(before[name]), next }));
  }
}

/** What the card of a single call shows. */
export async function callOf(job: Job, skill: Skill, args: Values): Promise<Findings["call"]> {
  return { args, request: await buildRequest(skill, args, { site: job.site, idempotencyKey: idempotencyKey(job, 0) }) };
}
