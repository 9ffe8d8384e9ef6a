import { MINUTE, SECOND } from "../../clock.ts";
import { messageOf } from "../../errors.ts";
import { hasEnded, type Job, type PincerEvent, waitsOutOutage } from "../../jobs/index.ts";
import type { Parts } from "../parts.ts";

type Needed = Pick<Parts, "jobs" | "events" | "clock" | "log"> & { logins: Pick<Parts["logins"], "inUse"> };

const SHORTEST_WAIT = { site: 2 * SECOND, login: 15 * SECOND };
const LONGEST_WAIT = 5 * MINUTE;

/**
 * Takes up the runs of schedules and hooks that paused for a logout or an outage. Only the oldest run of each is tried,
 * at growing intervals; once that is through, the others follow in their order.
 */
export function resumeAfterOutage({ jobs, events, clock, log, logins }: Needed, signal: AbortSignal): void {
  const trying = new Set<string>();
  const waitingOf = (trigger?: string): Job[] =>
    jobs
      .list({ trigger, states: ["paused"] })
      .filter(waitsOutOutage)
      .reverse();

  async function keepTrying(trigger: string): Promise<void> {
    const since = clock.now();
    for (let [oldest] = waitingOf(trigger); oldest; [oldest] = waitingOf(trigger)) {
      const shortest = SHORTEST_WAIT[oldest.pausedFor === "login" ? "login" : "site"];
      await clock.sleep(Math.min(LONGEST_WAIT, Math.max(shortest, (clock.now() - since) / 4)), signal);
      const job = jobs.get(oldest.id);
      // A lost browser has a watch of its own. And a request during a sign-in could replace the form's token.
      if (!waitsOutOutage(job) || job.pausedFor === "browser" || logins.inUse(job.profile)) continue;
      await jobs.settled(jobs.tryAgain(job.id).id, signal);
    }
  }

  function watch({ trigger }: Job): void {
    if (!trigger || trying.has(trigger.id)) return;
    trying.add(trigger.id);
    keepTrying(trigger.id)
      .catch((error) => signal.aborted || log.error({ error: messageOf(error) }, "A waiting run could not be tried"))
      .finally(() => trying.delete(trigger.id));
  }

  function follow(event: PincerEvent): void {
    const job = event.type === "job" ? jobs.get(event.job) : undefined;
    if (!job?.trigger) return;
    if (waitsOutOutage(job)) watch(job);
    else if (job.state === "planned" || hasEnded(job))
      for (const { id } of waitingOf(job.trigger.id)) jobs.tryAgain(id);
  }

  signal.addEventListener("abort", events.watch(follow));
  for (const job of waitingOf()) watch(job);
}
