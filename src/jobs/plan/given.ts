import { isRecord, sourceOf } from "../../expressions/index.ts";
import { parsePlace, readPlace } from "../../expressions/places.ts";
import type { Change } from "../recipe/change.ts";
import type { Recipe } from "../recipe/schema.ts";

/**
 * Whether a row that the recipe was given lacks the values to start from. It may only name its record, as `{ "id": 7 }`
 * does, or hold new values under the site's names. By the time of a retry, what it holds is old.
 */
export function needsReading(change: Change, record: unknown, isRetry: boolean): boolean {
  const { recipe, fields } = change;
  const names = fields.map(({ name }) => name);
  if (!recipe.action || recipe.source.skill || !isRecord(record)) return false;
  return (
    isRetry || names.length === 0 || !change.hasFields(record, names) || names.some((name) => namesItself(recipe, name))
  );
}

/** Whether the field's expression means the given row's own value, such as a delivery, which the site's must not replace. */
export function meansGiven(recipe: Recipe, name: string, given: unknown): boolean {
  const isDifference = Object.hasOwn(recipe.add ?? {}, name);
  return namesItself(recipe, name) || (isDifference && readPlace(given, parsePlace(name)) !== undefined);
}

/** Whether a recipe gives a field the row's value of the same name, as in `"stock": "{% stock %}"`. */
function namesItself({ set, add }: Recipe, name: string): boolean {
  return sourceOf(set?.[name] ?? add?.[name])?.trim() === name;
}
