import { PincerError } from "../errors.ts";
import { message, type Text } from "../messages/index.ts";
import { offersOfCall } from "../tools/index.ts";
import { sayIn } from "../tools/wording/index.ts";
import type { StoredCard } from "./cards/index.ts";
import { VERBS, type Verb } from "./cards/views.ts";
import { CELL_BUTTON, tapReading } from "./cell-questions.ts";
import type { Receipt } from "./channel.ts";
import { howToMove } from "./commands/timed.ts";
import { splitId } from "./conversations.ts";
import { editableFields, mayChange, type OpenCardParts } from "./edit.ts";
import { cardText } from "./message.ts";
import type { ChatParts } from "./parts.ts";

export type TapParts = OpenCardParts &
  Pick<ChatParts, "queue" | "outbox" | "locales" | "questions" | "dispatcher" | "agent" | "channels">;

/** Acts on a button. Whatever takes time is put in the inbox, so a tap never waits. */
export function tap(parts: TapParts, person: string, button: string): Receipt<Text> {
  if (button.startsWith(CELL_BUTTON)) return tapReading(parts, person, button);
  const [id = "", name] = button.split(":");
  const verb = VERBS.find((known) => known === name);
  const card = cardFor(parts, person, id, verb);
  if (verb === "edit") return beginEdit(parts, person, card);
  if (card.kind === "approval") return { notice: answerApproval(parts, person, card.subject, verb) };
  return { notice: steerJob(parts, person, card, verb) };
}

export function submitForm(
  parts: TapParts,
  person: string,
  form: string,
  values: Record<string, string>,
): Receipt<Text> {
  const card = cardFor(parts, person, form, "edit");
  parts.queue.add(card.conversation, person, { kind: "edit", card: card.id, values });
  return {};
}

function cardFor(parts: OpenCardParts, person: string, id: string, verb: Verb | undefined): StoredCard {
  const card = parts.cards.get(id);
  if (!card || !verb || splitId(card.conversation)[0] !== splitId(person)[0]) {
    throw new PincerError(message("tap.invalid"));
  }
  if (parts.people.roleOf(person) === "operator" || verb === "details") return card;
  if ((verb === "edit" || verb === "cancel") && mayChange(parts, person, card)) return card;
  throw new PincerError(message("tap.operatorOnly", { id: card.subject }));
}

/** Approves or cancels a stored call. The CLI and the console answer through it too, so that the card follows. */
export function answerApproval(
  parts: Pick<ChatParts, "approvals" | "people" | "dispatcher" | "cards" | "queue" | "agent">,
  person: string,
  id: string,
  verb: Verb | undefined,
): Text {
  const approved = verb === "approve" || verb === "always";
  const approval = parts.approvals.get(id);
  const asker = approval.caller.person;
  const isOffered = offersOfCall(approval).some((offer) => offer === verb);
  if (approval.state === "waiting" && !isOffered) throw new PincerError(message("tap.invalid"));
  if (approved && !parts.people.roleOf(asker)) {
    throw new PincerError(message("tap.askerGone", { name: parts.people.nameOf(asker) }));
  }
  const { caller, risk } = approved
    ? parts.dispatcher.approve(id, person, verb === "always" ? "always" : "task")
    : parts.approvals.answer(id, "cancelled", person);
  parts.cards.refresh(id);
  if (approved) parts.queue.add(caller.conversation, caller.person, { kind: "approved", approval: id });
  else parts.agent.note(caller.conversation, `The person cancelled this, and it was not done: ${risk.question.title}`);
  return message("tap.done", { verb: approved ? "approve" : "cancel" });
}

function steerJob(
  parts: Pick<ChatParts, "jobs" | "queue" | "people" | "cards" | "locales" | "outbox">,
  person: string,
  card: StoredCard,
  verb?: Verb,
): Text | undefined {
  const { jobs, queue, people, cards, locales } = parts;
  const { subject, conversation } = card;
  if (verb === "cancel" && jobs.get(subject).state === "running") {
    cards.askToCancel(card, true);
    return message("card.confirmOnTheCard");
  }
  switch (verb) {
    case "approve":
      requireUnanswered(parts, subject, person);
      jobs.approve(subject, person);
      return message("tap.done", { verb });
    case "pause":
      jobs.pause(subject);
      return message("tap.done", { verb });
    case "resume":
      jobs.resume(subject);
      return message("tap.done", { verb });
    case "cancel":
    case "stop":
      jobs.cancel(subject, message("plan.cancelledBy", { name: people.nameOf(person) }));
      return message("tap.done", { verb: "cancel" });
    case "keep":
      jobs.timed.keep(subject);
      return message("timed.kept");
    case "move":
      parts.outbox.say(conversation, howToMove(jobs.require(subject, verb), locales.of(person).timezone));
      return undefined;
    case "goOn":
      cards.askToCancel(card, false);
      return undefined;
    case "details":
      cards.showDetails(card, locales.of(person).language);
      return undefined;
    case "end":
    case "login":
    case "undo":
    case "retry":
      jobs.require(subject, verb);
      queue.add(conversation, person, { kind: verb, job: subject });
      return undefined;
    default:
      throw new PincerError(message("tap.invalid"));
  }
}

/** Refuses a second answer to a plan, and says who gave the first. */
function requireUnanswered(
  { jobs, people, locales }: Pick<ChatParts, "jobs" | "people" | "locales">,
  id: string,
  person: string,
): void {
  const { approver, state, reason = "" } = jobs.get(id, locales.of(person).language);
  if (approver) throw new PincerError(message("tap.alreadyApproved", { id, name: people.nameOf(approver) }));
  if (state === "cancelled") throw new PincerError(message("tap.alreadyCancelled", { id, reason }));
}

function beginEdit(parts: TapParts, person: string, card: StoredCard): Receipt<Text> {
  const fields = editableFields(parts, card);
  const { language } = parts.locales.of(person);
  const say = sayIn(language);
  if (parts.channels.get(splitId(person)[0])?.forms && fields.length > 0) {
    return { form: { id: card.id, title: say("tap.editTitle"), fields, language } };
  }
  parts.cards.expectEdit(card, person);
  const inWords = parts.agent.available ? [say("tap.editInWords")] : [];
  const lines = fields.map(({ name, value }) => `${name}=${value.slice(0, 300)}`);
  const title = say(fields.length > 0 ? "tap.editValues" : "tap.editNothing");
  parts.outbox.say(card.conversation, cardText({ title, lines, footer: inWords }));
  return {};
}
