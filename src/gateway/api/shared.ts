import { z } from "zod";
import { OWNER } from "../../chat/index.ts";
import { readSheet } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import type { Bundle, Recipe } from "../../jobs/index.ts";
import type { Caller } from "../../tools/call.ts";
import type { Companions } from "../../tools/library.ts";
import type { Parts } from "../parts.ts";

/** Every command shares one conversation, and so one set of tabs. */
export const CLI = { conversation: "cli:main", person: `cli:${OWNER}` };

export const nothing = z.object({});
export const id = z.object({ id: z.string() });
export const profile = z.string().default("default");
export const upload = z.object({
  name: z.string(),
  content: z.string().transform((base64): Uint8Array => Buffer.from(base64, "base64")),
});

export function cliCaller({ browsers }: Pick<Parts, "browsers">, name: string): Caller {
  return { ...CLI, role: "operator", profile: browsers.profiles.get(name).id };
}

/** Each MCP server process is a conversation of its own. */
export const mcpClient = z.object({ client: z.string().regex(/^[\w-]{1,40}$/), profile });
export const mcpCall = mcpClient.extend({
  name: z.string(),
  args: z.record(z.string(), z.unknown()),
  folder: z.string(),
});

export function mcpCaller(parts: Pick<Parts, "browsers">, { client, profile }: z.output<typeof mcpClient>): Caller {
  return {
    ...cliCaller(parts, profile),
    conversation: `mcp:${client}`,
    person: `mcp:${OWNER}`,
    screenshots: false,
    allSkills: true,
  };
}

/** A saved recipe's id, or a file that holds one. */
export const recipeSource = z.union([z.string(), upload]);

export const recipeRequest = z.object({
  recipe: recipeSource,
  inputs: z.record(z.string(), z.string()).default({}),
  tables: z.record(z.string(), upload).default({}),
});

/** Finds a saved recipe, or reads one from a file. Skills and resources in that file are used, and not saved. */
export async function recipeFrom(
  { library }: Pick<Parts, "library">,
  source: z.output<typeof recipeSource>,
): Promise<{ recipe: Recipe; own?: Companions }> {
  if (typeof source === "string") return { recipe: library.recipes.get(source) };
  const { recipes, ...own } = await library.read(source.content, source.name);
  const [recipe] = recipes;
  if (recipe && recipes.length === 1) return { recipe, own };
  throw new InputError(`${source.name} holds ${recipes.length} recipes, not one. Import it, and name the one to run.`);
}

export async function workOf(
  parts: Pick<Parts, "library" | "tabs">,
  request: z.output<typeof recipeRequest>,
  { conversation, profile }: Caller,
): Promise<{ bundle: Bundle; inputs: Record<string, unknown> }> {
  const { recipe, own } = await recipeFrom(parts, request.recipe);
  const inputs: Record<string, unknown> = { ...request.inputs };
  for (const [input, { content, name }] of Object.entries(request.tables))
    inputs[input] = await readSheet(content, name);
  return { bundle: parts.library.bundle(recipe, parts.tabs.currentUrl(conversation, profile), own), inputs };
}
