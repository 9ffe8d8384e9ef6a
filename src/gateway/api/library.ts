import { z } from "zod";
import { procedure } from "../../http/procedures.ts";
import { riskOf } from "../../skills/index.ts";
import type { Parts } from "../parts.ts";
import { id, nothing, recipeFrom, recipeSource, upload } from "./shared.ts";

export function libraryProcedures(parts: Pick<Parts, "library">) {
  const { library } = parts;
  const { skills, resources, recipes } = library;
  return {
    "library.import": procedure(
      upload.extend({ baseUrl: z.string().optional() }),
      async ({ content, name, baseUrl }) => {
        const shelf = await library.read(content, name, baseUrl);
        library.save(shelf);
        const { toolkit, warnings, skipped } = shelf;
        const idsOf = (items: { id: string }[]): string[] => items.map((item) => item.id);
        return {
          toolkit: toolkit?.id,
          skills: idsOf(shelf.skills),
          resources: idsOf(shelf.resources),
          recipes: idsOf(shelf.recipes),
          warnings,
          skipped,
        };
      },
    ),
    "library.export": procedure(
      z.object({ toolkit: z.string().optional(), openapi: z.boolean().optional() }),
      async (asked) => {
        const toolkit = asked.toolkit === undefined ? undefined : library.toolkit(asked.toolkit);
        if (!asked.openapi) return toolkit ?? skills.list();
        const { toOpenApi } = await import("../../skills/import/index.ts");
        return toOpenApi(toolkit?.skills ?? skills.list(), {
          toolkit,
          resources: toolkit?.resources,
          recipes: toolkit?.recipes,
        });
      },
    ),
    "skills.list": procedure(nothing, () => skills.list().map((skill) => ({ ...skill, risk: riskOf(skill) }))),
    "skills.get": procedure(id, ({ id }) => skills.get(id)),
    "skills.remove": procedure(id, ({ id }) => library.remove("skills", id)),
    "resources.list": procedure(nothing, () =>
      resources.list().map(({ resource, ...saved }) => ({ ...resource, ...saved })),
    ),
    "resources.get": procedure(id, ({ id }) => resources.get(id)),
    "resources.remove": procedure(id, ({ id }) => library.remove("resources", id)),
    "recipes.list": procedure(nothing, () => library.usableRecipes()),
    "recipes.get": procedure(id, ({ id }) => recipes.get(id)),
    "recipes.remove": procedure(id, ({ id }) => library.remove("recipes", id)),
    /** The inputs whose value on a command line is a file. */
    "recipes.tables": procedure(z.object({ recipe: recipeSource }), async (asked) => {
      const { recipe } = await recipeFrom(parts, asked.recipe);
      return recipe.inputs.filter(({ type }) => type === "table").map(({ name }) => name);
    }),
    "toolkits.list": procedure(nothing, () => skills.toolkits()),
    "toolkits.enable": procedure(id.extend({ enabled: z.boolean() }), ({ id, enabled }) =>
      library.enableToolkit(id, enabled),
    ),
    "toolkits.remove": procedure(id, ({ id }) => library.removeToolkit(id)),
  };
}
