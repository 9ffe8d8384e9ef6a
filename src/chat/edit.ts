import { InputError, PincerError } from "../errors.ts";
import { isExpression } from "../expressions/index.ts";
import { type Job, parseRecipe } from "../jobs/index.ts";
import type { StoredCard } from "./cards/index.ts";
import type { Form } from "./message.ts";
import type { ChatParts, Context } from "./parts.ts";

type Values = Record<string, unknown>;

const CHANGES = ["add", "set"] as const;

export function isOpen({ approvals, jobs }: ChatParts, { kind, subject }: StoredCard): boolean {
  return kind === "approval" ? approvals.get(subject).state === "waiting" : jobs.get(subject).state === "planned";
}

function requireOpen(parts: ChatParts, card: StoredCard): void {
  if (!isOpen(parts, card)) throw new PincerError("That card was already answered, so it cannot be edited.");
}

const asText = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));

export function editableFields(parts: ChatParts, card: StoredCard): Form["fields"] {
  requireOpen(parts, card);
  return Object.entries(editableValues(parts, card)).map(([name, value]) => ({ name, value: asText(value) }));
}

/** A call's arguments; or a recipe's inputs, and the values that it spells out. */
function editableValues({ approvals, jobs }: ChatParts, { kind, subject }: StoredCard): Values {
  if (kind === "approval") return approvals.get(subject).args;
  const job = jobs.get(subject);
  if (job.origin === "call") return jobs.preview(subject).call?.args ?? {};
  const { recipe } = job.bundle;
  const inputs = recipe.inputs.filter(({ type }) => type !== "table").map(({ name }) => [name, job.inputs[name]]);
  const literals = CHANGES.flatMap((change) =>
    Object.entries(recipe[change] ?? {}).flatMap(([field, value]) =>
      isExpression(value) ? [] : [[`${change}.${field}`, value]],
    ),
  );
  return Object.fromEntries([...inputs, ...literals]);
}

/** Text stays text where the value was text; otherwise it is read as JSON if it can be. */
function revive(text: string, old: unknown): unknown {
  if (typeof old === "string" || old === undefined) return text;
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Makes a new card with the changed values. The old one stays good until the new one stands. */
export async function applyEdit(context: Context, card: StoredCard, typed: Record<string, string>): Promise<void> {
  requireOpen(context, card);
  const old = editableValues(context, card);
  const changed = Object.entries(typed).filter(([name, text]) => text !== asText(old[name]));
  const changes = Object.fromEntries(changed.map(([name, text]) => [name, revive(text, old[name])]));
  try {
    await (card.kind === "approval" ? editApproval : editJob)(context, card, changes);
  } catch (error) {
    if (error instanceof InputError) context.cards.expectEdit(card, context.caller.person);
    throw error;
  }
}

async function editApproval(context: Context, card: StoredCard, changes: Values): Promise<void> {
  const { approvals, dispatcher, cards, signal } = context;
  const { caller, tool, args, resume } = approvals.get(card.subject);
  const { waitsFor } = await dispatcher.attempt(caller, tool, { ...args, ...changes }, { signal, resume, draft: true });
  approvals.answer(card.subject, "replaced", context.caller.person);
  cards.refresh(card.subject);
  if (waitsFor && "approval" in waitsFor) cards.showApproval(card.conversation, waitsFor.approval, card.continues);
}

async function editJob(context: Context, card: StoredCard, changes: Values): Promise<void> {
  const { jobs, cards, people, caller } = context;
  const fresh = await planAgain(context, jobs.get(card.subject), changes);
  if (!isOpen(context, card) && fresh.state === "planned")
    jobs.cancel(fresh.id, "The plan it edits was answered first");
  requireOpen(context, card);
  jobs.cancel(card.subject, `Edited by ${people.nameOf(caller.person)}: see ${fresh.id}`);
  if (fresh.state === "planned") cards.showJob(card.conversation, fresh, card.continues);
}

function planAgain({ jobs, caller, signal }: Context, job: Job, changes: Values): Promise<Job> {
  const { site, profile, conversation, concurrency, bundle } = job;
  const by = { conversation, profile, asker: caller.person };
  const [skill] = bundle.skills;
  if (job.origin === "call" && skill) {
    return jobs.planCall({ ...by, skill, site, args: { ...jobs.preview(job.id).call?.args, ...changes } });
  }
  const recipe = structuredClone(bundle.recipe);
  const inputs = { ...job.inputs };
  for (const [name, value] of Object.entries(changes)) {
    const change = CHANGES.find((prefix) => name.startsWith(`${prefix}.`));
    const values: Values | undefined = change && recipe[change];
    const field = name.slice(`${change}.`.length);
    if (values && Object.hasOwn(values, field)) values[field] = value;
    else inputs[name] = value;
  }
  const edited = { ...bundle, recipe: parseRecipe(recipe, "The edited recipe") };
  return jobs.plan({ ...by, bundle: edited, inputs, concurrency }, signal);
}

/** Closes a card that the person wants changed in words, so that the model can make the next one. */
export function withdraw({ approvals, jobs, cards, people }: ChatParts, card: StoredCard, person: string): void {
  if (card.kind === "approval") approvals.answer(card.subject, "replaced", person);
  else jobs.cancel(card.subject, `Edited by ${people.nameOf(person)}`);
  cards.refresh(card.subject);
}
