import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { checkRecipe, parseRecipe } from "../../src/jobs/index.ts";
import { buildRequest, isWrite, parseSkills, withoutWaivers } from "../../src/skills/index.ts";
import { ROOT } from "../support/basics.ts";

const FOLDER = join(ROOT, "skills");

test.each(readdirSync(FOLDER))("%s imports cleanly, says how it was tested, and builds every request", async (name) => {
  const { toolkit, skills, recipes, warnings } = parseSkills(await Bun.file(join(FOLDER, name)).json(), name);
  expect(warnings).toEqual([]);
  expect(toolkit!.description).toMatch(/tested (only )?(against|by)/i);
  for (const recipe of recipes)
    checkRecipe(parseRecipe(recipe, name), (id) => skills.find((skill) => skill.id === id)!);
  for (const skill of skills) {
    const args = Object.fromEntries(skill.parameters.filter(({ required }) => required).map(({ name }) => [name, "1"]));
    const site = skill.api.baseUrl ?? `https://${skill.binding.hostPatterns[0]!.replace("*", "shop")}`;
    const { url, body = "" } = await buildRequest(skill, args, { site, idempotencyKey: "key" });
    expect(url).toStartWith(site);
    expect(url + body).not.toMatch(/\{%|%7B/);
    expect(isWrite(skill)).toBe(isWrite(withoutWaivers(skill)));
  }
});
