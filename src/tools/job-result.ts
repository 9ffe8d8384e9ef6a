import type { Extent } from "../datastore/index.ts";
import { type Job, operationOf, type Preview } from "../jobs/index.ts";
import { message, worded } from "../messages/index.ts";
import type { ToolResult } from "./call.ts";
import type { ToolParts } from "./parts.ts";
import { briefly, counted, describeOutcome, describePlan, reportText } from "./wording/index.ts";

const EXAMPLES = 3;

/** What the model is told of a job. Its length does not depend on the number of rows. */
export function jobResult(
  { jobs, datastore }: Pick<ToolParts, "jobs" | "datastore">,
  conversation: string,
  job: Job,
): ToolResult {
  const { id, state, counts } = job;
  if (state === "planned") return planResult(job, jobs.preview(id), jobs.hasMendableWarning(id));
  const data = state === "done" ? jobs.result(id) : undefined;
  if (job.kind === "recipe" && !operationOf(job.bundle).action && data !== undefined) {
    const preview = jobs.preview(id);
    const rows = datastore.present(conversation, id, data, extentOf(job, preview));
    return { status: "done", text: [rows, job.reason ?? [], cautionsOf(job, preview)].flat().join("\n"), data };
  }
  const shown = data === undefined ? undefined : datastore.present(conversation, id, data);
  const report = `Report of job ${id}. ${reportText(describeOutcome(job, jobs))}`;
  const unseen = state === "done" && job.approvedAt === undefined ? cautionsOf(job, jobs.preview(id)) : [];
  const text = [report, ...unseen, ...(shown ? [`The site answered: ${shown}`] : [])].join("\n");
  if (state === "paused") return { status: "waiting", text, waitsFor: { job: id } };
  return { status: state === "done" && counts.done === counts.total ? "done" : "error", text, data, job: id };
}

function planResult(job: Job, preview: Preview, warns: boolean): ToolResult {
  const { id, kind, counts } = job;
  const { lines = [] } = describePlan(job, preview, "its CSV");
  const skipped = counts.skipped > 0 ? ` (${counts.skipped} more skipped)` : "";
  const waits = `Job ${id} with ${counted(counts.pending, "row")}${skipped} is waiting for approval. Nothing is written yet.`;
  const cautions = cautionsOf(job, preview);
  // A few rows or lines that fall out are usual in real data. Where most do, the recipe is more likely at fault.
  const isDoubtful = warns || counts.skipped + preview.unmatched.count > counts.pending;
  return {
    status: "waiting",
    text: [waits, ...lines, ...cautions].join("\n"),
    waitsFor: { job: id },
    doubts: kind === "recipe" && isDoubtful ? cautions : undefined,
  };
}

/** Every warning on a plan's card, in words for the model. */
function cautionsOf({ counts }: Job, { warnings, skipped, unmatched }: Preview): string[] {
  const reasons = skipped.slice(0, EXAMPLES).map(({ label, reason }) => `${briefly(label)}: ${briefly(reason, 200)}`);
  const lines = unmatched.first.slice(0, EXAMPLES).map(({ row, key, text, near }) => {
    return `line ${row}, ${briefly(key || text)}${near ? ` (nearly ${briefly(near.value)})` : ""}`;
  });
  return [
    ...warnings.map((warning) => `Warning: ${warning}`),
    ...(counts.skipped > 0 ? [`Skipped (${counts.skipped}): ${reasons.join("; ")}`] : []),
    ...(unmatched.count > 0 ? [`Lines that match no row (${unmatched.count}): ${lines.join("; ")}`] : []),
  ];
}

function extentOf({ bundle }: Job, { warnings }: Preview): Extent {
  if (warnings.includes(worded(message("plan.shifting")))) {
    return { whole: false, says: "a list that kept changing while it was read" };
  }
  const isLimited = operationOf(bundle).source.limit !== undefined;
  return { whole: true, says: `every row that the recipe selects${isLimited ? " within its limit" : ""}` };
}
