import { eq, lte, sql } from "drizzle-orm";
import { events } from "../db/schema/events.ts";
import { jobs } from "../db/schema/jobs.ts";
import { schedules } from "../db/schema/schedules.ts";
import { dependenciesIn } from "../expressions/index.ts";
import { message, type Text } from "../messages/index.ts";
import { usesIdempotencyKey } from "../skills/index.ts";
import { findingsOf, type JobContext } from "./context.ts";
import { hasEnded, type Job } from "./job.ts";
import { type Journal, numberOfJob } from "./journal/journal.ts";
import type { Entry } from "./journal/rows.ts";
import { saveSummary } from "./plan/summary.ts";
import { addWarning } from "./plan/warnings.ts";
import { type Bundle, skillOf } from "./recipe/bundle.ts";
import { createsUnmatched, fieldNames, operationOf } from "./recipe/operation.ts";
import { canReadBack, sendsAbsoluteValues } from "./recipe/safety.ts";
import { sameValue } from "./recipe/values.ts";
import { timesAfter } from "./schedules/cron.ts";
import { unattendedIn } from "./schedules/firing.ts";
import { awaitsEnd, timeText } from "./timed/times.ts";

/**
 * Makes a backup's jobs and schedules safe to go on from. The site is ahead of the journal: anything that was open
 * when the backup was taken may have been done since, and anything that was done may have been undone.
 */
export function afterRestore({ journal, clock, events: news }: Pick<JobContext, "journal" | "clock" | "events">): void {
  const { db } = journal;
  const now = clock.now();
  db.update(jobs)
    .set({ header: sql`json_set(${jobs.header}, '$.restored', json('true'))` })
    .run();
  db.delete(events).where(sql`${events.event} ->> 'type' = 'prompt'`).run();
  for (const job of journal.list({ ending: true })) {
    const { id, conversation, timing } = job;
    if (!timing?.until) continue;
    journal.update(id, { timing: { ...timing, restoredAt: now } });
    if (timing.until <= now || !hasEnded(job) || !awaitsEnd(job)) continue;
    const text = message("timed.stillEnds", { id, time: timeText(timing.until, timing.timezone) });
    news.append({ type: "notice", conversation, text });
  }
  for (const job of journal.list({ states: ["scheduled", "queued", "running", "paused"] }).reverse()) {
    holdBack(journal, job);
    // One that was paused already has no change of state to redraw its card.
    if (job.state === "paused") news.append({ type: "job", job: job.id, state: "paused" });
  }
  for (const job of journal.list({ states: ["planned"] })) {
    addWarning(journal, job, message(showsRepeats(job) ? "restore.plan" : "restore.planUnsafe"));
  }
  for (const due of db.select().from(schedules).where(lte(schedules.nextAt, now)).all()) {
    const nextAt = timesAfter(due, now, 1)[0] ?? null;
    db.update(schedules).set({ nextAt }).where(eq(schedules.id, due.id)).run();
    const text = message("restore.schedule", { id: `s${due.id}` });
    news.append({ type: "notice", conversation: unattendedIn(due).conversation, text });
  }
}

function holdBack(journal: Journal, job: Job): void {
  const number = numberOfJob(job.id);
  // With no plan there are no old values to compare with, so only a person can tell whether it ran.
  const asks = job.plannedAt === undefined ? message("restore.run") : undefined;
  if (!asks && !showsRepeats(job)) {
    for (const state of ["pending", "sending"] as const) {
      for (const page of journal.rows.pages(number, state)) {
        for (const row of page) journal.rows.save(number, { ...row, state: "unknown", reason: message("restore.row") });
      }
    }
  }
  if (job.halting === "cancelled") return;
  const pause = { state: "paused", pausedFor: "restored", reason: message("restore.paused") } as const;
  journal.update(job.id, { ...pause, asks, halting: undefined, triedAgain: undefined });
}

/** Whether a write that the job has already made is seen before it is made again, or does nothing the second time. */
export function showsRepeats({ bundle }: Job): boolean {
  const { action } = bundle.recipe;
  return (action !== undefined && usesIdempotencyKey(skillOf(bundle, action))) || showsEarlierWrites(bundle);
}

/** Like `showsRepeats`, for a write that another job made. An idempotency key is no help there: each job has its own. */
function showsEarlierWrites(bundle: Bundle): boolean {
  const recipe = operationOf(bundle);
  if (!recipe.action) return true;
  if (bundle.resource) {
    // The undo of a delete creates too.
    const mayCreate = recipe.create !== undefined || recipe.delete || createsUnmatched(recipe);
    const { fields, create = [] } = bundle.resource;
    // What a create's earlier calls make cannot be looked for.
    return !mayCreate || (create.length <= 1 && Object.values(fields).some(({ unique }) => unique));
  }
  return (
    skillOf(bundle, recipe.action).api.method === "DELETE" || (fieldNames(recipe).length > 0 && canReadBack(recipe))
  );
}

/**
 * The undo or retry of a restored job may itself have run after the backup. This skips each row that would then get
 * its change twice. Retrying this new job takes such rows all the same.
 */
export function guardFollowUp(journal: Journal, job: Job, parent: Job): Job {
  if (!parent.restored || job.state !== "planned") return job;
  const number = numberOfJob(job.id);
  const { action, set = {} } = job.bundle.recipe;
  const isBlind = !showsEarlierWrites(job.bundle);
  const isAbsolute = action !== undefined && sendsAbsoluteValues(action, findingsOf(journal, job));
  // A value such as `price * 1.1` builds on the row, as a difference does.
  const readsRow = (name: string): boolean => dependenciesIn(set[name]).some(({ variable }) => variable === undefined);
  const computed = job.origin === "recipe" ? Object.keys(set).filter(readsRow) : [];
  const reasonToSkip = (row: Entry): Text | undefined => {
    if (row.op === "create") return isBlind ? message("restore.mayExist") : undefined;
    if (action && isBlind && !(isAbsolute && Object.keys(row.after).length > 0)) return message("restore.row");
    const last = journal.rows.find(numberOfJob(parent.id), row.key);
    const held = { ...(job.kind === "undo" ? last?.after : last?.before), ...last?.found };
    const relative = Object.keys(row.after).filter((name) => row.add?.[name] !== undefined || computed.includes(name));
    return relative.some((name) => !sameValue(row.before[name], held[name])) ? message("restore.moved") : undefined;
  };
  for (const page of journal.rows.pages(number, "pending")) {
    for (const row of page) {
      const reason = reasonToSkip(row);
      if (reason) journal.rows.save(number, { ...row, state: "skipped", reason });
    }
  }
  saveSummary(journal, job);
  addWarning(journal, job, message("restore.followUp", { id: parent.id, kind: job.kind }));
  return journal.get(job.id);
}
