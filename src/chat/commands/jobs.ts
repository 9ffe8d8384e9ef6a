import { InputError } from "../../errors.ts";
import type { Job } from "../../jobs/index.ts";
import { message } from "../../messages/index.ts";
import { isApprovalId } from "../../tools/index.ts";
import { jobLine, latestJobs } from "../../tools/wording/index.ts";
import type { WorkContext } from "../parts.ts";
import type { Command } from "./command.ts";
import { historyWords, partToUndo } from "./history.ts";

type JobParts = Pick<WorkContext, "jobs" | "queue" | "cards" | "history" | "people" | "locales" | "caller">;

const JOBS_SEARCHED = 50;

function undo(context: JobParts, args: string): undefined {
  const { jobs, queue } = context;
  const { conversation, person } = context.caller;
  const [id = ""] = args.split(/\s/);
  const wrote = ({ kind, counts, dryRun }: Job): boolean => kind !== "undo" && counts.done > 0 && !dryRun;
  const job = id || jobs.list({ conversation, limit: JOBS_SEARCHED }).find(wrote)?.id;
  if (!job) throw new InputError(message("chat.nothingToUndo"));
  queue.add(conversation, person, { kind: "undo", job, ...partToUndo(context, job, args.slice(id.length).trim()) });
}

function retry({ jobs, queue, caller: { conversation, person } }: JobParts, id: string): undefined {
  const ran = ({ approver, state }: Job): boolean => approver !== undefined || state !== "cancelled";
  const latest = jobs.list({ conversation, limit: JOBS_SEARCHED }).filter(ran);
  const job = id || latest.find((one) => jobs.offers(one.id).includes("retry"))?.id;
  if (!job) throw new InputError(message("history.nothingToRetry"));
  queue.add(conversation, person, { kind: "retry", job });
}

function list(context: JobParts, text: string): string {
  const { jobs, locales, caller } = context;
  if (!text) return latestJobs(jobs, locales.of(caller.person).language);
  return historyWords(context).jobsFound(context, text);
}

function settle({ jobs, locales, caller }: JobParts, args: string): string {
  const [, id, key, state] = /^(\S+)\s+(.+)\s+(done|failed)$/s.exec(args) ?? [];
  if (!id || !key) throw new InputError(message("chat.settleUsage"));
  jobs.settle(id, key, state === "done" ? "done" : "failed", caller.person);
  return jobLine(jobs.get(id), locales.of(caller.person).language);
}

export const jobCommands: Command<JobParts>[] = [
  {
    name: "jobs",
    usage: "[TEXT]",
    description: message("command.jobs"),
    run: list,
  },
  {
    name: "job",
    usage: "JOB",
    description: message("command.job"),
    run({ jobs, cards, caller }, id) {
      if (!isApprovalId(id)) cards.showJob(caller.conversation, jobs.get(id));
      else if (caller.role === "operator") cards.showApproval(caller.conversation, id, false);
      else throw new InputError(message("job.operatorsRequest"));
      return undefined;
    },
  },
  { name: "undo", usage: "[JOB] [key=KEY] [field=FIELD]", description: message("command.undo"), run: undo },
  { name: "retry", usage: "[JOB]", description: message("command.retry"), run: retry },
  {
    name: "settle",
    usage: "JOB KEY done|failed",
    description: message("command.settle"),
    operator: true,
    run: settle,
  },
];
