import type { Job, PauseCause } from "./job.ts";
import { type Journal, numberOfJob } from "./journal/journal.ts";

const OUTAGES: readonly (PauseCause | undefined)[] = ["login", "site", "browser"];

/** Whether this is an unattended job that waits for a login, the site or the browser. */
export function waitsOutOutage({ trigger, state, pausedFor }: Job): boolean {
  return trigger !== undefined && state === "paused" && OUTAGES.includes(pausedFor);
}

/** The earlier runs of the same schedule or hook that wait out an outage, oldest first. A later one must not overtake them. */
export function waitingBefore(journal: Journal, { id, trigger }: Job): Job[] {
  const paused = trigger ? journal.list({ trigger, states: ["paused"] }) : [];
  return paused.filter((job) => waitsOutOutage(job) && numberOfJob(job.id) < numberOfJob(id)).reverse();
}
