import { z } from "zod";
import { isRecord } from "../../expressions/index.ts";
import { type Language, message, worded } from "../../messages/index.ts";
import { parseResource } from "../../resources/index.ts";
import {
  hostsOf,
  isWrite,
  needsApproval,
  parseSkills,
  riskOf,
  type Skill,
  skillSchema,
  withoutWaivers,
} from "../../skills/index.ts";
import type { Shelf } from "../library.ts";
import type { ToolParts } from "../parts.ts";
import type { Question } from "../policy.ts";
import { defineTool, type Tool } from "../tool.ts";
import { exactly, recipeFields, sayIn } from "../wording/index.ts";
import { recipeOf } from "./plan-batch.ts";

const MOST_NAMED = 40;

const objects = z.array(z.record(z.string(), z.unknown())).optional();

const input = z
  .object({
    recipes: objects,
    resources: objects,
    skills: objects,
    file: z.string().optional().describe("A file sent in chat"),
    baseUrl: z.string().optional().describe("The site of the file's skills"),
  })
  .refine(
    ({ recipes, resources, skills, file }) => recipes?.length || resources?.length || skills?.length || file,
    "give recipes, resources, skills or a file",
  );

export function saveToLibrary(parts: Pick<ToolParts, "library" | "files" | "guard" | "locales">): Tool {
  const { library, files } = parts;
  return defineTool({
    name: "save_to_library",
    description: "Save recipes, resources or skills for later, or import an API file. Asks for approval.",
    input,
    async prepare({ recipes = [], resources = [], skills = [], file, baseUrl }, { caller }): Promise<Shelf> {
      if (file) {
        const { path, name, sent } = files.get(caller.conversation, file);
        const shelf = await library.read(await Bun.file(path).bytes(), name, baseUrl);
        // The model can have a page hand it any file.
        return sent ? shelf : distrusted(parts, shelf);
      }
      const written = skills.length > 0 ? parseSkills(skills, "skills") : { skills: [], warnings: [] };
      const shelf = await distrusted(parts, {
        skills: written.skills,
        resources: resources.map((resource) => parseResource(resource, "resource")),
        recipes: recipes.map((recipe) => recipeOf(parts, recipe, undefined)),
        warnings: written.warnings,
        skipped: [],
      });
      return library.check(shelf);
    },
    risk: (shelf, { caller }) => ({
      kind: "ask",
      question: describeShelf(parts, shelf, parts.locales.in(caller.conversation).language),
    }),
    run(shelf) {
      const oldCopies = [...library.oldCopiesOf(shelf)];
      library.save(shelf);
      const ids = [...shelf.skills, ...shelf.resources, ...shelf.recipes].map(({ id }) => id);
      const saved = message("ask.saved", {
        ids: ids.slice(0, MOST_NAMED).join(", "),
        more: Math.max(0, ids.length - MOST_NAMED),
      });
      const lines = (language: Language): string => [worded(saved, language), ...oldCopies].join("\n");
      return { text: lines("en"), said: { en: lines("en"), zh: lines("zh") } };
    },
  });
}

/**
 * Restricts skills that the model wrote or fetched: they cannot waive approval, and may name only addresses that chat
 * may open, since a skill's requests pass no guard later.
 */
async function distrusted({ guard }: Pick<ToolParts, "guard">, shelf: Omit<Shelf, "source">): Promise<Shelf> {
  for (const address of new Set(shelf.skills.flatMap(addressesOf))) await guard.check(address);
  return { ...shelf, source: "model", skills: shelf.skills.map(withoutWaivers) };
}

/** Where a skill's requests can go: its own addresses, and the other hosts that it may follow a link to. */
function addressesOf(skill: Skill): string[] {
  const { baseUrl, page, auth } = skill.api;
  const written = [baseUrl, page, ...Object.values(auth).map(({ url }) => url)];
  const urls = written.flatMap((address) => (address && URL.parse(address, baseUrl)) || []);
  const others = baseUrl ? hostsOf(skill).filter((host) => !urls.some(({ hostname }) => hostname === host)) : [];
  return [...urls.map(({ origin }) => origin), ...others.map((host) => `https://${host}`)];
}

function neverAsks(skill: Skill): boolean {
  return (isWrite(skill) || skill.api.method !== "GET") && !needsApproval(skill);
}

/** A skill without the parts that every such skill has, or that its first line shows. */
function particularsOf(skill: Skill): unknown {
  const { method, baseUrl, path } = skill.api;
  const usual = skillSchema.parse({ id: skill.id, api: { method, baseUrl, path } });
  const beyond = (own: object, other: object): [string, unknown][] =>
    Object.entries(own).filter(([key, value]) => !Bun.deepEquals(value, Reflect.get(other, key)));
  const parts = beyond(skill, usual).map(([key, value]) => {
    return [key, isRecord(value) ? Object.fromEntries(beyond(value, Reflect.get(usual, key))) : value];
  });
  return Object.fromEntries(parts);
}

function describeShelf({ library }: Pick<ToolParts, "library">, shelf: Shelf, language: Language): Question {
  const say = sayIn(language);
  const { skills, resources, recipes, toolkit, warnings, skipped, source } = shelf;
  const replacing = (exists: unknown): string => (exists ? say("ask.replaces") : "");
  const line = (skill: Skill): string => {
    const { method, baseUrl = skill.binding.hostPatterns.join(", "), path } = skill.api;
    const asks = neverAsks(skill) ? say("ask.neverAsks") : "";
    return `${method} ${baseUrl}${path} · ${say("details.risk", { risk: riskOf(skill) })}${asks}`;
  };
  const counts = Object.entries({ skill: skills.length, resource: resources.length, recipe: recipes.length }).flatMap(
    ([noun, count]) => (count > 0 ? say("ask.count", { count, noun }) : []),
  );
  // A long card is cut, so those that would run unasked come first.
  const sorted = skills.toSorted((a, b) => Number(neverAsks(b)) - Number(neverAsks(a)));
  return {
    title: say("ask.save", { counts: new Intl.ListFormat(language === "en" ? "en-GB" : language).format(counts) }),
    level: "moderate",
    fields: [
      ...sorted.map((skill) => ({
        name: skill.id + replacing(library.skills.find(skill.id)),
        // Nobody has read what the model wrote, so all of it is shown.
        value: source === "model" ? `${line(skill)} · ${exactly(particularsOf(skill))}` : line(skill),
      })),
      ...resources.map((resource) => ({
        name: resource.id + replacing(library.resources.replacedBy(resource, toolkit?.id)),
        value: source === "model" ? exactly(resource) : Object.keys(resource.fields).join(", "),
      })),
      ...recipes.flatMap((recipe) => {
        const resource = recipe.resource === undefined ? undefined : library.resourceOf(recipe.resource, recipe, shelf);
        const mark = replacing(library.recipes.find(recipe.id));
        // The first field names the recipe.
        return recipeFields({ recipe, resource, skills: [] }, {}, language, "run").map((field, at) =>
          at === 0 ? { ...field, name: field.name + mark } : field,
        );
      }),
    ],
    footer: [...warnings, ...skipped.map(({ name, reason }) => say("editor.leftOut", { name, reason }))],
  };
}
