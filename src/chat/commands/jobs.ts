import { InputError } from "../../errors.ts";
import type { Job } from "../../jobs/index.ts";
import { message } from "../../messages/index.ts";
import { isApprovalId } from "../../tools/index.ts";
import { jobLine, latestJobs } from "../../tools/wording/index.ts";
import type { Context } from "../parts.ts";
import type { Command } from "./command.ts";

function undo({ jobs, queue, caller: { conversation, person } }: Context, id: string): undefined {
  const wrote = ({ kind, counts, dryRun }: Job): boolean => kind !== "undo" && counts.done > 0 && !dryRun;
  const job = id || jobs.list({ conversation, limit: 50 }).find(wrote)?.id;
  if (!job) throw new InputError(message("chat.nothingToUndo"));
  queue.add(conversation, person, { kind: "undo", job });
}

function settle({ jobs, locales, caller }: Context, args: string): string {
  const [, id, key, state] = /^(\S+)\s+(.+)\s+(done|failed)$/s.exec(args) ?? [];
  if (!id || !key) throw new InputError(message("chat.settleUsage"));
  jobs.settle(id, key, state === "done" ? "done" : "failed", caller.person);
  return jobLine(jobs.get(id), locales.of(caller.person).language);
}

export const jobCommands: Command[] = [
  {
    name: "jobs",
    description: "List the latest jobs",
    run: ({ jobs, locales, caller }) => latestJobs(jobs, locales.of(caller.person).language),
  },
  {
    name: "job",
    usage: "JOB",
    description: "Show a job's card here",
    run({ jobs, cards, caller }, id) {
      if (!isApprovalId(id)) cards.showJob(caller.conversation, jobs.get(id));
      else if (caller.role === "operator") cards.showApproval(caller.conversation, id, false);
      else throw new InputError("Only an operator can open another conversation's request.");
      return undefined;
    },
  },
  { name: "undo", usage: "[JOB]", description: "Plan the undo of a job", run: undo },
  {
    name: "settle",
    usage: "JOB KEY done|failed",
    description: "Say what became of an unknown row",
    operator: true,
    run: settle,
  },
];
