import { asc, eq } from "drizzle-orm";
import { atomically, type Db } from "../../db/index.ts";
import { recipes } from "../../db/schema/jobs.ts";
import { InputError } from "../../errors.ts";
import type { Recipe } from "./schema.ts";

export class RecipeStore {
  constructor(private readonly db: Db) {}

  /** Saves all of the recipes or none. An id that exists is replaced, and stays in its toolkit unless another is named. */
  save(list: readonly Recipe[], toolkit?: string): void {
    atomically(this.db, () => {
      for (const recipe of list) {
        const set = { recipe, toolkit };
        this.db
          .insert(recipes)
          .values({ id: recipe.id, ...set })
          .onConflictDoUpdate({ target: recipes.id, set })
          .run();
      }
    });
  }

  find(id: string): Recipe | undefined {
    return this.db.select().from(recipes).where(eq(recipes.id, id)).get()?.recipe as Recipe | undefined;
  }

  get(id: string): Recipe {
    const recipe = this.find(id);
    if (recipe) return recipe;
    const ids = this.list().map((saved) => saved.id);
    const remedy = ids.length > 0 ? `Saved recipes: ${ids.slice(0, 20).join(", ")}.` : "None is saved yet.";
    throw new InputError(`There is no recipe "${id}". ${remedy}`);
  }

  /** Every recipe, or those of one toolkit. */
  list(toolkit?: string): Recipe[] {
    return this.db
      .select()
      .from(recipes)
      .where(toolkit === undefined ? undefined : eq(recipes.toolkit, toolkit))
      .orderBy(asc(recipes.id))
      .all()
      .map(({ recipe }) => recipe as Recipe);
  }

  remove(id: string): void {
    this.get(id);
    this.db.delete(recipes).where(eq(recipes.id, id)).run();
  }

  removeToolkit(toolkit: string): void {
    this.db.delete(recipes).where(eq(recipes.toolkit, toolkit)).run();
  }
}
