import { readSheet } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import type { Job, Recipe } from "../../jobs/index.ts";
import { isApprovalId } from "../../tools/index.ts";
import { jobLine, latestJobs } from "../../tools/wording/index.ts";
import { parseAssignments } from "../assignments.ts";
import type { IncomingFile } from "../channel.ts";
import type { Context } from "../parts.ts";
import { isSpreadsheet, receiveFiles } from "../received-files.ts";
import { showResult } from "../turn.ts";
import type { Command } from "./command.ts";

async function run(context: Context, args: string, files: IncomingFile[]): Promise<undefined> {
  const { library, dispatcher, caller, signal } = context;
  const [id = ""] = args.split(/\s/);
  const recipe = library.recipes.get(id);
  const given = parseAssignments(args.slice(id.length));
  const [attached] = await receiveFiles(context, files);
  const inputs = { ...given, ...(await tablesFor(context, recipe, given, attached?.file.path)) };
  showResult(context, await dispatcher.attempt(caller, "plan_batch", { recipe: id, inputs }, { signal }), false);
}

/** A table input takes the file of that name, the attached one, or else the spreadsheet that was sent last. */
async function tablesFor(
  { files, caller: { conversation } }: Context,
  { inputs }: Recipe,
  given: Record<string, string>,
  attached?: string,
): Promise<Record<string, unknown>> {
  const tables: Record<string, unknown> = {};
  const latest = files.list(conversation).find(({ name, sent }) => sent && isSpreadsheet(name))?.path;
  for (const { name, type, from } of inputs) {
    const wanted = given[name] ?? attached ?? (from ? undefined : latest);
    if (type !== "table" || !wanted || wanted.startsWith("ref_")) continue;
    const file = files.get(conversation, wanted);
    tables[name] = await readSheet(await Bun.file(file.path).bytes(), file.name);
  }
  return tables;
}

function undo({ jobs, queue, caller: { conversation, person } }: Context, id: string): undefined {
  const wrote = ({ kind, counts, dryRun }: Job): boolean => kind !== "undo" && counts.done > 0 && !dryRun;
  const job = id || jobs.list({ conversation, limit: 50 }).find(wrote)?.id;
  if (!job) throw new InputError("No job of this conversation has changed anything. Name one from /jobs: /undo JOB");
  queue.add(conversation, person, { kind: "undo", job });
}

function settle({ jobs, caller }: Context, args: string): string {
  const [, id, key, state] = /^(\S+)\s+(.+)\s+(done|failed)$/s.exec(args) ?? [];
  if (!id || !key) throw new InputError("Write it as /settle JOB KEY done, or /settle JOB KEY failed.");
  jobs.settle(id, key, state === "done" ? "done" : "failed", caller.person);
  return jobLine(jobs.get(id));
}

export const jobCommands: Command[] = [
  { name: "run", usage: "RECIPE [name=value …]", description: "Plan a saved recipe", waits: true, run },
  {
    name: "jobs",
    description: "List the latest jobs",
    run: ({ jobs }) => latestJobs(jobs),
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
