import { z } from "zod";
import { cardText } from "../../chat/message.ts";
import { SECOND } from "../../clock.ts";
import { procedure } from "../../http/procedures.ts";
import type { Approval } from "../../tools/index.ts";
import type { Parts } from "../parts.ts";
import { CLI, cliCaller, id, nothing, profile } from "./shared.ts";

const POLL_INTERVAL = SECOND / 20;

export function approvalView({ id, state, risk: { question }, result, caller }: Approval) {
  const text = cardText({ ...question, danger: question.level === "dangerous" });
  return { id, state, title: question.title, text, result, conversation: caller.conversation };
}

/** Single calls of skills, and the stored calls that wait for approval. */
export function callProcedures(
  parts: Pick<Parts, "dispatcher" | "approvals" | "library" | "chat" | "clock" | "browsers">,
) {
  const { dispatcher, approvals, library, chat, clock } = parts;
  return {
    "skills.call": procedure(id.extend({ args: z.record(z.string(), z.unknown()), profile }), (asked, signal) =>
      dispatcher.attempt(cliCaller(parts, asked.profile), library.skills.get(asked.id).id, asked.args, { signal }),
    ),
    "approvals.list": procedure(nothing, () => approvals.waiting().map(approvalView)),
    "approvals.get": procedure(id, ({ id }) => approvalView(approvals.get(id))),
    "approvals.cancel": procedure(id, ({ id }) => {
      chat.answer(id, CLI.person, "cancel");
      return approvalView(approvals.get(id));
    }),
    /** Approves a stored call, and answers once it has run. */
    "approvals.approve": procedure(id, async ({ id }, signal) => {
      chat.answer(id, CLI.person, "approve");
      const { conversation } = approvals.get(id).caller;
      while (!approvals.get(id).result && chat.isServing(conversation)) await clock.sleep(POLL_INTERVAL, signal);
      return approvalView(approvals.get(id));
    }),
  };
}
