import { usesVariable } from "../../expressions/index.ts";
import { usesIdempotencyKey } from "../../skills/index.ts";
import type { Header } from "../job.ts";
import type { Findings } from "../journal/journal.ts";
import { type Bundle, skillOf } from "./bundle.ts";
import { fieldNames } from "./change.ts";
import { listingOf, type Recipe } from "./schema.ts";

/** A UUID that is the same each time the row is sent, and that no other row has. */
export function idempotencyKey({ nonce }: Pick<Header, "nonce">, position: number): string {
  return nonce.slice(0, -6) + position.toString(16).padStart(6, "0");
}

export function canReadBack(recipe: Recipe): boolean {
  return recipe.read !== undefined || listingOf(recipe) !== undefined;
}

/**
 * Whether the action's arguments follow the new values. They do not where it sends an input as the difference, or is
 * a verb such as "publish".
 */
export function isUndoable(recipe: Recipe, { unsent, fixedDifference }: Findings): boolean {
  const someSent = fieldNames(recipe).some((name) => !unsent.includes(name));
  return recipe.action !== undefined && someSent && !fixedDifference;
}

/** A write may be sent twice if it has an idempotency key, or holds absolute values that can be checked first. */
export function isRepeatable(bundle: Bundle, { fixedDifference }: Findings): boolean {
  const { recipe } = bundle;
  if (!recipe.action) return true;
  if (usesIdempotencyKey(skillOf(bundle, recipe.action))) return true;
  const absolute = !usesVariable(recipe.action.args, "old") && !fixedDifference;
  return absolute && fieldNames(recipe).length > 0 && canReadBack(recipe);
}
