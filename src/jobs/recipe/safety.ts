import { usesVariable } from "../../expressions/index.ts";
import type { RowCall } from "../../resources/index.ts";
import { riskOf, usesIdempotencyKey } from "../../skills/index.ts";
import type { Header } from "../job.ts";
import type { Findings } from "../journal/journal.ts";
import { templateOf } from "./arguments.ts";
import { type Bundle, skillOf } from "./bundle.ts";
import { createsUnmatched, fieldNames, type Operation, operationOf } from "./operation.ts";
import type { Step } from "./steps.ts";

/** A UUID that is the same each time a row's call is sent, and that no other call has. */
export function idempotencyKey({ nonce }: Pick<Header, "nonce">, position: number, step = 0): string {
  return nonce.slice(0, -6) + (position + step * 2 ** 20).toString(16).padStart(6, "0").slice(-6);
}

/** A UUID for a request of several rows. Other rows or other values give another. */
export function batchKey({ nonce }: Pick<Header, "nonce">, content: unknown): string {
  return nonce.slice(0, -12) + Bun.hash(JSON.stringify(content)).toString(16).padStart(16, "0").slice(-12);
}

export function canReadBack({ read, source, resource }: Operation): boolean {
  return read !== undefined || source.skill !== undefined || resource !== undefined;
}

/** Whether a call takes its record away. A recipe's own action says so only by its method or its risk. */
export function deletes(bundle: Bundle, { effect, call, fields }: Step): boolean {
  if (bundle.resource || fields.length > 0) return effect === "delete";
  const skill = skillOf(bundle, call);
  return skill.api.method === "DELETE" || (riskOf(skill) === "dangerous" && /delete|remove|destroy/i.test(skill.id));
}

/** Whether a call comes before a create's last. What it makes may be no record yet, so it cannot be looked for. */
export function makesPart({ calls }: Operation, { effect, call }: Step): boolean {
  return effect === "create" && call !== calls.create.at(-1);
}

/**
 * Whether a job can be undone. A recipe's own action must send the new values for that, which it does not where it
 * sends an input as the difference, or is a verb such as "publish".
 */
export function isUndoable(bundle: Bundle, { unsent, fixedDifference }: Findings): boolean {
  const operation = operationOf(bundle);
  const { action, calls } = operation;
  if (!action) return false;
  if (operation.delete) return calls.create.length > 0;
  if (operation.create !== undefined) return calls.delete.length > 0;
  const someSent = fieldNames(operation).some((name) => !unsent.includes(name));
  return (someSent && !fixedDifference) || createsUnmatched(operation);
}

/**
 * A write may be sent twice if it has an idempotency key, or holds absolute values that can be checked first.
 * A key does not cover a `shared` request, whose rows may go with others the next time.
 */
export function isRepeatable(
  { bundle, recipe }: { bundle: Bundle; recipe: Operation },
  { effect, call, fields }: Step,
  { fixedDifference, shared = false }: Pick<Findings, "fixedDifference"> & { shared?: boolean },
): boolean {
  if (!shared && usesIdempotencyKey(skillOf(bundle, call))) return true;
  if (effect !== "update") return effect === "delete";
  return sendsAbsoluteValues(call, { fixedDifference }) && fields.length > 0 && canReadBack(recipe);
}

/** Whether a call sends the new values themselves, and neither a difference nor an old value to compare. */
export function sendsAbsoluteValues(call: RowCall, { fixedDifference }: Pick<Findings, "fixedDifference">): boolean {
  return !usesVariable(templateOf(call), "old") && !fixedDifference;
}
