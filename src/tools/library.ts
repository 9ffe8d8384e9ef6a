import { atomically, type Db, durably } from "../db/index.ts";
import { InputError, messageOf } from "../errors.ts";
import { isRecord } from "../expressions/index.ts";
import {
  type Automations,
  type Bundle,
  bundleOf,
  checkRecipe,
  parseRecipe,
  type Recipe,
  type RecipeStore,
} from "../jobs/index.ts";
import { importFile } from "../learn/import/index.ts";
import { message } from "../messages/index.ts";
import { checkChange, checkResource, parseResource, type Resource, type ResourceStore } from "../resources/index.ts";
import type { ImportedFile, Skill, SkillStore } from "../skills/index.ts";
import { type Dependents, dependentsOf, type SavedKind } from "./dependents.ts";

const LONGEST_TITLE = 100;

/** Skills, resources and recipes that are checked, and ready to be saved together. */
export interface Shelf extends Omit<ImportedFile, "resources" | "recipes"> {
  source: "import" | "model" | "learned";
  resources: Resource[];
  recipes: Recipe[];
}

/** The skills and resources that came in one file with a recipe. They take precedence over saved ones. */
export type Companions = Pick<Shelf, "skills" | "resources" | "toolkit">;

/** The built-in tools' names. A skill is offered as a tool under its id, so it cannot have one of these. */
export const TOOL_NAMES = [
  "plan_batch",
  "query_resource",
  "query_stored_data",
  "export_or_import",
  "record_history",
  "read_format",
  "read_page_content",
  "browser",
  "manage_jobs",
  "automate",
  "save_to_library",
  "learn_site",
  "find_skills",
];

/** The saved skills, resources, recipes and toolkits. */
export class Library {
  constructor(
    private readonly db: Db,
    readonly skills: SkillStore,
    readonly resources: ResourceStore,
    readonly recipes: RecipeStore,
    private readonly automations: Automations,
  ) {}

  /** Reads a file of any format that can be imported, and saves nothing. */
  async read(bytes: Uint8Array, name: string, baseUrl?: string): Promise<Shelf> {
    const file = await importFile(bytes, name, { baseUrl });
    const placeOf = (kind: string, item: unknown, index: number): string =>
      `${name}, ${kind} ${isRecord(item) && typeof item.id === "string" ? item.id : index + 1}`;
    const resources = (file.resources ?? []).map((item, at) => parseResource(item, placeOf("resource", item, at)));
    const recipes = file.recipes.map((item, at) => parseRecipe(item, placeOf("recipe", item, at)));
    try {
      return this.check({ ...file, resources, recipes, source: "import" });
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${name}: ${messageOf(error)}`) : error;
    }
  }

  check(shelf: Shelf): Shelf {
    const taken = shelf.skills.find(({ id }) => TOOL_NAMES.includes(id));
    if (taken) throw new InputError(`skill ${taken.id}: id: is the name of a built-in tool. Choose another.`);
    for (const [kind, items] of Object.entries({ resource: shelf.resources, recipe: shelf.recipes })) {
      const ids = new Set<string>();
      for (const { id } of items) {
        if (ids.has(id)) throw new InputError(`${kind} ${id}: id: is used twice`);
        ids.add(id);
      }
    }
    for (const resource of shelf.resources) checkResource(resource, this.#finder(shelf.skills));
    for (const recipe of shelf.recipes) {
      checkRecipe(recipe, this.#finder(shelf.skills));
      this.#checkedResource(recipe, shelf);
    }
    return { ...shelf, warnings: [...shelf.warnings, ...this.#surprisesIn(shelf), ...this.oldCopiesOf(shelf)] };
  }

  /** Warns of what saving would do that the file does not show. */
  *#surprisesIn({ skills, toolkit }: Shelf): Generator<string> {
    const disabled = this.#disabled();
    for (const [owner, own] of Map.groupBy(skills, ({ id }) => this.skills.toolkitOf(id))) {
      const ids = own.map(({ id }) => id).join(", ");
      if (owner && toolkit && owner !== toolkit.id) yield `${ids}: replaces the same id in the toolkit ${owner}`;
      if (owner && !toolkit && disabled.includes(owner)) yield `${ids}: is in the toolkit ${owner}, which is disabled`;
    }
    if (toolkit && disabled.includes(toolkit.id)) yield `${toolkit.id}: stays disabled until it is enabled`;
  }

  /** Names the schedules and hooks that would go on with the old copy of something that this shelf changes. */
  *oldCopiesOf({ skills, resources, recipes }: Shelf): Generator<string> {
    const savedResources = this.resources.list().map(({ resource }) => resource);
    const changedIn = <Item extends { id: string }>(items: Item[], saved: Item[]): Set<string> => {
      const byId = Map.groupBy(saved, ({ id }) => id);
      return new Set(
        items.flatMap((item) => (byId.get(item.id)?.some((old) => Bun.deepEquals(old, item)) ? [] : item.id)),
      );
    };
    const changed = {
      recipes: changedIn(recipes, this.recipes.list()),
      resources: changedIn(resources, savedResources),
      skills: changedIn(skills, this.skills.list()),
    };
    const outdated = ({ recipe, resource, skills: used }: Bundle): string[] => [
      ...(changed.recipes.has(recipe.id) ? [recipe.id] : []),
      ...(resource && changed.resources.has(resource.id) ? [resource.id] : []),
      ...used.flatMap(({ id }) => (changed.skills.has(id) ? id : [])),
    ];
    const holders = this.automations.running().filter(({ bundle }) => outdated(bundle).length > 0);
    for (const [what, same] of Map.groupBy(holders, ({ bundle }) => outdated(bundle).join(", "))) {
      const ids = same.map(({ id }) => id).join(", ");
      yield `${what}: ${ids} will keep the old copy. To use the new one there, remove and add ${same.length > 1 ? "them" : "it"} again`;
    }
  }

  /** Saves everything on a shelf, or nothing. */
  save({ skills, resources, recipes, toolkit, source }: Shelf): void {
    atomically(this.db, () => {
      this.skills.save(skills, { toolkit, source });
      this.resources.save(resources, toolkit?.id);
      this.recipes.save(recipes, toolkit?.id);
    });
  }

  bundle(recipe: Recipe, currentUrl?: string, own?: Companions): Bundle {
    const toolkit = this.#toolkitOf(recipe);
    if (toolkit && this.#disabled().includes(toolkit) && !own?.skills.length) {
      throw new InputError(message("notice.recipeDisabled", { id: recipe.id, toolkit }));
    }
    const bundle = bundleOf(recipe, this.#finder(own?.skills ?? []), currentUrl, this.#checkedResource(recipe, own));
    // People know a saved recipe by its name. Any other has only what its writer said of it.
    const title = this.recipes.find(recipe.id) ? undefined : recipe.description?.trim();
    return title && title.length <= LONGEST_TITLE ? { ...bundle, title } : bundle;
  }

  /** The resource of a recipe that names one. Throws unless the recipe fits it. */
  #checkedResource(recipe: Recipe, own?: Companions): Resource | undefined {
    if (recipe.resource === undefined) return undefined;
    const resource = this.resourceOf(recipe.resource, recipe, own);
    const findSkill = this.#finder(own?.skills ?? []);
    checkResource(resource, findSkill);
    const list = findSkill(resource.list.skill);
    if (list) checkChange(recipe, resource, list);
    return resource;
  }

  /** The resource that a recipe names: one from its own file or toolkit goes before the others. */
  resourceOf(ref: string, recipe: Recipe, own?: Companions): Resource {
    const brought = own?.resources.find(({ id }) => ref === id || ref === `${own.toolkit?.id}.${id}`);
    return brought ?? this.resources.get(ref, own?.toolkit?.id ?? this.#toolkitOf(recipe));
  }

  dependentsOf(kind: SavedKind, id: string): Dependents {
    const resourceOf = (recipe: Recipe): Resource | undefined => {
      try {
        return recipe.resource === undefined ? undefined : this.resourceOf(recipe.resource, recipe);
      } catch (error) {
        // A recipe outlives the removal of its resource.
        if (error instanceof InputError) return undefined;
        throw error;
      }
    };
    const resources = this.resources.list();
    const saved =
      kind === "resources"
        ? resources.find(({ ref, toolkit, resource }) => [ref, `${toolkit}.${resource.id}`].includes(id))
        : undefined;
    return dependentsOf(kind, saved?.resource ?? { id }, {
      resources,
      recipes: this.recipes.list().map((recipe) => ({ recipe, resource: resourceOf(recipe) })),
      automations: this.automations.running(),
    });
  }

  /** Removes a saved thing, and gives what used it. */
  remove(kind: SavedKind, id: string): Dependents {
    const dependents = this.dependentsOf(kind, id);
    this[kind].remove(id);
    return dependents;
  }

  /** The saved recipes, without those of disabled toolkits. */
  usableRecipes(): Recipe[] {
    const hidden = new Set(this.#disabled().flatMap((id) => this.recipes.list(id).map((recipe) => recipe.id)));
    return this.recipes.list().filter(({ id }) => !hidden.has(id));
  }

  /** A toolkit as its file. */
  toolkit(id: string): ReturnType<SkillStore["toolkit"]> & Pick<Shelf, "resources" | "recipes"> {
    return { ...this.skills.toolkit(id), resources: this.resources.inToolkit(id), recipes: this.recipes.list(id) };
  }

  /** Enables or disables a toolkit, and gives the ids of the schedules and hooks that this resumes or pauses. */
  enableToolkit(id: string, enabled: boolean): string[] {
    return durably(this.db, () => {
      this.skills.enableToolkit(id, enabled);
      return enabled ? this.automations.startFor(id) : this.automations.stopFor(id, "disabled", this.#usersOf(id));
    });
  }

  /** Removes a toolkit, and gives the ids of the schedules and hooks that this pauses. */
  removeToolkit(id: string): string[] {
    return durably(this.db, () => {
      const paused = this.automations.stopFor(id, "removed", this.#usersOf(id));
      this.recipes.removeToolkit(id);
      this.skills.removeToolkit(id);
      return paused;
    });
  }

  #usersOf(toolkit: string): (bundle: Bundle) => boolean {
    const { skills, recipes } = this.toolkit(toolkit);
    const among = (items: { id: string }[], { id }: { id: string }): boolean => items.some((item) => item.id === id);
    return (bundle) => among(recipes, bundle.recipe) || bundle.skills.some((skill) => among(skills, skill));
  }

  /** The toolkit that holds this very recipe. */
  #toolkitOf(recipe: Recipe): string | undefined {
    const holds = (id: string): boolean => this.recipes.list(id).some((saved) => Bun.deepEquals(saved, recipe));
    return this.skills.toolkits().find(({ id }) => holds(id))?.id;
  }

  #disabled(): string[] {
    return this.skills.toolkits().flatMap(({ id, enabled }) => (enabled ? [] : id));
  }

  #finder(own: readonly Skill[]): (id: string) => Skill | undefined {
    // For a skill of a disabled toolkit, `get` says so.
    const saved = (id: string): Skill | undefined =>
      this.skills.toolkitOf(id) ? this.skills.get(id) : this.skills.find(id);
    return (id) => own.find((skill) => skill.id === id) ?? saved(id);
  }
}
