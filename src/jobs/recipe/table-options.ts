import { isSheet, type Reading, readingSchema, type TableOptions } from "../../datastore/index.ts";
import type { Values } from "../job.ts";
import type { Recipe, RecipeInput } from "./schema.ts";

/** How to read a table input: as this run says with `NAME.encoding` and its like, or else as the recipe does. */
export function tableOptionsOf(recipe: Recipe, input: RecipeInput, inputs: Values, remembered?: Reading): TableOptions {
  const { name } = input;
  const stated = readingSchema.keyof().options.map((option) => [option, inputs[`${name}.${option}`] ?? input[option]]);
  return {
    ...readingSchema.parse(Object.fromEntries(stated)),
    name,
    remembered,
    key: recipe.join?.table === name ? recipe.join.column : undefined,
    // A feed or a hook may rightly have nothing to say. A file that somebody sent does not.
    refuseEmpty: isSheet(inputs[name]),
  };
}
