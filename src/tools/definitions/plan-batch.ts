import { z } from "zod";
import { InputError } from "../../errors.ts";
import { isRecord } from "../../expressions/index.ts";
import { type Bundle, parseRecipe, type Recipe } from "../../jobs/index.ts";
import type { Language } from "../../messages/index.ts";
import { isWrite, needsApproval, type Skill } from "../../skills/index.ts";
import type { Caller } from "../call.ts";
import type { ToolParts } from "../parts.ts";
import type { Risk } from "../policy.ts";
import { defineTool, type Tool } from "../tool.ts";
import { recipeFields, sayIn } from "../wording/index.ts";

export const recipeArgument = z
  .union([z.record(z.string(), z.unknown()), z.string()], "must be a recipe, or the id of a saved one")
  .describe("A recipe, or the id of a saved one");
export const inputsArgument = z.record(z.string(), z.unknown()).optional();

/** Finds a saved recipe, or parses a written one. `given` is the tool's arguments before pointers were replaced. */
export function recipeOf(
  { library }: Pick<ToolParts, "library">,
  argument: z.output<typeof recipeArgument>,
  given: unknown,
): Recipe {
  if (typeof argument === "string" && !argument.trimStart().startsWith("{")) return library.recipes.get(argument);
  const written = typeof argument === "string" ? parseJson(argument) : argument;
  const { source } = written;
  const givenRows =
    isRecord(given) && isRecord(given.recipe) && isRecord(given.recipe.source) && given.recipe.source.rows;
  // Rows from a pointer are a site's text, which must never be read as an expression.
  const fromPointer = isRecord(source) && typeof givenRows === "string" && givenRows !== source.rows;
  const givenRecords = isRecord(given) && isRecord(given.recipe) && given.recipe.create;
  const verbatim = typeof givenRecords === "string" && givenRecords !== written.create && { verbatim: true };
  return parseRecipe(
    { id: "change", ...written, ...verbatim, ...(fromPointer && { source: { ...source, verbatim: true } }) },
    "recipe",
  );
}

export function bundleFor(
  parts: Pick<ToolParts, "library" | "tabs">,
  { conversation, profile }: Caller,
  recipe: Recipe,
): Bundle {
  return parts.library.bundle(recipe, parts.tabs.currentUrl(conversation, profile));
}

/** The reads with `requireConfirm`. Planning makes them, so it must not start unasked. */
export function guardedReads({ skills }: Bundle): Skill[] {
  return skills.filter((skill) => !isWrite(skill) && needsApproval(skill));
}

export function riskOfPlanning(bundle: Bundle, inputs: Record<string, unknown>, language: Language): Risk {
  const say = sayIn(language);
  const reads = guardedReads(bundle);
  if (reads.length === 0) return { kind: "none" };
  const title = say("ask.read", { skills: reads.map(({ name }) => name).join(", ") });
  const lines = reads.map(({ api }) => `${api.method} ${api.baseUrl}${api.path}`);
  return { kind: "ask", question: { title, level: "safe", lines, fields: recipeFields(bundle, inputs, language) } };
}

/** Refuses a pointer to one page of a list, unless the recipe's `limit` says how many rows are meant. */
export function checkWhole(
  { datastore }: Pick<ToolParts, "datastore">,
  { conversation }: Caller,
  given: unknown,
): void {
  const { recipe, inputs } = isRecord(given) ? given : {};
  const { rows, limit } = isRecord(recipe) && isRecord(recipe.source) ? recipe.source : {};
  const partial = datastore.partialIn(conversation, [
    limit === undefined && rows,
    isRecord(recipe) && recipe.create,
    inputs,
  ]);
  if (!partial) return;
  throw new InputError(
    `${partial.pointer} is ${partial.says}, so the plan would miss rows. Name the list skill as the source, which ` +
      "reads every page. If only these rows are meant, give them as source.rows with their number as source.limit.",
  );
}

// Some models send an object argument as JSON text.
function parseJson(text: string): Record<string, unknown> {
  try {
    return JSON.parse(text);
  } catch {
    throw new InputError("recipe: is text that is not valid JSON. Give the recipe as an object.");
  }
}

export function planBatch(
  parts: Pick<ToolParts, "datastore" | "locales" | "library" | "tabs" | "jobs" | "firstEdits">,
): Tool {
  const { firstEdits } = parts;
  return defineTool({
    name: "plan_batch",
    description:
      "Plan a bulk change, for the person to approve. at and until (local ISO times) start it later, and undo it again.",
    input: z.object({
      recipe: recipeArgument,
      inputs: inputsArgument,
      at: z.string().optional(),
      until: z.string().optional(),
    }),
    prepare({ recipe, inputs = {}, at, until }, { caller, given }) {
      checkWhole(parts, caller, given);
      const { timezone } = parts.locales.of(caller.person);
      return {
        bundle: firstEdits.without(caller.conversation, bundleFor(parts, caller, recipeOf(parts, recipe, given))),
        inputs,
        times: { at, until, timezone },
      };
    },
    risk: ({ bundle, inputs }, { caller }) =>
      riskOfPlanning(bundle, inputs, parts.locales.in(caller.conversation).language),
    run: async (plan, { caller: { conversation, person, profile }, signal, textTokens }) => {
      const job = await parts.jobs.plan({ ...plan, conversation, asker: person, profile, textTokens }, signal);
      firstEdits.planned(conversation, plan.bundle, job.id);
      return { job };
    },
  });
}
