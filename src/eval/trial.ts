import type { Usage } from "../agent/history.ts";
import { OWNER } from "../chat/index.ts";
import { SECOND } from "../clock.ts";
import { saveFile } from "../config/files.ts";
import type { Parts } from "../gateway/parts.ts";
import { openProposalsOf } from "../tools/index.ts";
import { judge } from "./judge.ts";
import { checkpointOf, outcomeSince } from "./outcome.ts";
import type { EvalRequest } from "./request.ts";

const POLL_INTERVAL = SECOND / 40;

type TrialParts = Pick<Parts, "chat" | "agent" | "jobs" | "approvals" | "home" | "clock" | "timezone">;

export interface Verdict {
  id: string;
  group: string;
  language: "en" | "zh";
  /** The person's messages, one a line. */
  request: string;
  right: boolean;
  /** Why it is a miss. */
  reason?: string;
  /** The turn ended in an error, such as a rate limit, and so may say little about the model. */
  failed: boolean;
  answer: string;
  /** The model's tool calls, each with what it was told. */
  calls: { title: string; input: string; output?: string }[];
  tokens: Usage;
}

/** Sends one request as a person of its own in a new chat, judges what comes of it, and closes its cards. */
export async function tryRequest(parts: TrialParts, asked: EvalRequest & { group: string }): Promise<Verdict> {
  const { chat, agent, home, clock } = parts;
  const { id, group, messages, file } = asked;
  // The model may see these names, so they must not hint at the answer as the request's id does.
  const address = crypto.randomUUID().slice(0, 8);
  const user = { id: `${OWNER}#${address}`, name: OWNER };
  const [conversation, person] = [`terminal:${address}`, `terminal:${user.id}`];
  const attached = file
    ? [{ id: saveFile(home, "document", file.name, file.content).path, name: file.name, image: false }]
    : [];

  let checkpoint = checkpointOf(parts, conversation);
  for (const [at, text] of messages.entries()) {
    checkpoint = checkpointOf(parts, conversation);
    const said = { kind: "message", text, files: at === 0 ? attached : [], direct: true, addressed: "yes" } as const;
    chat.door.receive("terminal", { ...said, id: crypto.randomUUID(), address, user });
    while (chat.isWorking(conversation)) await clock.sleep(POLL_INTERVAL);
  }
  const { failure, ...outcome } = await outcomeSince(parts, checkpoint);
  const reason = failure ?? judge(asked, outcome);
  const steps = chat.outbox
    .transcript(conversation)
    .flatMap(({ message }) => (message.kind === "steps" ? message.steps : []));
  for (const { close } of openProposalsOf(parts, person)) close("cancelled", person, "Judged");

  const request = messages.join("\n");
  return {
    id,
    group,
    language: /\p{Script=Han}/u.test(request) ? "zh" : "en",
    request,
    right: reason === undefined,
    reason,
    failed: failure !== undefined,
    answer: outcome.answer,
    calls: steps.map(({ title, input, output }) => ({ title, input, output })),
    tokens: agent.usage(conversation),
  };
}
