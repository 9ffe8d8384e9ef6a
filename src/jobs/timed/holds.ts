import { message, type Text } from "../../messages/index.ts";
import { fieldsOf } from "../../resources/index.ts";
import { hasEnded, type Job } from "../job.ts";
import { type Journal, numberOfJob } from "../journal/journal.ts";
import type { Entry } from "../journal/rows.ts";
import { freeKeys, undosOf } from "../plan/free-keys.ts";
import { operationOf } from "../recipe/operation.ts";
import { pick } from "../recipe/steps.ts";
import { sameValue } from "../recipe/values.ts";

const OPEN = ["scheduled", "queued", "running", "paused"] as const;

/** The approved timed changes on a job's site that have yet to start, finish or be ended. */
function unfinishedBeside(journal: Journal, job: Job): Job[] {
  const open = journal.list({ states: OPEN });
  const beingEnded = open.flatMap(({ trigger }) => (trigger?.kind === "end" ? journal.get(trigger.id) : []));
  const all = [...open.filter(({ timing }) => timing), ...journal.list({ ending: true }), ...beingEnded];
  return [...new Map(all.map((other) => [other.id, other])).values()].filter(
    ({ id, site, profile, approvedAt }) =>
      id !== job.id && site === job.site && profile === job.profile && approvedAt !== undefined,
  );
}

/** The keys of the rows that a timed change will write, or has written and not yet put back. */
function heldKeys(journal: Journal, holder: Job): Set<string> {
  const open = [holder, ...undosOf(journal, holder)].filter((one) => !hasEnded(one));
  const toWrite = open.flatMap(({ id }) => journal.rows.keys(numberOfJob(id), ["pending", "sending"]));
  return new Set([...toWrite, ...freeKeys(journal, holder, "undo")]);
}

/** A resource may call a field otherwise than a recipe on skills does, so fields are compared by their place. */
function placesOf({ bundle: { resource } }: Job): (field: string) => string {
  const places = new Map((resource ? fieldsOf(resource) : []).map(({ name, place }) => [name, place.name]));
  return (field) => places.get(field) ?? field;
}

/** Whether a key means the same record in both jobs. Where it may not, two rows must also have the same label. */
function haveSameKeys({ bundle: one }: Job, { bundle: other }: Job): boolean {
  if (one.resource && other.resource) return one.resource.id === other.resource.id;
  const [own, theirs] = [operationOf(one), operationOf(other)];
  const sameList = own.source.skill !== undefined && own.source.skill === theirs.source.skill;
  return own.key !== undefined && own.key === theirs.key && (sameList || own.action?.skill === theirs.action?.skill);
}

const changedFields = ({ before, after }: Entry): string[] =>
  Object.keys(after).filter((name) => !sameValue(before[name], after[name]));

/** Each row that the job has yet to write and the holder holds, with the fields that they share. */
function* clashes(journal: Journal, job: Job, holder: Job): Generator<[row: Entry, fields: string[]]> {
  const [placeOf, theirPlaceOf] = [placesOf(job), placesOf(holder)];
  const sameKeys = haveSameKeys(job, holder);
  for (const key of heldKeys(journal, holder)) {
    const row = journal.rows.find(numberOfJob(job.id), key);
    if (row?.state !== "pending" || row.op === "create") continue;
    const theirs = journal.rows.find(numberOfJob(holder.id), key);
    if (!theirs || !(sameKeys || row.label === theirs.label)) continue;
    const held = changedFields(theirs).map(theirPlaceOf);
    const fields = Object.keys(row.after).filter((name) => theirs.op || held.includes(placeOf(name)));
    if (fields.length > 0 || row.op) yield [row, fields];
  }
}

/**
 * Takes out of a timed plan what an unfinished timed change holds: the second end would otherwise put back the first
 * one's sale price as the old price. A row with other fields to change goes on without the held ones,
 * which the warnings name.
 */
export function skipHeld(journal: Journal, job: Job): Text[] {
  const warnings: Text[] = [];
  for (const holder of unfinishedBeside(journal, job)) {
    const partly = new Set<string>();
    let count = 0;
    for (const [row, fields] of clashes(journal, job, holder)) {
      const rest = Object.keys(row.after).filter((name) => !fields.includes(name));
      const kept = { ...row, before: pick(row.before, rest), after: pick(row.after, rest) };
      // What a row `also` sends was worked out from all of its new values.
      const goesOn = !row.op && changedFields(kept).length > 0 && (job.bundle.resource !== undefined || !row.also);
      const reason = message("timed.held", { id: holder.id });
      journal.rows.save(numberOfJob(job.id), goesOn ? kept : { ...row, state: "skipped", reason });
      for (const name of goesOn ? fields : []) partly.add(name);
      count += Number(goesOn);
    }
    const fields = [...partly].join(", ");
    if (count > 0) warnings.push(message("timed.heldFields", { id: holder.id, fields, count }));
  }
  return warnings;
}
