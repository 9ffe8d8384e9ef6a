import { desc, eq, gt } from "drizzle-orm";
import { hooks } from "../../db/schema/hooks.ts";
import { jobs } from "../../db/schema/jobs.ts";
import { schedules } from "../../db/schema/schedules.ts";
import { message, type Text } from "../../messages/index.ts";
import type { Job, Trigger } from "../job.ts";
import { type Journal, numberOfJob } from "../journal/journal.ts";
import type { Entry } from "../journal/rows.ts";
import { type Bundle, siteOfBundle } from "../recipe/bundle.ts";
import { operationOf } from "../recipe/operation.ts";

const RUNS_SEARCHED = 50;
const ROWS_COMPARED = 500;
const ROWS_KEPT = 2000;

/**
 * Ids repeat from one store to the next, so a browser that is signed in to another store shows only in the labels.
 * Compares each row with the latest run that went ahead with it, or else with the dry run.
 */
export function otherLabels(journal: Journal, job: Job): Text | undefined {
  if (!job.trigger || !operationOf(job.bundle).key) return undefined;
  const runs = journal.list({ trigger: job.trigger, limit: RUNS_SEARCHED }).filter((run) => run.counts.done > 0);
  const first = labelsOf(journal, job.trigger);
  const pairs = journal.rows.list(numberOfJob(job.id), { states: ["pending"], limit: ROWS_COMPARED }).flatMap((row) => {
    if (row.op === "create") return [];
    const written = runs.values().map((run) => journal.rows.find(numberOfJob(run.id), row.key));
    const last = written.find((entry) => entry?.state === "done");
    const was = last?.label ?? first.get(row.key);
    return was === undefined ? [] : [{ was, now: row.label, same: was === row.label || wasRenamed(last, row.label) }];
  });
  const others = pairs.filter(({ same }) => !same);
  const [example] = others;
  if (!example || others.length * 2 <= pairs.length) return undefined;
  return message("asks.otherLabels", {
    others: others.length,
    known: pairs.length,
    was: example.was,
    now: example.now,
  });
}

/** The run itself may have changed a field that the label shows. */
function wasRenamed(last: Entry | undefined, label: string): boolean {
  return Object.entries(last?.after ?? {}).some(([field, value]) => {
    const old = last?.before[field];
    return old !== undefined && old !== "" && last?.label.replace(String(old), () => String(value)) === label;
  });
}

function labelsOf({ db }: Journal, { kind, id }: Trigger): Map<string, string> {
  const table = kind === "hook" ? hooks : schedules;
  const own = eq(table.id, Number(id.slice(1)));
  return new Map(Object.entries(db.select({ labels: table.labels }).from(table).where(own).get()?.labels ?? {}));
}

/** The labels in the latest dry run or run of this recipe since a time, which a new schedule or hook starts from. */
export function recentLabels(
  journal: Journal,
  { bundle, profile }: { bundle: Bundle; profile: string },
  since: number,
): Record<string, string> | undefined {
  const recent = journal.db.select({ id: jobs.id }).from(jobs).where(gt(jobs.createdAt, since));
  const latest = recent
    .orderBy(desc(jobs.id))
    .limit(RUNS_SEARCHED)
    .all()
    .map(({ id }) => journal.get(`j${id}`))
    .filter((job) => (job.dryRun || job.approver) && job.counts.total > 0 && job.profile === profile)
    .find((job) => job.site === siteOfBundle(bundle) && Bun.deepEquals(job.bundle.recipe, bundle.recipe));
  const rows = latest && journal.rows.list(numberOfJob(latest.id), { limit: ROWS_KEPT });
  return rows && Object.fromEntries(rows.map(({ key, label }) => [key, label]));
}
