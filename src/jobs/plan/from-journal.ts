import { setImmediate as nextTick } from "node:timers/promises";
import { InputError } from "../../errors.ts";
import { buildRequest, type Skill } from "../../skills/index.ts";
import { type Context, changeOf, findingsOf } from "../context.ts";
import type { Job, RowState, Values } from "../job.ts";
import { type Findings, type Journal, numberOfJob } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { skillOf } from "../recipe/bundle.ts";
import { type Change, newValues } from "../recipe/change.ts";
import { idempotencyKey } from "../recipe/safety.ts";
import { sameValue } from "../recipe/values.ts";
import { readOne } from "../run/reader.ts";

export type FollowUp = "undo" | "retry";

const STATES_FOR: Record<FollowUp, RowState[]> = { undo: ["done"], retry: ["skipped", "failed"] };
const STARTED: RowState[] = ["sending", "done", "failed", "skipped", "unknown"];

/** The keys of the rows that may still join an undo or a retry. A cancelled one gives back those it never reached. */
export function freeKeys(journal: Journal, parent: Job, kind: FollowUp): Set<string> {
  const keys = new Set(journal.rows.keys(numberOfJob(parent.id), STATES_FOR[kind]));
  for (const child of journal.list({ parent: parent.id }).filter((job) => job.kind === kind)) {
    const cancelled = child.state === "cancelled";
    if (cancelled && child.approvedAt === undefined) continue;
    const held = journal.rows.keys(numberOfJob(child.id), cancelled ? STARTED : [...STARTED, "pending"]);
    for (const key of held) keys.delete(key);
  }
  return keys;
}

/** Fills an undo, or the retry of a job whose values no recipe can compute again, from its parent's rows. */
export async function fillFromJournal(
  context: Context,
  job: Job,
  { parent, kind, keys }: { parent: Job; kind: FollowUp; keys: ReadonlySet<string> },
  signal: AbortSignal,
): Promise<Findings> {
  const { journal, timezone } = context;
  const findings = { ...findingsOf(journal, parent), warnings: [], feeds: {} };
  const change = changeOf(job, findings.scope, timezone);
  for (const state of STATES_FOR[kind]) {
    for (const page of journal.rows.pages(numberOfJob(parent.id), state)) {
      const rows: PlannedRow[] = [];
      for (const row of page.filter(({ key }) => keys.has(key))) {
        const next = kind === "undo" ? reversed(change, row) : await afresh(context, job, change, row, signal);
        if (next) rows.push(next);
      }
      journal.rows.insert(numberOfJob(job.id), rows);
      await nextTick();
      signal.throwIfAborted();
    }
  }
  const { call } = findings;
  const { action } = change.recipe;
  if (!call || !action) return findings;
  return { ...findings, call: await callOf(job, skillOf(job.bundle, action), call.args) };
}

/** What the card of a single call shows. */
export async function callOf(job: Job, skill: Skill, args: Values): Promise<Findings["call"]> {
  return { args, request: await buildRequest(skill, args, { site: job.site, idempotencyKey: idempotencyKey(job, 0) }) };
}

function reversed(change: Change, row: PlannedRow): PlannedRow {
  const add = Object.fromEntries(Object.entries(row.add ?? {}).map(([name, difference]) => [name, 0 - difference]));
  // A row that a person settled as done holds what was found, such as a rounded price.
  const found = Object.entries(row.found ?? {}).filter(([name]) => !Object.hasOwn(add, name));
  const before = { ...row.after, ...Object.fromEntries(found) };
  const basis = { ...row.basis, record: change.withValues(row.basis.record, before) };
  return {
    position: row.position,
    key: row.key,
    label: row.label,
    state: "pending",
    before,
    after: row.before,
    add,
    basis,
  };
}

async function afresh(
  { requests, clock }: Context,
  job: Job,
  change: Change,
  { position, key, label, before, after, add, args, basis }: PlannedRow,
  signal: AbortSignal,
): Promise<PlannedRow | undefined> {
  const row: PlannedRow = { position, key, label, state: "pending", before, after, add, args, basis };
  const { read } = change.recipe;
  if (!read) return row;
  try {
    const sighting = await readOne({ change, requests: requests(job.profile), clock }, read, row, signal);
    if ("gone" in sighting) throw new InputError(sighting.gone);
    const now = change.valuesOf(sighting.record);
    const next = newValues(now, after, add);
    return sameValue(now, next) ? undefined : { ...row, before: now, after: next };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...row, state: "skipped", reason: error.message };
  }
}
