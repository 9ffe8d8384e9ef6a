import { atomically, type Db } from "../db/index.ts";
import { InputError, messageOf } from "../errors.ts";
import { isRecord } from "../expressions/index.ts";
import { type Bundle, bundleOf, checkRecipe, parseRecipe, type Recipe, type RecipeStore } from "../jobs/index.ts";
import { type ImportedFile, importFile, type Skill, type SkillStore } from "../skills/index.ts";

/** Skills and recipes that are checked, and ready to be saved together. */
export interface Shelf extends Omit<ImportedFile, "recipes"> {
  source: "import" | "model" | "learned";
  recipes: Recipe[];
}

/** A skill is offered under its id, so it cannot have one of these. */
export const TOOL_NAMES = [
  "plan_batch",
  "query_stored_data",
  "read_page_content",
  "browser",
  "manage_jobs",
  "automate",
  "save_to_library",
  "learn_site",
  "find_skills",
];

/** The saved skills, recipes and toolkits. */
export class Library {
  constructor(
    private readonly db: Db,
    readonly skills: SkillStore,
    readonly recipes: RecipeStore,
  ) {}

  /** Reads a file of any format that can be imported, and saves nothing. */
  async read(bytes: Uint8Array, name: string, baseUrl?: string): Promise<Shelf> {
    const file = await importFile(bytes, name, { baseUrl });
    const recipes = file.recipes.map((recipe, index) =>
      parseRecipe(
        recipe,
        `${name}, recipe ${isRecord(recipe) && typeof recipe.id === "string" ? recipe.id : index + 1}`,
      ),
    );
    try {
      return this.check({ ...file, recipes, source: "import" });
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${name}: ${messageOf(error)}`) : error;
    }
  }

  check(shelf: Shelf): Shelf {
    const taken = shelf.skills.find(({ id }) => TOOL_NAMES.includes(id));
    if (taken) throw new InputError(`skill ${taken.id}: id: is the name of a built-in tool. Choose another.`);
    const ids = new Set<string>();
    for (const recipe of shelf.recipes) {
      if (ids.has(recipe.id)) throw new InputError(`recipe ${recipe.id}: id: is used twice`);
      ids.add(recipe.id);
      checkRecipe(recipe, this.#finder(shelf.skills));
    }
    return { ...shelf, warnings: [...shelf.warnings, ...this.#surprisesIn(shelf)] };
  }

  /** What saving would do that the file does not show. */
  *#surprisesIn({ skills, toolkit }: Shelf): Generator<string> {
    const disabled = this.#disabled();
    for (const [owner, own] of Map.groupBy(skills, ({ id }) => this.skills.toolkitOf(id))) {
      const ids = own.map(({ id }) => id).join(", ");
      if (owner && toolkit && owner !== toolkit.id) yield `${ids}: replaces the same id in the toolkit ${owner}`;
      if (owner && !toolkit && disabled.includes(owner)) yield `${ids}: is in the toolkit ${owner}, which is disabled`;
    }
    if (toolkit && disabled.includes(toolkit.id)) yield `${toolkit.id}: stays disabled until it is enabled`;
  }

  /** All of it, or none. */
  save({ skills, recipes, toolkit, source }: Shelf): void {
    atomically(this.db, () => {
      this.skills.save(skills, { toolkit, source });
      this.recipes.save(recipes, toolkit?.id);
    });
  }

  /** `own` are skills that came with the recipe, and go before the saved ones. */
  bundle(recipe: Recipe, currentUrl?: string, own: readonly Skill[] = []): Bundle {
    const off = this.#disabled().find((id) => this.recipes.list(id).some((saved) => Bun.deepEquals(saved, recipe)));
    if (off && own.length === 0) {
      throw new InputError(
        `The recipe ${recipe.id} is in the toolkit ${off}, which is disabled. Run pincer toolkits enable ${off}.`,
      );
    }
    return bundleOf(recipe, this.#finder(own), currentUrl);
  }

  /** Without those of disabled toolkits. */
  usableRecipes(): Recipe[] {
    const hidden = new Set(this.#disabled().flatMap((id) => this.recipes.list(id).map((recipe) => recipe.id)));
    return this.recipes.list().filter(({ id }) => !hidden.has(id));
  }

  /** A toolkit as its file. */
  toolkit(id: string): ReturnType<SkillStore["toolkit"]> & { recipes: Recipe[] } {
    return { ...this.skills.toolkit(id), recipes: this.recipes.list(id) };
  }

  removeToolkit(id: string): void {
    atomically(this.db, () => {
      this.recipes.removeToolkit(id);
      this.skills.removeToolkit(id);
    });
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
