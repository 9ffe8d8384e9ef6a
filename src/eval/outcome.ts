import { cardText } from "../chat/message.ts";
import { isRecord } from "../expressions/index.ts";
import type { Parts } from "../gateway/parts.ts";
import type { Job, Jobs } from "../jobs/index.ts";
import type { Unattended } from "../jobs/schedules/index.ts";
import { isWrite } from "../skills/index.ts";
import type { Approval } from "../tools/index.ts";
import type { Outcome, Proposal } from "./judge.ts";
import type { Write } from "./judge-plan.ts";

/** Where a conversation stood before its last message. */
export interface Checkpoint {
  conversation: string;
  lastMessage: number;
  jobs: string[];
}

export function checkpointOf({ chat, jobs }: Pick<Parts, "chat" | "jobs">, conversation: string): Checkpoint {
  const lastMessage = chat.outbox.transcript(conversation).at(-1)?.id ?? 0;
  return { conversation, lastMessage, jobs: jobs.list({ conversation }).map(({ id }) => id) };
}

/**
 * What the conversation has produced since the checkpoint. `failure` is the error with which the turn ended, if it did.
 */
export async function outcomeSince(
  { chat, jobs, approvals, timezone }: Pick<Parts, "chat" | "jobs" | "approvals" | "timezone">,
  checkpoint: Checkpoint,
): Promise<Outcome & { failure?: string }> {
  const { conversation } = checkpoint;
  const local = (time: number | undefined): string | undefined =>
    time === undefined ? undefined : localTime(time, timezone);
  const plans = jobs.list({ conversation, states: ["planned"] }).filter(({ dryRun }) => !dryRun);
  const proposals = plans.map((job): Proposal => {
    const times = { at: local(job.timing?.at), until: local(job.timing?.until) };
    return { kind: "plan", writes: writesOf(jobs, job), isNew: !checkpoint.jobs.includes(job.id), ...times };
  });
  const calls = approvals.waiting().filter(({ caller }) => caller.conversation === conversation);
  for (const call of calls) proposals.push(await proposalOfCall(jobs, call));

  const shown = chat.outbox
    .transcript(conversation)
    .flatMap(({ id, message }) => (id > checkpoint.lastMessage ? message : []));
  const words = shown.findLast((message) => message.kind === "markdown")?.text ?? "";
  const tables = shown.flatMap((message) =>
    message.kind === "card" && !message.card.buttons?.length ? cardText(message.card) : [],
  );
  const [failure] = shown.flatMap((message) => (message.kind === "text" && message.failure ? message.text : []));
  return { proposals, answer: [words, ...tables].join("\n").trim(), failure };
}

/** A local time such as `2027-02-13 09:00`. The Swedish locale happens to spell it so. */
export function localTime(time: number, timeZone: string): string {
  return new Date(time).toLocaleString("sv", { timeZone }).slice(0, 16);
}

/** A schedule is judged by what a run of it would do today. */
async function proposalOfCall(jobs: Jobs, { tool, prepared, risk }: Approval): Promise<Proposal> {
  const { cron, spec }: { cron?: string; spec?: Unattended } = tool === "automate" ? Object(prepared) : {};
  if (!cron || !spec || "prompt" in spec.work) return { kind: "other", title: risk.question.title };
  const run = await jobs.plan({ ...spec, ...spec.work, dryRun: true });
  const selected = jobs.rows(run.id).map(({ key }) => Number(key));
  return { kind: "schedule", cron, writes: writesOf(jobs, run), selected };
}

/** What a recipe on skills, or a single call, names the resource's `saleStart`. */
const SALE_START = /^(sale\.)?startsAt$/;
const OPS_BY_METHOD: Record<string, Write["op"]> = { POST: "create", DELETE: "delete" };

/** The rows that approval would send, whether the plan is on the resource, on skills, or one call. */
function writesOf(jobs: Jobs, { id, bundle }: Job): Write[] {
  const method = bundle.resource ? undefined : bundle.skills.find(isWrite)?.api.method;
  return jobs.rows(id, { states: ["pending"] }).flatMap(({ key, op: rowOp, after, args }) => {
    const op = rowOp ?? OPS_BY_METHOD[method ?? ""] ?? "update";
    const sent = Object.keys(after).length > 0 ? after : (args ?? {});
    const edits = Array.isArray(sent.products) ? sent.products.filter(isRecord) : [sent];
    return edits.map(({ id = key, ...fields }): Write => {
      const named = Object.entries(fields).map(([name, value]) => [name.replace(SALE_START, "saleStart"), value]);
      return { op, id: Number(id), values: Object.fromEntries(named) };
    });
  });
}
