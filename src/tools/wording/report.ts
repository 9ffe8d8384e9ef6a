import { type Counts, hasEnded, type Job, type Jobs, type Preview } from "../../jobs/index.ts";
import { jobName, originLine, rowName, unmatchedLines } from "./plan.ts";
import { briefly, oneLine } from "./values.ts";

const BAR_WIDTH = 12;
const TROUBLES_SHOWN = 5;
const JOBS_LISTED = 10;

export interface Report {
  title: string;
  lines: string[];
}

function countsLine({ done, failed, skipped, unknown, pending }: Counts, pendingWord = "to go"): string {
  const others = { skipped, unknown, [pendingWord]: pending };
  const present = Object.entries(others).filter(([, count]) => count > 0);
  return [`${done} done`, `${failed} failed`, ...present.map(([word, count]) => `${count} ${word}`)].join(", ");
}

export function progressLine(counts: Counts): string {
  const ended = counts.total - counts.pending;
  const filled = Math.floor((BAR_WIDTH * ended) / Math.max(1, counts.total));
  const bar = "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled);
  return `${bar} ${ended}/${counts.total} · ${countsLine({ ...counts, pending: 0 })}`;
}

export function wentWell({ state, counts }: Job): boolean {
  return state === "done" && counts.done === counts.total;
}

export function jobLine(job: Job): string {
  const counts = countsLine(job.counts, hasEnded(job) ? "not done" : "to go");
  return `${job.id} · ${job.dryRun ? "dry run" : job.state} · ${jobName(job)} · ${counts}`;
}

export function latestJobs(jobs: Jobs): string {
  return jobs.list({ limit: JOBS_LISTED }).map(jobLine).join("\n") || "There are no jobs yet.";
}

export function offersUndo({ kind, counts }: Job, preview?: Preview): boolean {
  return preview?.undoable === true && counts.done > 0 && kind !== "undo";
}

/** How a job stands, from its journal alone. */
export function describeOutcome(job: Job, jobs: Jobs): Report {
  const { failed, skipped, unknown } = job.counts;
  const troubles = (["unknown", "failed", "skipped"] as const)
    .flatMap((state) => (job.counts[state] > 0 ? jobs.rows(job.id, { states: [state], limit: TROUBLES_SHOWN }) : []))
    .slice(0, TROUBLES_SHOWN)
    .map((row) => `${rowName(row)} (${oneLine(row.key, 40)}) ${row.state}: ${briefly(row.reason, 300)}`);
  const more = failed + skipped + unknown - troubles.length;
  const lines = [
    job.reason && oneLine(job.reason, 600),
    originLine(job),
    ...troubles,
    more > 0 && `… and ${more} more`,
    ...(job.plannedAt && job.counts.total === 0 ? unmatchedLines(jobs.preview(job.id)) : []),
  ];
  return { title: `${jobName(job)}: ${headline(job)}`, lines: lines.filter((line) => typeof line === "string") };
}

function headline({ state, counts }: Job): string {
  switch (state) {
    case "done":
      return counts.total === 0 ? "nothing to change" : countsLine(counts);
    case "failed":
      return "failed before any change";
    case "cancelled":
      return `cancelled with ${countsLine(counts, "not done")}`;
    case "paused":
      return `paused with ${countsLine(counts)}`;
    case "planned":
      return "waits for approval";
    case "queued":
      return "waits for its turn";
    case "running":
      return `running, ${countsLine(counts)}`;
  }
}

export function reportText({ title, lines }: Report): string {
  return [title, ...lines].join("\n");
}
