import { type Call, callsOfResource, type Resource, type WriteCall, writtenBy } from "../../resources/index.ts";
import { callsOf, type Recipe } from "./schema.ts";

export type Effect = "update" | "create" | "delete";

/** The one form that the engine plans and runs, whether the recipe names a resource or its own skills. */
export interface Operation extends Recipe {
  source: NonNullable<Recipe["source"]>;
  /** The calls that can update, create and delete a record. A recipe's own `action` is its one update. */
  calls: Record<Effect, WriteCall[]>;
}

type Described = { recipe: Recipe; resource?: Resource };

/** Gives a recipe the engine's form. On a resource, `action` is its first write, and absent if it only reads. */
export function operationOf({ recipe, resource }: Described): Operation {
  if (!resource) {
    const calls = { update: recipe.action ? [recipe.action] : [], create: [], delete: [] };
    return { ...recipe, source: recipe.source ?? { args: {}, rows: [] }, calls };
  }
  const { key, label, list, read, update = [], create = [] } = resource;
  const source =
    recipe.create === undefined
      ? { ...list, args: { ...list.args, ...recipe.filter }, limit: recipe.limit }
      : { args: {}, rows: recipe.create, verbatim: recipe.verbatim };
  const calls = { update, create, delete: resource.delete ? [resource.delete] : [] };
  return { ...recipe, source, key, label, read, calls, action: firstWrite(recipe, resource) };
}

function firstWrite(recipe: Recipe, resource: Resource): WriteCall | undefined {
  if (recipe.delete) return resource.delete;
  if (recipe.create !== undefined) return resource.create?.[0];
  const names = fieldNames(recipe);
  const written = writtenBy(resource, "update").filter((name) => names.includes(name));
  const update = resource.update?.find(({ writes = written }) => writes.some((name) => written.includes(name)));
  return update ?? (createsUnmatched(recipe) ? resource.create?.[0] : undefined);
}

/** A recipe that only looks for rows. Run by a schedule or a hook, it reports only when it finds some. */
export function isAlert(described: Described): boolean {
  const { where, resource } = described.recipe;
  return !operationOf(described).action && (where ?? resource) !== undefined;
}

export function createsUnmatched({ join }: Recipe): boolean {
  return join?.unmatched === "create";
}

/** The fields of `add` and `set`. */
export function fieldNames({ add, set }: Pick<Recipe, "add" | "set">): string[] {
  return Object.keys({ ...add, ...set });
}

/** Every use of a skill. All of a resource's count, since an undo deletes what was created, and the other way round. */
export function allCallsOf({ recipe, resource }: Described): Call[] {
  return [...(resource ? callsOfResource(resource) : []), ...callsOf(recipe)].map(([, call]) => call);
}
