import { z } from "zod";
import { PincerError } from "../../errors.ts";
import { parseRecipe, type Recipe } from "../../jobs/index.ts";
import type { Finding } from "../../learn/lesson.ts";
import { message, worded } from "../../messages/index.ts";
import { parseResource } from "../../resources/index.ts";
import { type Library, type Shelf, TOOL_NAMES } from "../library.ts";
import type { ToolParts } from "../parts.ts";
import type { Question } from "../policy.ts";
import { defineTool, parametersOf, type Tool, type ToolContext } from "../tool.ts";
import { hostOf } from "../wording/index.ts";
import { lessonCard } from "../wording/lesson.ts";

const STEPS =
  "Watching the current tab. With browser: navigate to the list (also if it is open), apply the filter that the request " +
  "needs, open one item that the request covers, make the requested change to it, and save once. That edit is real, so " +
  "never repeat it on that item. Then call learn_site with finish.";

const offered = z.object({ action: z.enum(["start", "finish"]) });

type Call =
  | { action: "start" }
  | {
      action: "finish";
      shelf: Shelf;
      question: Question;
      site: string;
      free: string[];
      findings: Finding[];
      byAgent: boolean;
    };

export function learnSite(
  parts: Pick<ToolParts, "learner" | "library" | "tabs" | "consult" | "locales" | "firstEdits">,
): Tool {
  const { learner, library, tabs, firstEdits } = parts;
  return defineTool({
    name: "learn_site",
    description:
      "For a bulk change on a site with no resource: start, make the first edit with browser, finish, then plan_batch.",
    input: offered.extend({ name: z.string().max(24).default("") }),
    parameters: parametersOf(offered),
    prepare: async ({ action, name }, context): Promise<Call> =>
      action === "start" ? { action } : finish(parts, name, context),
    risk: (call) => (call.action === "start" ? { kind: "none" } : { kind: "ask", question: call.question }),
    async run(call, { caller: { conversation, person, profile } }) {
      if (call.action === "start") {
        const { page } = await tabs.of(conversation, profile, { guarded: true }).current();
        await learner.start(person, { page, profile, guarded: true, byAgent: true });
        return { text: STEPS };
      }
      const { skills, recipes, toolkit, warnings } = call.shelf;
      const taken = call.free.find((id) => isTaken(library, id));
      if (taken) throw new PincerError(`${taken} was saved since these drafts were shown, so none was. Finish again.`);
      library.save(call.shelf);
      for (const [at, { list }] of call.byAgent ? call.shelf.resources.entries() : []) {
        firstEdits.note(conversation, list.skill, call.findings[at]?.shown ?? []);
      }
      const own = library.resources.list().filter((one) => one.toolkit === toolkit?.id);
      const resources = call.shelf.resources.map(({ id }) => own.find(({ resource }) => resource.id === id)?.ref ?? id);
      const saved = [
        `Saved ${[...resources, ...skills.map(({ id }) => id)].join(", ")}.`,
        ...(call.byAgent
          ? nextSteps(resources, call.findings)
          : recipes.map((recipe) => howToRun(recipe, conversation))),
      ];
      return {
        text: saved.join("\n"),
        data: { toolkit: toolkit?.id, resources, skills, recipes, warnings },
        read: call.site,
      };
    },
  });
}

function nextSteps(resources: string[], findings: Finding[]): string[] {
  return resources.map((resource, at) => {
    const done = (findings[at]?.shown ?? []).map(
      ({ key, fields }) => `${fields.join(", ")} of $key ${JSON.stringify(key)}`,
    );
    return `If more rows were asked for, call plan_batch on the resource ${resource} now. You have already changed ${done.join("; ")}: that plan leaves it out, and no later one may repeat it.`;
  });
}

function isTaken({ skills, recipes }: Library, id: string): boolean {
  return Boolean(skills.find(id) ?? recipes.find(id));
}

/** The inputs of a recipe that a person has to give. */
function askedOf<Input extends { from?: unknown }>(inputs: Input[]): Input[] {
  return inputs.filter(({ from }) => !from);
}

function howToRun({ id, inputs }: Recipe, conversation: string): string {
  const inShell = conversation.startsWith("cli:");
  const flag = inShell ? "--input " : "";
  const pairs = askedOf(inputs).map(({ name, required }) => (required ? `${flag}${name}=…` : `[${flag}${name}=…]`));
  return worded(message("chat.runInBulk", { inShell, recipe: [id, ...pairs].join(" ") }));
}

async function finish(
  parts: Pick<ToolParts, "learner" | "library" | "consult" | "locales">,
  name: string,
  { caller, signal }: ToolContext,
): Promise<Call> {
  const { learner, library, consult } = parts;
  const { named, toolkitOf } = await import("../../learn/lesson.ts");
  const drafted = await learner.finish(caller.person, {
    signal,
    consult: (instructions, data) => consult(caller, instructions, data, signal),
  });
  // The skills of a disabled toolkit are not listed, but their ids are in use.
  const disabled = library.skills.toolkits().flatMap(({ id, enabled }) => (enabled ? [] : library.toolkit(id).skills));
  const lesson = named(drafted, name, {
    skills: library.skills.list(),
    recipes: library.recipes.list(),
    resourcesIn: (toolkit) => library.resources.inToolkit(toolkit),
    reserved: [...TOOL_NAMES, ...disabled.map(({ id }) => id)],
  });
  const toolkit = toolkitOf(lesson.name);
  const { language } = parts.locales.of(caller.person);
  const shelf = library.check({
    source: "learned",
    toolkit: { id: toolkit, description: `Learned by watching ${hostOf(lesson.site)}.` },
    skills: lesson.skills,
    resources: lesson.resources.map((resource) => parseResource(resource, `The draft ${resource.id}`)),
    recipes: lesson.recipes.map((recipe) => parseRecipe(recipe, `The draft ${recipe.id}`)),
    warnings: lesson.notes.map((note) => worded(note)),
    skipped: [],
  });
  const free = [...shelf.skills, ...shelf.recipes].map(({ id }) => id).filter((id) => !isTaken(library, id));
  const known = library.resources.inToolkit(toolkit).map(({ id }) => id);
  const question = lessonCard(lesson, known, language);
  return {
    action: "finish",
    shelf,
    question,
    site: lesson.site,
    free,
    findings: lesson.findings,
    byAgent: drafted.byAgent,
  };
}
