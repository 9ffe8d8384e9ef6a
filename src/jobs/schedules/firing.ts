import { eq } from "drizzle-orm";
import { DAY } from "../../clock.ts";
import { atomically } from "../../db/index.ts";
import { schedules } from "../../db/schema/schedules.ts";
import { textOfError } from "../../errors.ts";
import { message, type Text } from "../../messages/index.ts";
import { hasEnded } from "../job.ts";
import { isDiskError } from "../journal/disk.ts";
import { waitsOutOutage } from "../outage.ts";
import { timesAfter } from "./cron.ts";
import { startRun, type Unattended, type UnattendedParts } from "./unattended.ts";

export type Stored = typeof schedules.$inferSelect;

type Outcome = { job: string | null } | { problem: Text };

export function unattendedIn(schedule: Stored): Unattended {
  return schedule.unattended as Unattended;
}

/**
 * Starts a run and moves the schedule on, in one transaction: a crash leaves both or neither.
 * The next time is counted from now, so any number of missed times make one run.
 */
export function fire(parts: UnattendedParts, schedule: Stored, late: boolean): void {
  const { db, clock, events } = parts;
  const now = clock.now();
  const update = (change: Partial<Stored>): void => {
    db.update(schedules).set(change).where(eq(schedules.id, schedule.id)).run();
  };
  atomically(db, () => {
    update({ lastAt: now, nextAt: timesAfter(schedule, now, 1)[0] ?? null });
    const outcome = tryRun(parts, schedule, late);
    if ("job" in outcome) return update({ lastJob: outcome.job, problem: null, toldAt: null });
    const problem = typeof outcome.problem === "string" ? outcome.problem : JSON.stringify(outcome.problem);
    if (problem === schedule.problem && now - (schedule.toldAt ?? 0) < DAY) return;
    update({ problem, toldAt: now });
    const { conversation } = unattendedIn(schedule);
    events.append({
      type: "notice",
      conversation,
      text: message("schedule.leftOut", { id: `s${schedule.id}`, problem: outcome.problem }),
    });
  });
}

function tryRun(parts: UnattendedParts, schedule: Stored, late: boolean): Outcome {
  try {
    return atomically(parts.db, () => run(parts, schedule, late));
  } catch (error) {
    // The time stays due until the disk has room again.
    if (isDiskError(error)) throw error;
    return { problem: textOfError(error) };
  }
}

function run(parts: UnattendedParts, schedule: Stored, late: boolean): Outcome {
  const id = `s${schedule.id}`;
  const last = schedule.lastJob ? parts.jobs.get(schedule.lastJob) : undefined;
  // A run that waits with no plan yet will plan from the values of its own day, and so stands for this time too.
  if (last && waitsOutOutage(last) && last.plannedAt === undefined) return { job: last.id };
  if (last?.state === "planned") parts.jobs.cancel(last.id, message("schedule.unanswered", { id }));
  else if (last?.state === "paused") return { problem: message("schedule.lastPaused", { id: last.id }) };
  else if (last && !hasEnded(last)) return { problem: message("schedule.lastOpen", { id: last.id }) };
  return { job: startRun(parts, unattendedIn(schedule), { kind: "schedule", id, late }) };
}
