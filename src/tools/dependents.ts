import type { Bundle, Recipe } from "../jobs/index.ts";
import { callsOf } from "../jobs/recipe/schema.ts";
import { message, type Text } from "../messages/index.ts";
import { callsOfResource, type Resource } from "../resources/index.ts";

export type SavedKind = "skills" | "resources" | "recipes";

/** What uses a saved skill, resource or recipe, by id. */
export interface Dependents {
  resources: string[];
  recipes: string[];
  schedules: string[];
  hooks: string[];
}

interface Users {
  resources: { ref: string; resource: Resource }[];
  recipes: { recipe: Recipe; resource?: Resource }[];
  automations: { id: string; bundle: Bundle }[];
}

/** A recipe that names a resource depends on that resource's skills too. */
export function dependentsOf(
  kind: SavedKind,
  item: { id: string },
  { resources, recipes, automations }: Users,
): Dependents {
  const calls = (resource?: Resource, recipe?: Recipe): boolean =>
    [...(resource ? callsOfResource(resource) : []), ...(recipe ? callsOf(recipe) : [])].some(
      ([, { skill }]) => skill === item.id,
    );
  const uses = ({ recipe, resource }: Users["recipes"][number]): boolean => {
    if (kind === "skills") return calls(resource, recipe);
    return kind === "resources" ? Bun.deepEquals(resource, item) : recipe.id === item.id;
  };
  const running = automations.filter(({ bundle }) => uses(bundle)).map(({ id }) => id);
  return {
    resources: kind === "skills" ? resources.filter(({ resource }) => calls(resource)).map(({ ref }) => ref) : [],
    recipes: kind === "recipes" ? [] : recipes.filter(uses).map(({ recipe }) => recipe.id),
    schedules: running.filter((id) => id.startsWith("s")),
    hooks: running.filter((id) => id.startsWith("h")),
  };
}

/** What removing it does to them, in a sentence for each kind that there is. */
export function consequencesFor(dependents: Dependents): Text[] {
  return (["resources", "recipes", "schedules", "hooks"] as const)
    .filter((kind) => dependents[kind].length > 0)
    .map((kind) => message(`dependents.${kind}`, { ids: dependents[kind].join(", ") }));
}
