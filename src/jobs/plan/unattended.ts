import { AmbiguousCell } from "../../datastore/index.ts";
import { textOfError } from "../../errors.ts";
import { SiteError } from "../../skills/index.ts";
import type { JobContext } from "../context.ts";
import type { Header, Job } from "../job.ts";
import { isDiskError } from "../journal/disk.ts";
import { numberOfJob } from "../journal/journal.ts";
import { waitingBefore } from "../outage.ts";
import { planEnd } from "../timed/end.ts";
import { reasonToAsk } from "./asking.ts";
import { completePlan } from "./complete.ts";
import { fillFromRecipe } from "./fill.ts";

/**
 * Plans a queued job. It then runs by itself if it was approved to and keeps within its limits, or else asks.
 * Trouble that may pass is thrown, for the runner to pause the job.
 */
export async function planUnattended(context: JobContext, job: Job, signal: AbortSignal): Promise<void> {
  const { journal, clock } = context;
  if (job.trigger?.kind === "end") return await planEnd(context, job, journal.get(job.trigger.id), signal);
  const decide = (planned: Job): Partial<Header> => {
    const reason = reasonToAsk(journal, planned);
    if (reason || !job.auto) return { reason };
    return { state: "running", approver: job.auto.approver, approvedAt: clock.now() };
  };
  // A crash may have left part of an earlier plan.
  journal.rows.clear(numberOfJob(job.id));
  const [ahead] = waitingBefore(journal, job);
  if (ahead) return void journal.update(job.id, { state: "paused", pausedFor: ahead.pausedFor, reason: ahead.reason });
  try {
    const startedAt = clock.now();
    const findings = await fillFromRecipe(context, job, signal);
    signal.throwIfAborted();
    // A lookup that fails only skips its row, so an outage of its site looks like a plan with nothing to do.
    const { pending, skipped } = journal.get(job.id).counts;
    const trouble = context.requests(job.profile).lastTrouble;
    if (pending === 0 && skipped > 0 && trouble && trouble.at >= startedAt) throw trouble.error;
    completePlan(context, job, findings, decide);
  } catch (error) {
    journal.rows.clear(numberOfJob(job.id));
    signal.throwIfAborted();
    if (isDiskError(error) || mayPass(error)) throw error;
    if (error instanceof AmbiguousCell) context.events.append({ type: "cell", job: job.id, question: error.question });
    journal.update(job.id, { state: "failed", reason: textOfError(error), endedAt: clock.now() });
  }
}

function mayPass(error: unknown): boolean {
  return error instanceof SiteError && error.outcome.kind !== "refused" && error.outcome.kind !== "conflict";
}
