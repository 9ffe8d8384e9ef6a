import { atomically } from "../../db/index.ts";
import { message, type Text } from "../../messages/index.ts";
import { findingsOf, type JobContext } from "../context.ts";
import type { Header, Job } from "../job.ts";
import { type Findings, type Journal, numberOfJob } from "../journal/journal.ts";
import { operationOf } from "../recipe/operation.ts";
import { summarise } from "./summary.ts";

/** How many earlier runs are searched for one that went ahead. */
const RUNS_SEARCHED = 200;

/**
 * Publishes a job whose rows are in the journal: `planned`, or `done` if there is nothing to write or to ask.
 * `decide` may give an unattended job another state.
 */
export function completePlan(
  { journal, clock }: Pick<JobContext, "journal" | "clock">,
  job: Job,
  findings: Findings,
  decide?: (job: Job) => Partial<Header>,
): Job {
  const number = numberOfJob(job.id);
  const doubts = feedDoubts(journal, job, findings);
  const shifting = findings.shifting ? [message("plan.shifting")] : [];
  const summary = summarise(job.bundle.recipe, journal.rows.entries(number));
  return atomically(journal.db, () => {
    journal.setPart(job.id, "findings", { ...findings, warnings: [...doubts, ...shifting, ...findings.warnings] });
    journal.setPart(job.id, "summary", summary);
    const plannedAt = clock.now();
    if (doubts.length > 0 && operationOf(job.bundle).action) {
      return journal.publish(job.id, { plannedAt, state: "planned", reason: doubts[0] });
    }
    const planned = journal.get(job.id);
    if (planned.counts.pending === 0) {
      return journal.publish(job.id, { plannedAt, state: "done", endedAt: plannedAt, reason: findings.whyEmpty });
    }
    if (findings.shifting && job.auto)
      return journal.publish(job.id, { plannedAt, state: "planned", reason: shifting[0] });
    return journal.publish(job.id, { plannedAt, state: "planned", ...decide?.(planned) });
  });
}

/** A feed that comes empty or halved is more likely broken than true. */
function feedDoubts(journal: Journal, job: Job, { feeds }: Findings): Text[] {
  if (Object.keys(feeds).length === 0) return [];
  const last = journal
    .list({ trigger: job.trigger, limit: RUNS_SEARCHED })
    .find((run) => run.kind === "recipe" && run.title === job.title && (run.approvedAt || run.state === "done"));
  const earlier = last ? findingsOf(journal, last).feeds : {};
  return Object.entries(feeds).flatMap(([name, lines]) => {
    const before = earlier[name] ?? 0;
    if (lines === 0) return message("feed.empty", { name });
    return lines <= before / 2 ? message("feed.halved", { name, lines, before }) : [];
  });
}
