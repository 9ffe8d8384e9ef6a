import { DAY } from "../../clock.ts";
import { message, type Text } from "../../messages/index.ts";
import type { JobContext } from "../context.ts";
import { hasEnded, type Job, type Values } from "../job.ts";
import { type Journal, numberOfJob } from "../journal/journal.ts";
import type { Entry } from "../journal/rows.ts";
import { skillOf } from "../recipe/bundle.ts";
import { operationOf } from "../recipe/operation.ts";
import { childrenOf, freeKeys } from "./free-keys.ts";

const RECENT = 7 * DAY;
const JOBS_SEARCHED = 500;
const NAMES_A_RECORD = /^(id|ids|key|sku)$|_id$|Id$/;

const isSameSite = (one: Job, other: Job): boolean => one.site === other.site && one.profile === other.profile;

/** Whether two plans would change the same field of the same row, so that the newer one corrects the older. */
export function overlap(journal: Journal, newer: Job, older: Job): boolean {
  if (!isSameSite(newer, older)) return false;
  const [recipe, other] = [operationOf(newer.bundle), operationOf(older.bundle)];
  const sameAction = recipe.action?.skill === other.action?.skill;
  const rows = [...journal.rows.entries(numberOfJob(older.id))].filter(({ state }) => state === "pending");
  const sameKind = sameAction || (recipe.source.skill !== undefined && recipe.source.skill === other.source.skill);
  // Without `key`, a row's key is only its position, and keys that are worked out differently say nothing.
  const keyed = recipe.key !== undefined && other.key !== undefined;
  const identities = (row: Entry): string[] => {
    if (row.op === "create") return sameKind ? [JSON.stringify(row.code ?? row.label)] : [];
    if (!keyed) return sameAction ? requestTarget(newer, row.args ?? {}) : [];
    if (!sameKind) return [JSON.stringify([row.key, row.label])];
    return Bun.deepEquals(recipe.key, other.key) ? [row.key] : [row.key, row.label];
  };
  const known = new Map(rows.flatMap((row) => identities(row).map((identity) => [identity, row])));
  const sameRows = (row: Entry): Entry[] => identities(row).flatMap((identity) => known.get(identity) ?? []);
  const shareField = (row: Entry, old: Entry): boolean => {
    if (row.op || old.op) return true;
    const [fields, oldFields] = [fieldsOf(newer, row), fieldsOf(older, old)];
    return fields.length + oldFields.length === 0 ? sameAction : fields.some((name) => oldFields.includes(name));
  };
  return journal.rows.entries(numberOfJob(newer.id)).some((row) => sameRows(row).some((old) => shareField(row, old)));
}

/** The arguments that say which record a request is for. */
function targetOf({ bundle }: Job, args: Values): string[] {
  const parameters = bundle.recipe.action ? skillOf(bundle, bundle.recipe.action).parameters : [];
  const inPath = parameters.filter(({ location }) => location === "path").map(({ name }) => name);
  return Object.keys(args).filter((name) => inPath.includes(name) || NAMES_A_RECORD.test(name));
}

/** Identifies the record that a request is for. A request that names none, such as a create, is known by all its arguments. */
function requestTarget(job: Job, args: Values): string[] {
  const target = targetOf(job, args);
  const names = (target.length > 0 ? target : Object.keys(args)).toSorted();
  return names.length > 0 ? [JSON.stringify(names.map((name) => [name, args[name]]))] : [];
}

/** A row with no new values, as of a single call, changes the fields that its arguments name. */
function fieldsOf(job: Job, { after, args = {} }: Entry): string[] {
  const named = Object.keys(after ?? {});
  if (named.length > 0) return named;
  const target = targetOf(job, args);
  return Object.keys(args).filter((name) => !target.includes(name));
}

/** Warns of a plan that adds what a recent job has added: a delivery note that is sent twice looks just like a new one. */
export function repeatWarning({ journal, clock }: Pick<JobContext, "journal" | "clock">, job: Job): Text | undefined {
  if (!job.bundle.recipe.add) return undefined;
  const now = clock.now();
  const earlier = journal.list({ limit: JOBS_SEARCHED }).find((other) => {
    const isRecent = other.kind === "recipe" && now - (other.approvedAt ?? -Infinity) < RECENT;
    if (!isRecent || !isSameSite(job, other) || !other.bundle.recipe.add) return false;
    return (isSameRequest(job, other) || addsTheSame(journal, job, other)) && stillCounts(journal, other);
  });
  if (!earlier) return undefined;
  const days = Math.floor((now - (earlier.approvedAt ?? now)) / DAY);
  return message("plan.repeatsAdd", { id: earlier.id, days });
}

function isSameRequest(job: Job, other: Job): boolean {
  const request = ({ bundle, inputs }: Job): unknown => [{ ...bundle.recipe, id: "", description: "" }, inputs];
  // A feed or a lookup may bring other numbers for the same inputs.
  const { inputs, lookups } = job.bundle.recipe;
  return !lookups && !inputs.some(({ from }) => from) && Bun.deepEquals(request(job), request(other));
}

/** The model words a recipe anew each time, and a file may have been renamed. */
function addsTheSame(journal: Journal, job: Job, other: Job): boolean {
  if (job.counts.total !== other.counts.total) return false;
  return journal.rows.entries(numberOfJob(job.id)).every(({ key, add }) => {
    const row = journal.rows.find(numberOfJob(other.id), key);
    return row !== undefined && Bun.deepEquals(row.add, add);
  });
}

/** Whether a job has added, or will add, anything that was not undone. */
function stillCounts(journal: Journal, job: Job): boolean {
  if (!hasEnded(job) || job.counts.unknown > 0) return true;
  const undos = childrenOf(journal, job.id, "undo");
  const notUndone = undos.some(({ state, counts }) => state !== "cancelled" && counts.done < counts.total);
  return notUndone || freeKeys(journal, job, "undo").size > 0;
}
