import type { CellQuestion } from "../datastore/index.ts";
import { PincerError } from "../errors.ts";
import type { Job } from "../jobs/index.ts";
import { message, type Text, worded } from "../messages/index.ts";
import type { StoredQuestion } from "../tools/index.ts";
import { sayIn } from "../tools/wording/index.ts";
import type { Receipt } from "./channel.ts";
import { splitId } from "./conversations.ts";
import type { ChatParts } from "./parts.ts";

/** Begins the id of a button that answers a question, as in `cell:ID:0`. */
export const CELL_BUTTON = "cell:";

/** Asks how to read an ambiguous cell. After a tap the other buttons stay, so that a wrong one can be put right. */
export function showCellQuestion(
  { outbox, locales }: Pick<ChatParts, "outbox" | "locales">,
  asked: StoredQuestion,
): void {
  const { id, caller, choices, answer, trigger } = asked;
  const { language } = locales.in(caller.conversation);
  const say = sayIn(language);
  const chosen = choices.find(({ value }) => value === answer);
  const card = {
    title: say(trigger ? "cell.askForRun" : "cell.ask", { id: trigger }),
    lines: [worded(asked.text, language), ...(chosen ? [say("cell.chosen", { reading: chosen.label })] : [])],
    footer: [say(trigger ? "cell.holdsForRuns" : "cell.holdsHere", { id: trigger })],
    buttons: choices.flatMap(({ value, label }, at) =>
      value === answer ? [] : { id: `${CELL_BUTTON}${id}:${at}`, label },
    ),
  };
  outbox.post(caller.conversation, { kind: "card", card }, `${CELL_BUTTON}${id}`);
}

/** Asks in place of the report of a schedule's or hook's job that could not be planned. */
export function askAboutRun(
  parts: Pick<ChatParts, "outbox" | "locales" | "questions">,
  job: Job,
  question: CellQuestion,
  conversation: string,
): void {
  const caller = { conversation, person: job.asker, profile: job.profile };
  const again = { planning: { kind: "retry", job: job.id } } as const;
  showCellQuestion(parts, parts.questions.add({ ...question, caller, trigger: job.trigger?.id, again }, job.id));
}

/** Stores the reading that a person tapped, and queues the plan that waited for it. */
export function tapReading(
  parts: Pick<ChatParts, "questions" | "people" | "outbox" | "locales" | "queue">,
  person: string,
  button: string,
): Receipt<Text> {
  const [, id = "", index] = button.split(":");
  const asked = parts.questions.get(id);
  const { conversation, person: asker } = asked.caller;
  if (splitId(conversation)[0] !== splitId(person)[0]) throw new PincerError(message("cell.questionExpired"));
  // An answer for a schedule decides what later runs write unasked.
  if (parts.people.roleOf(person) !== "operator" && (asked.trigger || person !== asker)) {
    throw new PincerError(message("cell.operatorAnswers"));
  }
  if (asked.choices[Number(index)]?.value === asked.answer) return {};
  showCellQuestion(parts, parts.questions.answer(asked, Number(index)));
  parts.queue.add(conversation, asked.trigger ? person : asker, { kind: "answered", question: id });
  return {};
}
