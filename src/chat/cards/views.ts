import { hasEnded, type Job, type Offer } from "../../jobs/index.ts";
import type { Language } from "../../messages/index.ts";
import { type Approval, offersOfCall, type Question } from "../../tools/index.ts";
import { oneLine, present, progressLine, type Say, sayIn } from "../../tools/wording/index.ts";
import type { Button, Card } from "../message.ts";

/** `stop` and `goOn` answer the question that Cancel asks of a running job. */
export const VERBS = [
  ...(["approve", "always", "edit", "cancel", "pause", "resume", "login", "undo", "retry"] as const),
  ...(["details", "stop", "goOn"] as const),
  ...(["move", "end", "keep"] as const),
];
export type Verb = (typeof VERBS)[number];

const MOST_FIELDS = 20;
const LONGEST_VALUE = 700;
const MOST_FOOTER_LINES = 30;

/** A button whose id is only its verb, until the card has an id of its own. */
function button(id: Verb, say: Say, danger?: boolean): Button {
  const isDangerous = id === "stop" || (id === "approve" && danger);
  const style = isDangerous ? "danger" : id === "approve" || id === "resume" ? "primary" : undefined;
  return { id, label: say(`button.${id}`), style };
}

/** The offers that are a button in a chat. Others, such as leaving rows out, need more than a tap. */
export function buttonsFor(offers: readonly (Offer | Verb)[], say: Say, danger?: boolean): Button[] {
  return offers.flatMap((offer) => VERBS.find((verb) => verb === offer) ?? []).map((verb) => button(verb, say, danger));
}

/** Draws an approval card, and tells whether anything was cut, so that the whole can go along as a file. */
export function questionCard(
  { level, fields = [], footer = [], ...question }: Question,
  language: Language,
): { card: Card; cut: boolean } {
  const shown = fields
    .slice(0, MOST_FIELDS)
    .map(({ name, value }) => ({ name: oneLine(name, 100), value: oneLine(value, LONGEST_VALUE) }));
  const cut =
    fields.length > MOST_FIELDS ||
    footer.length > MOST_FOOTER_LINES ||
    fields.some(({ value }) => value.length > LONGEST_VALUE);
  const notes = present([cut && sayIn(language)("card.shortened"), ...footer.slice(-MOST_FOOTER_LINES)]);
  return { card: { ...question, danger: level === "dangerous", fields: shown, footer: notes }, cut };
}

function withFooter(card: Card, lines: (string | false | undefined)[], buttons: Button[] = []): Card {
  return { ...card, footer: present([...(card.footer ?? []), ...lines]), buttons };
}

export function approvalView(base: Card, approval: Approval, answeredBy: string, language: Language): Card {
  const say = sayIn(language);
  const { state, risk } = approval;
  if (state !== "waiting") return withFooter(base, [say("card.answered", { state, name: answeredBy })]);
  const label = say(risk.kind === "open" ? "card.allow" : "card.allowForTask");
  const buttons = buttonsFor(offersOfCall(approval), say, base.danger).map(
    (one): Button => (one.id === "approve" && risk.kind !== "ask" ? { ...one, label, style: "primary" } : one),
  );
  return withFooter(base, [], buttons);
}

interface JobViewOptions {
  language: Language;
  approver?: string;
  /** Only a job's latest card in a conversation has the progress and the buttons. */
  live: boolean;
  offers: readonly Offer[];
  asksToCancel?: boolean;
}

export function jobView(
  base: Card,
  job: Job,
  { language, approver, live, offers, asksToCancel }: JobViewOptions,
): Card {
  const say = sayIn(language);
  const { state, counts } = job;
  const approved = approver && say("card.answered", { state: "approved", name: approver });
  const progress = approver && progressLine(counts, language);
  const ending = state !== "done" && hasEnded(job) && oneLine(job.reason ?? say("card.cancelled"), 600);
  if (!live) return withFooter(base, [approved, ending]);
  if (hasEnded(job)) return withFooter(base, [approved, progress, ending]);
  const buttons = buttonsFor(offers, say, base.danger);
  if (state === "planned")
    return withFooter(base, [], job.origin === "call" ? buttons : [...buttons, button("details", say)]);
  if (job.halting) return withFooter(base, [approved, progress, say("card.halting")], buttons);
  if (asksToCancel) {
    const question = say("card.askToCancel", { done: counts.done });
    return withFooter(base, [approved, progress, question], [button("stop", say), button("goOn", say)]);
  }
  if (state === "scheduled") return withFooter(base, [approved, say("timed.waits")], buttons);
  if (state === "queued") return withFooter(base, [approved, say("card.queued")], buttons);
  return withFooter(base, [approved, progress, state === "paused" && say("card.paused")], buttons);
}
