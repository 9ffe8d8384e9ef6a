import { SECOND } from "../../clock.ts";
import { InputError } from "../../errors.ts";
import type { Caller, ToolResult } from "../../tools/call.ts";
import { type Approval, isApprovalId, jobResult } from "../../tools/index.ts";
import { progressLine } from "../../tools/wording/index.ts";
import type { Parts } from "../parts.ts";

const POLL_INTERVAL = SECOND / 20;

/** What became of a job or a stored call, after waiting at most `seconds` for that. */
export async function outcomeOf(
  parts: Pick<Parts, "clock" | "jobs" | "approvals" | "chat" | "marks" | "datastore">,
  caller: Caller,
  { id, seconds }: { id: string; seconds: number },
  signal: AbortSignal,
): Promise<ToolResult> {
  const { clock, jobs, approvals } = parts;
  const isOpen = (): boolean =>
    isApprovalId(id)
      ? approvals.get(id).state === "waiting" || isRunning(parts, approvals.get(id))
      : ["planned", "queued", "running"].includes(jobs.get(id).state);
  if (isApprovalId(id) && approvals.get(id).caller.conversation !== caller.conversation) {
    throw new InputError(`${id} was not asked for over this connection. A person can see it: pincer jobs show ${id}`);
  }
  const deadline = clock.now() + seconds * SECOND;
  while (isOpen() && clock.now() < deadline) await clock.sleep(POLL_INTERVAL, signal);
  return isApprovalId(id) ? ofStoredCall(parts, approvals.get(id)) : ofJob(parts, caller, id);
}

function isRunning({ chat }: Pick<Parts, "chat">, { state, result, caller }: Approval): boolean {
  return state === "approved" && !result && chat.isServing(caller.conversation);
}

function ofStoredCall(parts: Pick<Parts, "chat">, approval: Approval): ToolResult {
  const { id, state, result, resume, risk } = approval;
  const { title } = risk.question;
  if (result) {
    const next = "\nThat was one step towards the goal. Call browser_ai_browse again to go on.";
    return resume ? { ...result, text: result.text + next } : result;
  }
  if (state === "waiting") return { status: "waiting", text: title, waitsFor: { approval: id } };
  if (isRunning(parts, approval)) return { status: "waiting", text: `${id} is approved and still runs: ${title}` };
  if (state === "approved") {
    return { status: "error", text: `${id} was approved, but the gateway stopped while it ran. Check: ${title}` };
  }
  return { status: "error", text: `${id} was ${state}, and not done: ${title}` };
}

function ofJob(parts: Pick<Parts, "jobs" | "marks" | "datastore">, caller: Caller, id: string): ToolResult {
  const job = parts.jobs.get(id);
  if (job.site) parts.marks.mark(caller, "read", job.site);
  if (job.state !== "running" && job.state !== "queued") return jobResult(parts, caller.conversation, job);
  const text = `Job ${id} is ${job.state}: ${progressLine(job.counts)}. Call get_outcome for its report.`;
  return { status: "waiting", text };
}
