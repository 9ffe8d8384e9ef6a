import { join } from "node:path";
import { z } from "zod";
import { recipeSchema } from "../src/jobs/index.ts";
import { resourceSchema } from "../src/resources/index.ts";
import { idSchema, skillSchema } from "../src/skills/index.ts";

export const SCHEMAS_FOLDER = join(import.meta.dir, "../schemas");

/** The formats of skill, resource and recipe files, for editors, by file name. */
export function editorSchemas(): Record<string, unknown> {
  const skill = skillSchema.meta({ id: "skill" });
  const recipe = recipeSchema.meta({ id: "recipe" });
  const resource = resourceSchema.meta({ id: "resource" });
  const toolkit = z.object({
    id: idSchema,
    description: z.string().optional(),
    skills: z.array(skill).optional(),
    resources: z.array(resource).optional(),
    recipes: z.array(recipe).optional(),
  });
  const generate = (title: string, ...forms: z.ZodType[]): unknown =>
    z.toJSONSchema(z.union(forms).meta({ title }), {
      target: "draft-7",
      io: "input",
      unrepresentable: "any",
      override({ jsonSchema }) {
        if (!jsonSchema.properties) return;
        // An import only warns of an unknown key. An editor can point at it.
        jsonSchema.additionalProperties = false;
        if (jsonSchema.properties.id) jsonSchema.properties.$schema = { type: "string" };
      },
    });
  return {
    "skills.schema.json": generate("Pincer skills", skill, z.array(skill), toolkit),
    "resources.schema.json": generate(
      "Pincer resources",
      resource,
      z.array(resource),
      z.object({ $schema: z.string().optional(), id: idSchema.optional(), resources: z.array(resource) }),
    ),
    "recipes.schema.json": generate("Pincer recipes", recipe, z.array(recipe)),
  };
}

if (import.meta.main) {
  for (const [name, schema] of Object.entries(editorSchemas())) {
    await Bun.write(join(SCHEMAS_FOLDER, name), JSON.stringify(schema));
  }
  await Bun.$`${process.execPath} --bun x biome format --write ${SCHEMAS_FOLDER}`;
}
