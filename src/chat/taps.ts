import { PincerError } from "../errors.ts";
import type { StoredCard } from "./cards/index.ts";
import { VERBS, type Verb } from "./cards/views.ts";
import type { Receipt } from "./channel.ts";
import { splitId } from "./conversations.ts";
import { editableFields, mayChange } from "./edit.ts";
import { cardText } from "./message.ts";
import type { ChatParts } from "./parts.ts";

/** Acts on a button. Whatever takes time is put in the inbox, so a tap never waits. */
export function tap(parts: ChatParts, person: string, button: string): Receipt {
  const [id = "", name] = button.split(":");
  const verb = VERBS.find((known) => known === name);
  const card = cardFor(parts, person, id, verb);
  if (verb === "edit") return beginEdit(parts, person, card);
  if (card.kind === "approval") return { notice: answerApproval(parts, person, card.subject, verb) };
  return { notice: steerJob(parts, person, card, verb) };
}

export function submitForm(parts: ChatParts, person: string, form: string, values: Record<string, string>): Receipt {
  const card = cardFor(parts, person, form, "edit");
  parts.queue.add(card.conversation, person, { kind: "edit", card: card.id, values });
  return {};
}

function cardFor(parts: ChatParts, person: string, id: string, verb: Verb | undefined): StoredCard {
  const card = parts.cards.get(id);
  if (!card || !verb || splitId(card.conversation)[0] !== splitId(person)[0]) {
    throw new PincerError("This button is no longer valid. Send /jobs, or ask again.");
  }
  if (parts.people.roleOf(person) === "operator") return card;
  if ((verb === "edit" || verb === "cancel") && mayChange(parts, person, card)) return card;
  throw new PincerError(`Only an operator can do that. One can open this with /job ${card.subject}.`);
}

/** Also for an answer from the CLI or the console, so that the card and its conversation follow. */
export function answerApproval(parts: ChatParts, person: string, id: string, verb: Verb | undefined): string {
  const approved = verb === "approve" || verb === "always";
  const asker = parts.approvals.get(id).caller.person;
  if (approved && !parts.people.roleOf(asker)) {
    throw new PincerError(
      `${parts.people.nameOf(asker)} no longer has access, so their request cannot run. Cancel it.`,
    );
  }
  const { caller, risk } = approved
    ? parts.dispatcher.approve(id, person, verb === "always" ? "always" : "task")
    : parts.approvals.answer(id, "cancelled", person);
  parts.cards.refresh(id);
  if (approved) parts.queue.add(caller.conversation, caller.person, { kind: "approved", approval: id });
  else parts.agent.note(caller.conversation, `The person cancelled this, and it was not done: ${risk.question.title}`);
  return approved ? "Approved" : "Cancelled";
}

function steerJob(
  parts: ChatParts,
  person: string,
  { subject, conversation }: StoredCard,
  verb?: Verb,
): string | undefined {
  const { jobs, queue, people } = parts;
  switch (verb) {
    case "approve":
      requireUnanswered(parts, subject);
      jobs.approve(subject, person);
      return "Approved";
    case "pause":
      jobs.pause(subject);
      return "Pausing";
    case "resume":
      jobs.resume(subject);
      return "Resumed";
    case "cancel":
      jobs.cancel(subject, `Cancelled by ${people.nameOf(person)}`);
      return "Cancelled";
    case "login":
    case "undo":
    case "retry":
      jobs.require(subject, verb);
      queue.add(conversation, person, { kind: verb, job: subject });
      return undefined;
    default:
      throw new PincerError("This button is no longer valid.");
  }
}

/** A late tap is told who was first. */
function requireUnanswered({ jobs, people }: ChatParts, id: string): void {
  const { approver, state, reason } = jobs.get(id);
  if (approver) throw new PincerError(`${id} was already approved by ${people.nameOf(approver)}.`);
  if (state === "cancelled") throw new PincerError(`${id} is cancelled, and nothing was sent. ${reason ?? ""}`.trim());
}

function beginEdit(parts: ChatParts, person: string, card: StoredCard): Receipt {
  const fields = editableFields(parts, card);
  if (parts.channels.get(splitId(person)[0])?.forms && fields.length > 0) {
    return { form: { id: card.id, title: "Edit", fields } };
  }
  parts.cards.expectEdit(card, person);
  const inWords = parts.agent.available ? ["Or say in words what should be different."] : [];
  const lines = fields.map(({ name, value }) => `${name}=${value.slice(0, 300)}`);
  const title =
    fields.length > 0 ? "Reply with name=value for each change. The values now:" : "This has no values to edit.";
  parts.outbox.say(card.conversation, cardText({ title, lines, footer: inWords }));
  return {};
}
