import { message, worded } from "../messages/index.ts";
import { isChat } from "./conversations.ts";
import { sendPrivately } from "./login.ts";
import type { WorkContext } from "./parts.ts";
import { type CallParts, goOnFrom, showResult, toldOf } from "./results.ts";

type ApprovedParts = CallParts & Pick<WorkContext, "approvals" | "queue" | "agent" | "channels">;

/** Runs a stored call that was approved, and tells its outcome wherever it has a card. */
export async function runApproved(context: ApprovedParts, id: string): Promise<void> {
  const { approvals, dispatcher, cards, queue, outbox, agent, signal } = context;
  const approval = approvals.get(id);
  // The asker's role may have changed while the call waited.
  const caller = { ...approval.caller, role: context.caller.role };
  const { conversation, person, profile } = caller;
  const result = await dispatcher.runApproved({ ...approval, caller }, signal);
  approvals.recordResult(id, result);
  const { secret } = result;
  const approver = { ...caller, person: approval.answeredBy ?? person, role: "operator" } as const;
  const { language } = context.locales.of(approver.person);
  if (secret) await sendPrivately({ ...context, caller: approver }, async () => worded(secret, language));

  const failed = result.status === "error";
  const outcome = message("notice.approved", { failed, title: approval.risk.question.title });
  const words = worded(outcome);
  const told = toldOf({ ...context, caller }, result);
  const shown = cards.about(id);
  for (const other of new Set(shown.map((card) => card.conversation))) {
    const heading = worded(outcome, context.locales.in(other).language);
    if (other !== conversation) outbox.say(other, failed || result.waitsFor ? `${heading}\n${told}` : heading);
  }
  if (!isChat(conversation)) return;

  const continues = shown.some((card) => card.continues);
  if (approval.resume) {
    const { goal, log } = approval.resume;
    showResult(context, result, true);
    const step = `${words}. ${result.text.slice(0, 600)}`;
    return queue.add(conversation, person, { kind: "browse", goal, log: [...log, step], profile });
  }
  // The person hears of a failure from code, whatever the model makes of it.
  if (failed || (!continues && !result.waitsFor)) outbox.say(conversation, told);
  if (continues) return goOnFrom({ ...context, caller }, words, result);
  showResult(context, result, false);
  agent.note(conversation, `${words}\n${result.text}`);
}
