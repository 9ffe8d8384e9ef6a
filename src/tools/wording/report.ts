import { type Counts, hasEnded, isAlert, type Job, type Jobs } from "../../jobs/index.ts";
import type { Language } from "../../messages/index.ts";
import { evidenceLines } from "./facts.ts";
import { FieldWords } from "./fields.ts";
import { foundLines, listsRows } from "./found.ts";
import { filesLine, unmatchedLines } from "./left-out.ts";
import { jobName, originLine, rowName } from "./names.ts";
import { timingLines } from "./timing.ts";
import { briefly, oneLine, present, type Say, sayIn } from "./values.ts";

const BAR_WIDTH = 12;
const TROUBLES_SHOWN = 5;
const JOBS_LISTED = 10;

export interface Report {
  title: string;
  lines: string[];
}

function countsLine({ done, failed, skipped, unknown, pending }: Counts, say: Say, ended = false): string {
  const others = Object.entries({ skipped, unknown, [ended ? "notDone" : "toGo"]: pending });
  return [...Object.entries({ done, failed }), ...others.filter(([, count]) => count > 0)]
    .map(([state, count]) => say("count.inState", { count, state: say("row.state", { state }) }))
    .join(say("list.comma"));
}

export function progressLine(counts: Counts, language: Language = "en"): string {
  const ended = counts.total - counts.pending;
  const filled = Math.floor((BAR_WIDTH * ended) / Math.max(1, counts.total));
  const bar = "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled);
  return `${bar} ${ended}/${counts.total} · ${countsLine({ ...counts, pending: 0 }, sayIn(language))}`;
}

export function wentWell({ state, counts }: Job): boolean {
  return state === "done" && counts.done === counts.total;
}

export function jobLine(job: Job, language: Language = "en"): string {
  const say = sayIn(language);
  const state = job.dryRun ? say("job.dryRun") : say("job.state", { state: job.state });
  const counts = countsLine(job.counts, say, hasEnded(job));
  return [job.id, state, jobName(job, language), counts, ...timingLines(job, language, { brief: true })].join(" · ");
}

export function latestJobs(jobs: Jobs, language: Language = "en"): string {
  const lines = jobs.list({ limit: JOBS_LISTED }).map((job) => jobLine(job, language));
  return lines.join("\n") || sayIn(language)("job.none");
}

/** How a job stands, from its journal alone. `job` is worded in the same language. */
export function describeOutcome(job: Job, jobs: Jobs, language: Language = "en"): Report {
  const say = sayIn(language);
  const { failed, skipped, unknown } = job.counts;
  const troubles = (["unknown", "failed", "skipped"] as const)
    .filter((state) => job.counts[state] > 0)
    .flatMap((state) => jobs.rows(job.id, { states: [state], limit: TROUBLES_SHOWN }, language))
    .slice(0, TROUBLES_SHOWN)
    .map((row) => {
      // An unknown row is settled by its key.
      const code = row.state === "unknown" ? row.key : (row.code ?? row.key);
      const name = `${rowName({ ...row, code: undefined })} (${oneLine(code, 40)})`;
      return say("report.row", {
        name,
        state: say("row.state", { state: row.state }),
        reason: briefly(row.reason, 300),
      });
    });
  const count = failed + skipped + unknown - troubles.length;
  const preview = job.plannedAt === undefined ? undefined : jobs.preview(job.id, language);
  const evidence = preview && evidenceLines(job, preview, new FieldWords(job, language));
  const lines = [
    job.reason && oneLine(job.reason, 600),
    ...(listsRows(job) && job.counts.done > 0 ? foundLines(job, jobs, language) : []),
    ...timingLines(job, language),
    originLine(job, language),
    preview && !job.bundle.imports && filesLine(preview, say),
    // An import that changes nothing has had no card to say how its file was read.
    ...(job.bundle.imports && preview && !job.approver && job.state === "done"
      ? [...preview.matching, ...preview.warnings].map((line) => oneLine(line, 600))
      : []),
    ...(evidence?.losses ?? []),
    ...troubles,
    count > 0 && say("list.andMore", { count }),
    ...(preview && hasEnded(job) ? unmatchedLines(preview, say) : []),
    ...(evidence?.lines ?? []),
  ];
  return {
    title: say("report.title", { name: jobName(job, language), outcome: headline(job, language) }),
    lines: present(lines),
  };
}

function headline(job: Job, language: Language): string {
  const say = sayIn(language);
  const { state, counts } = job;
  if (listsRows(job) && isAlert(job.bundle) && wentWell(job)) {
    const records = new FieldWords(job, language).records(counts.done);
    return counts.done > 0 ? say("alert.found", { records }) : say("alert.none");
  }
  if (state === "done" && counts.total === 0) return say("report.nothing");
  return say("report.outcome", { state, counts: countsLine(counts, say, hasEnded(job)) });
}

export function reportText({ title, lines }: Report): string {
  return [title, ...lines].join("\n");
}
