import { mask } from "../config/mask.ts";
import { worded } from "../messages/index.ts";
import type { ToolResult } from "../tools/call.ts";
import type { Planning } from "../tools/index.ts";
import { showCellQuestion } from "./cell-questions.ts";
import { closeCorrected } from "./closing.ts";
import type { WorkContext } from "./parts.ts";

/** What it takes to show a tool's result. */
export type ResultParts = Pick<
  WorkContext,
  "caller" | "outbox" | "locales" | "questions" | "cards" | "jobs" | "plansBefore"
>;

/** What it takes to call a tool and show its result. */
export type CallParts = ResultParts & Pick<WorkContext, "dispatcher" | "signal">;

const LONGEST_TOLD = 1500;

/** Calls a tool for the person, with no model, and shows its result. A failure is thrown. */
export async function callTool(context: CallParts, name: string, args: object): Promise<ToolResult> {
  const { dispatcher, caller, signal } = context;
  const result = await dispatcher.attempt(caller, name, args, { signal });
  showResult(context, result, false);
  return result;
}

/** Makes a plan, and shows its card or the approval that has to come first. */
export async function showNewPlan(
  { dispatcher, cards, caller, signal }: Pick<WorkContext, "dispatcher" | "cards" | "caller" | "signal">,
  planning: Planning,
): Promise<void> {
  const planned = await dispatcher.plan(caller, planning, signal);
  if ("approval" in planned) cards.showApproval(caller.conversation, planned.approval, false);
  else if (planned.job.state === "planned") cards.showJob(caller.conversation, planned.job);
}

/**
 * Sends what a tool result holds for the person: its files, and the card that it waits on. With `continues`, the model
 * goes on once that card is answered.
 */
export function showResult(context: ResultParts, result: ToolResult, continues: boolean): void {
  const { outbox, cards, jobs, questions, caller } = context;
  const { conversation } = caller;
  const { cellQuestion, files = [], table, waitsFor } = result;
  if (cellQuestion) showCellQuestion(context, questions.get(cellQuestion));
  if (table) outbox.post(conversation, { kind: "card", card: table });
  for (const file of files) outbox.post(conversation, { kind: "file", file });
  if (!waitsFor) return;
  if ("approval" in waitsFor) return cards.showApproval(conversation, waitsFor.approval, continues);
  const job = jobs.get(waitsFor.job);
  if (job.state !== "planned") return;
  closeCorrected(context, job);
  cards.showJob(conversation, job, continues);
}

/** Shows a result, and has the model go on from it unless it waits for a person. */
export function goOnFrom(context: ResultParts & Pick<WorkContext, "queue">, words: string, result: ToolResult): void {
  const { conversation, person, profile } = context.caller;
  showResult(context, result, true);
  if (result.status === "waiting") return;
  const text = mask(`${words}\n${result.text}`);
  context.queue.add(conversation, person, { kind: "outcome", text, image: result.image, profile });
}

/** What a person is told of a result, where no model puts it in its own words. */
export function toldOf(
  { locales, caller }: Pick<WorkContext, "locales" | "caller">,
  { said, text }: ToolResult,
): string {
  return worded(said ?? text, locales.in(caller.conversation).language).slice(0, LONGEST_TOLD);
}

/** The id of the job that a result waits for, or has run. */
export function jobOf({ waitsFor, job }: ToolResult): string | undefined {
  return waitsFor && "job" in waitsFor ? waitsFor.job : job;
}
