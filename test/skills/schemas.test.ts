import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { editorSchemas, SCHEMAS_FOLDER } from "../../scripts/schemas.ts";
import { parseRecipe } from "../../src/jobs/index.ts";
import { ROOT } from "../support/basics.ts";
import { imported } from "../support/skills.ts";

const schemas = editorSchemas() as Record<string, object>;
const ajv = new Ajv({ strict: false });
const isSkillFile = ajv.compile(schemas["skills.schema.json"]!);
const isRecipeFile = ajv.compile(schemas["recipes.schema.json"]!);

test.each(Object.keys(schemas))("%s is what bun scripts/schemas.ts writes", async (name) => {
  expect(await Bun.file(join(SCHEMAS_FOLDER, name)).json()).toEqual(schemas[name]);
});

test.each(readdirSync(join(ROOT, "skills")))("%s fits the schemas, as written and as exported", async (name) => {
  const written = await Bun.file(join(ROOT, "skills", name)).json();
  for (const file of [written, written.skills[0], (await imported(written)).skills])
    expect(isSkillFile(file) || isSkillFile.errors).toBe(true);
  expect(isRecipeFile(written.recipes ?? []) || isRecipeFile.errors).toBe(true);
});

test("a file may name its schema, and an editor sees a misspelt key", async () => {
  const skill = {
    $schema: "skills.schema.json",
    id: "a",
    api: { method: "GET", baseUrl: "https://example.com", path: "/" },
  };
  const recipe = { $schema: "recipes.schema.json", id: "b", source: { skill: "a" } };
  for (const file of [skill, { $schema: skill.$schema, id: "kit", skills: [skill] }]) {
    expect(isSkillFile(file)).toBe(true);
    expect((await imported(file)).warnings).toEqual([]);
  }
  expect(isRecipeFile(recipe)).toBe(true);
  expect(parseRecipe(recipe, "file").id).toBe("b");
  expect(isSkillFile({ ...skill, parameter: [] })).toBe(false);
  expect(isRecipeFile({ ...recipe, wehre: "" })).toBe(false);
});
