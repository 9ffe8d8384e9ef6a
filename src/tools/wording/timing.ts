import { awaitsEnd, awaitsStart, type Job, timeText } from "../../jobs/index.ts";
import type { Language } from "../../messages/index.ts";
import { present, sayIn } from "./values.ts";

/** When a timed change starts and ends. Each line is there for as long as it is true. */
export function timingLines(job: Job, language: Language, { brief = false } = {}): string[] {
  const say = sayIn(language);
  if (!job.timing) return [];
  const { at, until, timezone, outcome } = job.timing;
  return present([
    at !== undefined && awaitsStart(job) && say("timed.starts", { time: timeText(at, timezone) }),
    until !== undefined &&
      awaitsEnd(job) &&
      say(brief ? "timed.endsBriefly" : "timed.ends", { time: timeText(until, timezone) }),
    outcome === "kept" && until !== undefined && say("timed.kept"),
    job.endJob && say("timed.endIs", { id: job.endJob }),
  ]);
}

/** The job as a person in this zone is shown it. */
export function inZone(job: Job, timezone: string): Job {
  return job.timing ? Object.assign(job, { timing: { ...job.timing, timezone } }) : job;
}
