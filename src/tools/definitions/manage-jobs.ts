import { z } from "zod";
import type { ToolParts } from "../parts.ts";
import { riskOfPlan } from "../planning.ts";
import { defineTool, type Tool } from "../tool.ts";
import { describeOutcome, jobLine, latestJobs, reportText } from "../wording/index.ts";

// Approving and resuming are a person's alone: a pause may be all that keeps a wrong recipe from the other rows.
const input = z
  .object({ action: z.enum(["list", "show", "rows", "pause", "cancel", "undo", "retry"]), job: z.string().optional() })
  .refine(({ action, job }) => action === "list" || job, { path: ["job"], message: "is required" });

export function manageJobs({ jobs }: ToolParts): Tool {
  return defineTool({
    name: "manage_jobs",
    description: "Look at jobs, or halt one. undo and retry plan a new job, which asks for approval.",
    input,
    prepare: (call) => call,
    risk({ action, job = "" }) {
      if (action === "undo" || action === "retry") return riskOfPlan(jobs, { kind: action, job });
      return { kind: action === "pause" || action === "cancel" ? "operator" : "none" };
    },
    async run({ action, job: id = "" }, { caller: { conversation, person }, signal }) {
      const by = { asker: person, conversation };
      switch (action) {
        case "list":
          return { text: latestJobs(jobs) };
        case "show":
          return { text: reportText(describeOutcome(jobs.get(id), jobs)), read: jobs.get(id).site };
        case "rows":
          return { value: jobs.rows(id), read: jobs.get(id).site };
        case "pause":
        case "cancel":
          jobs[action](id);
          return { text: jobLine(await jobs.settled(id, signal)) };
        case "undo":
          return { job: await jobs.undo(id, by) };
        case "retry":
          return { job: await jobs.retry(id, by, signal) };
      }
    },
  });
}
