import { MINUTE } from "../../clock.ts";
import { momentOf } from "../../dates.ts";
import { InputError } from "../../errors.ts";
import { timeIn } from "../../messages/formats.ts";
import { message, type Text } from "../../messages/index.ts";
import { hasEnded, type Job } from "../job.ts";

/** When a job starts and ends by itself, in milliseconds since the epoch. */
export interface Timing {
  at?: number;
  until?: number;
  /** The zone of whoever gave the times. */
  timezone: string;
  /** What became of `until`. Absent while the end is still to come. */
  outcome?: "ended" | "kept";
  /** When its backup was restored. What was due before that may have happened already. */
  restoredAt?: number;
}

/** Times as a person or the model gives them: ISO 8601, in `timezone` unless they have an offset. */
export interface AskedTimes {
  at?: string;
  until?: string;
  timezone: string;
}

/** "Now", rounded down to the minute, is not in the past. */
const GRACE = 2 * MINUTE;

/** A time with its zone, in each language. */
export function timeText(time: number, timezone: string): Text {
  return { en: `${timeIn(timezone, time, "en")} (${timezone})`, zh: `${timeIn(timezone, time, "zh")}（${timezone}）` };
}

/** Spells a time as a person would type it, such as 2027-02-13T08:00. */
export function typedTime(time: number, timezone: string): string {
  const local = Temporal.Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(timezone).toPlainDateTime();
  return local.toString({ smallestUnit: time % MINUTE === 0 ? "minute" : "second" });
}

/** Reads one time. A duration such as PT2H counts from `since`, and is refused without one. */
function readTime(text: string, timezone: string, now: number, since?: number): number {
  if (text.toLowerCase() === "now") return now;
  try {
    if (since !== undefined && text.startsWith("P")) {
      return Temporal.Instant.fromEpochMilliseconds(since).toZonedDateTimeISO(timezone).add(text).epochMilliseconds;
    }
    return momentOf(text, timezone);
  } catch {
    const example = typedTime(now - (now % MINUTE), timezone);
    throw new InputError(message("timed.notATime", { text: text.slice(0, 60), example }));
  }
}

/** Reads and checks the times that were asked for, on top of those that a job has. Undefined where there are none. */
export function readTimes(asked: AskedTimes, now: number, had?: Timing): Timing | undefined {
  const { timezone } = asked;
  // A move is read again when it is approved, and a duration would then mean another time than its card showed.
  const read = (text: string | undefined, since: number): number | undefined =>
    text?.trim() ? readTime(text.trim(), timezone, now, had ? undefined : since) : undefined;
  const start = read(asked.at, now);
  const end = read(asked.until, start ?? now);
  if (start === undefined && end === undefined) return undefined;
  const shown = (time: number): Text => timeText(time, timezone);
  if (start !== undefined && start < now - GRACE) {
    throw new InputError(message("timed.startPassed", { time: shown(start), now: shown(now) }));
  }
  if (end !== undefined && end <= now) {
    throw new InputError(message("timed.endPassed", { time: shown(end), now: shown(now) }));
  }
  const [at, until] = [start ?? had?.at, end ?? endOf({ timing: had })];
  if (at !== undefined && until !== undefined && until <= at) {
    throw new InputError(message("timed.endBeforeStart", { at: shown(at), until: shown(until) }));
  }
  return { ...had, at, timezone, ...(end !== undefined && { until: end, outcome: undefined }) };
}

/** When the job is to end, unless its end has been started or called off. */
export function endOf({ timing }: Pick<Job, "timing">): number | undefined {
  return timing?.outcome ? undefined : timing?.until;
}

/** Whether a job's end is still to come, and may have something to put back. */
export function awaitsEnd(job: Job): boolean {
  const { done, unknown, failed } = job.counts;
  return endOf(job) !== undefined && (!hasEnded(job) || done + unknown + failed > 0);
}

/** Whether a job has yet to start, also where it was paused before its time. */
export function awaitsStart(job: Job): boolean {
  const isHeld = job.state === "paused" && job.timing?.at !== undefined && job.startedAt === undefined;
  return job.state === "planned" || job.state === "scheduled" || isHeld;
}

/** Why a job that is still open at its end goes no further. */
export function tooLate(job: Job): Text {
  if (job.approvedAt === undefined) return message("timed.notApprovedInTime");
  if (job.timing?.restoredAt !== undefined) return message("timed.notResumedInTime");
  return message(awaitsStart(job) ? "timed.neverStarted" : "timed.cutShort");
}

/** A retry belongs to its job's timed change: it starts no sooner, and ends with it. */
export function timingOfRetry(parent: Job, now: number): Timing | undefined {
  const { timing } = parent;
  const at = timing?.at !== undefined && timing.at > now ? timing.at : undefined;
  const until = endOf(parent);
  return timing && (at ?? until) !== undefined ? { at, until, timezone: timing.timezone } : undefined;
}
