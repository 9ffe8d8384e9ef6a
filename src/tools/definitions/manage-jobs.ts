import { z } from "zod";
import { timeText } from "../../jobs/index.ts";
import type { Caller } from "../call.ts";
import { leaveOut, openPlanOf, riskOfLeavingOut } from "../leave-out.ts";
import type { ToolParts } from "../parts.ts";
import { riskOfPlan } from "../planning.ts";
import type { Question } from "../policy.ts";
import { defineTool, type Tool } from "../tool.ts";
import { describeOutcome, jobLine, jobName, latestJobs, present, reportText, sayIn } from "../wording/index.ts";

const text = z.string().optional();

// Approving and resuming are a person's alone: a pause may be all that keeps a wrong recipe from the other rows.
const input = z
  .object({
    action: z.enum(["list", "show", "rows", "pause", "cancel", "undo", "retry", "leave_out", "move", "end", "keep"]),
    job: text,
    where: text,
    keys: z.array(z.coerce.string()).optional(),
    at: text,
    until: text,
  })
  .refine(({ action, job }) => action === "list" || action === "leave_out" || job, {
    path: ["job"],
    message: "is required",
  });

type Call = z.output<typeof input> & { timezone: string };

/** A timed change was approved with its times, so only a person may give it others. */
function timingQuestion(
  { jobs, locales }: Pick<ToolParts, "jobs" | "locales">,
  call: Call,
  action: "move" | "end" | "keep",
  by: Caller,
): Question {
  const { language } = locales.of(by.person);
  const say = sayIn(language);
  const job = jobs.require(call.job ?? "", action);
  const { at, until } = action === "move" ? jobs.timed.moved(job.id, call) : {};
  return {
    title: say("timed.ask", { action, name: `${jobName(job, language)} (${job.id})` }),
    level: "moderate",
    lines: present([
      call.at && at !== undefined && say("timed.starts", { time: timeText(at, call.timezone) }),
      call.until && until !== undefined && say("timed.ends", { time: timeText(until, call.timezone) }),
    ]),
  };
}

export function manageJobs(parts: Pick<ToolParts, "jobs" | "locales" | "home">): Tool {
  const { jobs, locales } = parts;
  return defineTool({
    name: "manage_jobs",
    description:
      "Look at jobs, or halt one. undo and retry (which also finishes a cancelled job) plan a new job. " +
      "leave_out takes rows out of the open plan, by where or by keys or names. " +
      "A timed change can move (at, until), end now, or keep its values.",
    input,
    prepare: (call, { caller }): Call => ({
      ...call,
      job: call.job ?? (call.action === "leave_out" ? openPlanOf(parts, caller) : undefined),
      timezone: locales.of(caller.person).timezone,
    }),
    risk(call, { caller }) {
      const { action, job = "" } = call;
      if (action === "undo" || action === "retry")
        return riskOfPlan(jobs, { kind: action, job }, parts.locales.in(caller.conversation).language);
      if (action === "leave_out")
        return riskOfLeavingOut(
          jobs.require(job, "leaveOut"),
          call,
          caller,
          parts.locales.in(caller.conversation).language,
        );
      if (action === "move" || action === "end" || action === "keep") {
        return { kind: "ask", question: timingQuestion(parts, call, action, caller) };
      }
      return { kind: action === "pause" || action === "cancel" ? "operator" : "none" };
    },
    async run(call, { caller: { conversation, person }, signal, textTokens }) {
      const { action, job: id = "" } = call;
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
          return { job: await jobs.undo(id, { ...by, keys: call.keys }) };
        case "retry":
          return { job: await jobs.retry(id, { ...by, textTokens }, signal) };
        case "leave_out":
          return leaveOut(parts, id, call, signal);
        case "move":
          return { text: jobLine(jobs.timed.move(id, call)) };
        case "keep":
          return { text: jobLine(jobs.timed.keep(id)) };
        case "end":
          return { text: jobLine(await jobs.settled((await jobs.timed.end(id, signal)).id, signal)) };
      }
    },
  });
}
