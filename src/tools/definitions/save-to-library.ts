import { z } from "zod";
import { parseSkills, riskOf, type Skill, withoutWaivers } from "../../skills/index.ts";
import type { Shelf } from "../library.ts";
import type { ToolParts } from "../parts.ts";
import type { Question } from "../policy.ts";
import { defineTool, type Tool } from "../tool.ts";
import { counted, exactly } from "../wording/index.ts";
import { recipeOf } from "./plan-batch.ts";

const objects = z.array(z.record(z.string(), z.unknown())).optional();

const input = z
  .object({ recipes: objects, skills: objects, file: z.string().optional().describe("A file sent in chat") })
  .refine(({ recipes, skills, file }) => recipes?.length || skills?.length || file, "give recipes, skills or a file");

export function saveToLibrary(parts: ToolParts): Tool {
  const { library, files, guard } = parts;
  return defineTool({
    name: "save_to_library",
    description: "Save recipes or skills for later, or import an API file. Asks for approval.",
    input,
    async prepare({ recipes = [], skills = [], file }, { caller }): Promise<Shelf> {
      if (file) {
        const { path, name } = files.get(caller.conversation, file);
        return library.read(await Bun.file(path).bytes(), name);
      }
      const written = skills.length > 0 ? parseSkills(skills, "skills") : { skills: [], warnings: [] };
      // A skill's requests pass no guard later, so one that the model wrote may name only what chat may open.
      for (const { api } of written.skills) {
        for (const address of [api.baseUrl, api.page]) if (address && URL.canParse(address)) await guard.check(address);
      }
      return library.check({
        source: "model",
        skills: written.skills.map(withoutWaivers),
        recipes: recipes.map((recipe) => recipeOf(parts, recipe, undefined)),
        warnings: written.warnings,
        skipped: [],
      });
    },
    risk: (shelf) => ({ kind: "ask", question: describeShelf(parts, shelf) }),
    run(shelf) {
      library.save(shelf);
      return {
        text: `Saved: ${[...shelf.skills, ...shelf.recipes]
          .map(({ id }) => id)
          .slice(0, 40)
          .join(", ")}.`,
      };
    },
  });
}

export function describeShelf({ library }: Pick<ToolParts, "library">, shelf: Shelf): Question {
  const { skills, recipes, warnings, skipped, source } = shelf;
  const replacing = (exists: unknown): string => (exists ? " (replaces the saved one)" : "");
  const line = (skill: Skill): string => {
    const { method, baseUrl = skill.binding.hostPatterns.join(", "), path } = skill.api;
    const asks = skill.meta.requireConfirm === false && riskOf(skill) === "moderate" ? ", never asks" : "";
    return `${method} ${baseUrl}${path} · ${riskOf(skill)}${asks}`;
  };
  return {
    title: `Save ${counted(skills.length, "skill")} and ${counted(recipes.length, "recipe")}`,
    level: "moderate",
    fields: [
      ...skills.map((skill) => ({
        name: skill.id + replacing(library.skills.find(skill.id)),
        // Nobody has read what the model wrote, so all of it is shown.
        value: source === "model" ? `${line(skill)} · ${exactly(skill)}` : line(skill),
      })),
      ...recipes.map((recipe) => ({
        name: recipe.id + replacing(library.recipes.find(recipe.id)),
        value: exactly(recipe),
      })),
    ],
    footer: [...warnings, ...skipped.map(({ name, reason }) => `Left out ${name}: ${reason}`)],
  };
}
