import { z } from "zod";
import { recipeGuide, resourceLines } from "../../agent/index.ts";
import { readPageContent } from "../../tools/browser/index.ts";
import type { Caller, Surroundings, ToolSpec } from "../../tools/call.ts";
import { parametersOf } from "../../tools/tool.ts";
import { browserSpecs, type McpSpec } from "../browser/tools.ts";
import type { Parts } from "../parts.ts";

/** Under the minute after which most clients give a call up. */
export const LONGEST_WAIT_SECONDS = 45;

export const outcomeInput = z.object({
  id: z.string().describe("A job such as j7, or a stored call such as a3"),
  seconds: z.number().min(0).max(LONGEST_WAIT_SECONDS).default(0).describe("How long to wait for its end"),
});

export const OUTCOME_TOOL: McpSpec = {
  name: "get_outcome",
  description: "Say what became of a job or a call that waited for approval. It approves nothing.",
  parameters: parametersOf(outcomeInput),
  readOnly: true,
};

/** The model's tools that the browser's own MCP tools stand in for. */
export const REPLACED = new Set(["browser", readPageContent.name]);

/**
 * Adds the guide to recipes to a tool's description. A chat's model has it in its prompt, which MCP clients never see.
 */
function withGuide(spec: ToolSpec, surroundings: Surroundings): ToolSpec {
  const saved = surroundings.recipes.map(
    ({ id, inputs, description }) => `Saved recipe ${id}(${inputs.join(", ")}): ${description}`,
  );
  return {
    ...spec,
    description: [spec.description, recipeGuide(surroundings), ...resourceLines(surroundings), ...saved].join("\n"),
  };
}

/** The tools of `pincer mcp` that follow the library and the current site. */
function librarySpecs({ dispatcher }: Pick<Parts, "dispatcher">, caller: Caller): McpSpec[] {
  return dispatcher
    .specs(caller)
    .filter(({ name }) => !REPLACED.has(name))
    .map((spec) => (spec.name === "plan_batch" ? withGuide(spec, dispatcher.surroundings(caller)) : spec));
}

export function allSpecs(parts: Pick<Parts, "dispatcher">, caller: Caller): McpSpec[] {
  const fixed = [...browserSpecs(), OUTCOME_TOOL];
  const isFree = ({ name }: McpSpec): boolean => !fixed.some((taken) => taken.name === name);
  return [...fixed, ...librarySpecs(parts, caller).filter(isFree)];
}

/** Changes whenever the list of tools does. */
export function toolsDigest(parts: Pick<Parts, "dispatcher">, caller: Caller): string {
  return Bun.hash(JSON.stringify(librarySpecs(parts, caller))).toString(36);
}
