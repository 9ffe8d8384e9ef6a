import type { Job } from "../jobs/index.ts";
import type { ToolResult } from "./call.ts";
import type { ToolParts } from "./parts.ts";
import { counted, describeOutcome, describePlan, reportText } from "./wording/index.ts";

/** What the model is told of a job. Its length does not depend on the number of rows. */
export function jobResult(
  { jobs, datastore }: Pick<ToolParts, "jobs" | "datastore">,
  conversation: string,
  job: Job,
): ToolResult {
  const { id, state, counts } = job;
  if (state === "planned") {
    const { lines = [] } = describePlan(job, jobs.preview(id), "its CSV");
    const skipped = counts.skipped > 0 ? ` (${counts.skipped} more skipped)` : "";
    const waits = `Job ${id} with ${counted(counts.pending, "row")}${skipped} is waiting for approval. Nothing is written yet.`;
    return { status: "waiting", text: [waits, ...lines].join("\n"), waitsFor: { job: id } };
  }
  const data = state === "done" ? jobs.result(id) : undefined;
  const shown = data === undefined ? undefined : datastore.present(conversation, id, data);
  if (job.kind === "recipe" && !job.bundle.recipe.action && shown) return { status: "done", text: shown, data };
  const report = `Report of job ${id}. ${reportText(describeOutcome(job, jobs))}`;
  const text = shown ? `${report}\nThe site answered: ${shown}` : report;
  if (state === "paused") return { status: "waiting", text, waitsFor: { job: id } };
  return { status: state === "done" && counts.done === counts.total ? "done" : "error", text, data, job: id };
}
