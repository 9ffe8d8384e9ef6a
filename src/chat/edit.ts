import { InputError, PincerError } from "../errors.ts";
import { isExpression } from "../expressions/index.ts";
import { type Job, LEFT_OUT, parseRecipe } from "../jobs/index.ts";
import { message } from "../messages/index.ts";
import type { ToolResult } from "../tools/call.ts";
import { guardedReads } from "../tools/definitions/plan-batch.ts";
import { proposalOf } from "../tools/index.ts";
import type { StoredCard } from "./cards/index.ts";
import { typedTimes } from "./commands/timed.ts";
import type { Form } from "./message.ts";
import type { ChatParts, WorkContext } from "./parts.ts";
import { type CallParts, showResult, toldOf } from "./results.ts";

/** What it takes to tell whether a card is open, and whose it is. */
export type OpenCardParts = Pick<ChatParts, "jobs" | "approvals" | "cards" | "people">;

type EditParts = CallParts & OpenCardParts;

type Values = Record<string, unknown>;

const CHANGES = ["add", "set"] as const;

export function isOpen(parts: OpenCardParts, { subject }: StoredCard): boolean {
  return proposalOf(parts, subject).isOpen;
}

/** An operator may answer any card, and a viewer may edit or cancel their own while it is open. */
export function mayChange(parts: OpenCardParts, person: string, card: StoredCard): boolean {
  return parts.people.roleOf(person) === "operator" || (parts.cards.askerOf(card) === person && isOpen(parts, card));
}

function requireOpen(parts: OpenCardParts, card: StoredCard): void {
  if (!isOpen(parts, card)) throw new PincerError(message("notice.cardAnswered"));
}

const asText = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

export function editableFields(parts: OpenCardParts, card: StoredCard): Form["fields"] {
  requireOpen(parts, card);
  return Object.entries(editableValues(parts, card)).map(([name, value]) => ({ name, value: asText(value) }));
}

/** A call's arguments; or a recipe's inputs, and the values that it spells out. */
function editableValues(
  { approvals, jobs }: Pick<ChatParts, "approvals" | "jobs">,
  { kind, subject }: StoredCard,
): Values {
  if (kind === "approval") return approvals.get(subject).args;
  const job = jobs.require(subject, "edit");
  if (job.origin === "call") return jobs.preview(subject).call?.args ?? {};
  const { recipe } = job.bundle;
  const inputs = recipe.inputs.filter(({ type }) => type !== "table").map(({ name }) => [name, job.inputs[name]]);
  const literals = CHANGES.flatMap((change) =>
    Object.entries(recipe[change] ?? {}).flatMap(([field, value]) =>
      isExpression(value) ? [] : [[`${change}.${field}`, value]],
    ),
  );
  return { ...typedTimes(job), ...Object.fromEntries([...inputs, ...literals]) };
}

/** Reads a typed value: as text where the old value was text, and otherwise as JSON if it can be. */
function parseTyped(text: string, old: unknown): unknown {
  if (typeof old === "string" || old === undefined) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Makes a new card with the changed values. The old one stays good until the new one stands. */
export async function applyEdit(context: EditParts, card: StoredCard, typed: Record<string, string>): Promise<void> {
  requireOpen(context, card);
  const old = editableValues(context, card);
  const changed = Object.entries(typed).filter(([name, text]) => text !== asText(old[name]));
  const changes = Object.fromEntries(changed.map(([name, text]) => [name, parseTyped(text, old[name])]));
  try {
    await (card.kind === "approval" ? editApproval : editJob)(context, card, changes);
  } catch (error) {
    if (error instanceof InputError) context.cards.expectEdit(card, context.caller.person);
    throw error;
  }
}

async function editApproval(context: EditParts, card: StoredCard, changes: Values): Promise<void> {
  const { approvals, dispatcher, cards, people, outbox, signal } = context;
  const { caller: asker, tool, args, given, resume } = approvals.get(card.subject);
  const caller = { ...asker, role: people.roleOf(asker.person) ?? "viewer" };
  const options = { signal, resume, draft: true, original: given };
  const result = await dispatcher.attempt(caller, tool, { ...args, ...changes }, options);
  requireStillOpen(context, card, result.waitsFor);
  approvals.answer(card.subject, "replaced", context.caller.person);
  cards.refresh(card.subject);
  // The new values may make a call that needs no approval.
  if (!result.waitsFor) outbox.say(card.conversation, toldOf(context, result));
  showResult(context, result, card.continues);
}

async function editJob(context: EditParts, card: StoredCard, changes: Values): Promise<void> {
  const { jobs, cards, people, caller } = context;
  const job = jobs.get(card.subject);
  if (caller.role !== "operator" && guardedReads(job.bundle).length > 0) {
    throw new PincerError(message("notice.editNeedsRead"));
  }
  const fresh = await planAgain(context, job, changes);
  requireStillOpen(context, card, fresh.state === "planned" ? { job: fresh.id } : undefined);
  jobs.cancel(job.id, message("card.editedInto", { name: people.nameOf(caller.person), id: fresh.id }));
  if (fresh.state === "planned") cards.showJob(card.conversation, leaveOutAgain(context, job, fresh), card.continues);
}

/** If the old card was answered while the new call was made ready, that call must not stay open beside it. */
function requireStillOpen(context: EditParts, card: StoredCard, fresh: ToolResult["waitsFor"]): void {
  const { approvals, jobs, caller } = context;
  if (fresh && !isOpen(context, card)) {
    if ("job" in fresh) jobs.cancel(fresh.job, message("ended.editLost"));
    else approvals.answer(fresh.approval, "cancelled", caller.person);
  }
  requireOpen(context, card);
}

/** Rows that a person left out of a plan stay out of the one that replaces it. */
function leaveOutAgain({ jobs }: Pick<WorkContext, "jobs">, old: Job, fresh: Job): Job {
  const skipped = jobs.rows(old.id, { states: ["skipped"] });
  const keys = new Set(skipped.filter(({ reason }) => reason === LEFT_OUT).map(({ key }) => key));
  if (keys.size === 0) return fresh;
  const again = jobs.rows(fresh.id, { states: ["pending"] }).filter(({ key }) => keys.has(key));
  return jobs.leaveOut(
    fresh.id,
    again.map(({ key }) => key),
  );
}

function planAgain({ jobs, signal }: Pick<WorkContext, "jobs" | "signal">, job: Job, changes: Values): Promise<Job> {
  // The asker stays, as the model goes on from the outcome in the asker's role.
  const { site, profile, conversation, asker, concurrency, bundle } = job;
  const by = { conversation, profile, asker };
  const [skill] = bundle.skills;
  if (job.origin === "call" && skill) {
    return jobs.planCall({ ...by, skill, site, args: { ...jobs.preview(job.id).call?.args, ...changes } });
  }
  const recipe = structuredClone(bundle.recipe);
  const inputs = { ...job.inputs };
  const times = typedTimes(job);
  for (const [name, value] of Object.entries(changes)) {
    const change = CHANGES.find((prefix) => name.startsWith(`${prefix}.`));
    const values: Values | undefined = change && recipe[change];
    const field = name.slice(`${change}.`.length);
    if (values && Object.hasOwn(values, field)) values[field] = value;
    else if (Object.hasOwn(times, name) && !recipe.inputs.some((input) => input.name === name))
      times[name] = `${value}`;
    else inputs[name] = value;
  }
  // A title such as "Add 10" would no longer be true.
  const edited = { ...bundle, title: undefined, recipe: parseRecipe(recipe, "The edited recipe") };
  // The zone goes along also with no times, as `$today` is the date there.
  const timezone = job.timing?.timezone ?? job.timezone;
  const asked = timezone ? { ...times, timezone } : undefined;
  return jobs.plan({ ...by, bundle: edited, inputs, concurrency, times: asked, textsOf: job.id }, signal);
}

/** Closes a card that the person had changed in words, now that the model has made the next one. */
export function withdraw(parts: OpenCardParts, { subject }: StoredCard, person: string): void {
  proposalOf(parts, subject).close("replaced", person, message("plan.edited", { name: parts.people.nameOf(person) }));
  parts.cards.refresh(subject);
}
