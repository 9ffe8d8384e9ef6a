import { decode } from "../datastore/sheets/encoding.ts";
import { atomically, type Db } from "../db/index.ts";
import { InputError, messageOf } from "../errors.ts";
import { isRecord } from "../expressions/index.ts";
import { type Bundle, bundleOf, checkRecipe, parseRecipe, type Recipe, type RecipeStore } from "../jobs/index.ts";
import { type ImportedFile, readSkillFile, type Skill, type SkillStore } from "../skills/index.ts";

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
    const alone = recipesIn(await decode(bytes));
    const file = alone
      ? { skills: [], recipes: alone, warnings: [], skipped: [] }
      : await readSkillFile(bytes, name, { baseUrl });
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
    return shelf;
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
    return bundleOf(recipe, this.#finder(own), currentUrl);
  }

  /** Without those of disabled toolkits. */
  usableRecipes(): Recipe[] {
    const disabled = this.skills.toolkits().filter(({ enabled }) => !enabled);
    const hidden = new Set(disabled.flatMap(({ id }) => this.recipes.list(id).map((recipe) => recipe.id)));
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

  #finder(own: readonly Skill[]): (id: string) => Skill | undefined {
    return (id) => own.find((skill) => skill.id === id) ?? this.skills.find(id);
  }
}

/** The recipes of a file that holds nothing else. */
function recipesIn(text: string): unknown[] | undefined {
  const isRecipe = (value: unknown): boolean =>
    isRecord(value) && !("api" in value) && ["source", "action", "set", "add"].some((key) => key in value);
  try {
    const values = [Bun.JSONC.parse(text)].flat();
    return values.some(isRecipe) ? values : undefined;
  } catch {
    // The reader of skill files tells why.
    return undefined;
  }
}
