import type { Job, RowState } from "../job.ts";
import { type Journal, numberOfJob } from "../journal/journal.ts";
import { showsRepeats } from "../restore.ts";
import { newKey } from "./new-rows.ts";

export type FollowUp = "undo" | "retry";

const STARTED: RowState[] = ["sending", "done", "failed", "skipped", "unknown"];

/** The keys of the rows that may still join an undo or a retry. A cancelled one gives back those it never reached. */
export function freeKeys(journal: Journal, parent: Job, kind: FollowUp): Set<string> {
  const number = numberOfJob(parent.id);
  const unreached = kind === "retry" ? unreachedKeys(journal, parent) : [];
  const ended = journal.rows.keys(number, kind === "undo" ? ["done", "unknown"] : ["skipped", "failed"]);
  const keys = new Set([...ended, ...unreached]);
  for (const { key, op } of parent.counts.failed > 0 ? journal.rows.halfDone(number) : []) {
    if (kind === "undo") keys.add(key);
    // Trying a record again that is half created would create it twice.
    else if (op === "create") keys.delete(key);
  }
  for (const child of childrenOf(journal, parent.id, kind).filter(({ fields }) => !fields)) {
    for (const key of keysHeldBy(journal, child)) keys.delete(key);
  }
  // Finishing a job must not bring back the rows that a person left out of it.
  if (unreached.some((key) => keys.has(key))) for (const key of leftOutKeys(journal, parent)) keys.delete(key);
  return keys;
}

function leftOutKeys(journal: Journal, { id }: Job): string[] {
  const skipped = journal.rows.list(numberOfJob(id), { states: ["skipped"] });
  return skipped.flatMap(({ key, reason }) => (Bun.deepEquals(reason, { code: "row.leftOut" }) ? key : []));
}

/** A job's own undos or retries, newest first. */
export function childrenOf(journal: Journal, parent: string, kind: Job["kind"]): Job[] {
  return journal.list({ parent }).filter((job) => job.kind === kind);
}

/** A job, its retries, and theirs. */
export function withRetries(journal: Journal, job: Job): Job[] {
  return [job, ...childrenOf(journal, job.id, "retry").flatMap((retry) => withRetries(journal, retry))];
}

/** A job's undos, and their retries. */
export function undosOf(journal: Journal, { id }: Job): Job[] {
  return childrenOf(journal, id, "undo").flatMap((undo) => withRetries(journal, undo));
}

function keysHeldBy(journal: Journal, child: Job): string[] {
  const number = numberOfJob(child.id);
  const cancelled = child.state === "cancelled";
  if (cancelled && child.approvedAt === undefined) return [];
  const keys = journal.rows.keys(number, cancelled ? STARTED : [...STARTED, "pending"]);
  const finishing = cancelled ? childrenOf(journal, child.id, "retry").flatMap((one) => keysHeldBy(journal, one)) : [];
  return [...keys, ...finishing, ...(child.bundle.resource ? keysBeforeCreation(journal, child) : [])];
}

/** A row that creates a record takes that record's key, while its parent still knows it by the one that it had. */
function keysBeforeCreation(journal: Journal, { id, kind, origin, bundle }: Job): string[] {
  const number = numberOfJob(id);
  const isByPosition = origin === "journal" || bundle.recipe.create !== undefined;
  const created = kind === "retry" ? [...journal.rows.entries(number).filter((row) => row.created)] : [];
  const planned = created.flatMap(({ position, formerKey }) =>
    isByPosition ? newKey(position + 1) : (formerKey ?? []),
  );
  return origin === "journal" ? [...journal.rows.formerKeys(number), ...planned] : planned;
}

/** The rows that a cancelled job was approved to write and certainly did not, unless another job has taken them. */
function unreachedKeys(journal: Journal, job: Job): string[] {
  const { id, state, approvedAt, counts, fields } = job;
  if (state !== "cancelled" || approvedAt === undefined || counts.pending === 0 || fields) return [];
  // A backup's journal may be behind the site, and a feed's new records are told apart only by their lines.
  const mayBeStale = job.restored || (job.bundle.resource && job.bundle.recipe.inputs.some(({ from }) => from));
  if (mayBeStale && !showsRepeats(job)) return [];
  const taken = new Set(takenBeside(journal, job));
  return journal.rows.keys(numberOfJob(id), ["pending"]).filter((key) => !taken.has(key));
}

/** A cancelled undo or retry has given its rows back, so another of the same job may have taken them since. */
function takenBeside(journal: Journal, { id, kind, parent }: Job): string[] {
  if (!parent) return [];
  const siblings = childrenOf(journal, parent, kind).filter((other) => other.id !== id);
  const above = kind === "retry" ? takenBeside(journal, journal.get(parent)) : [];
  return [...siblings.flatMap((other) => keysHeldBy(journal, other)), ...above];
}
