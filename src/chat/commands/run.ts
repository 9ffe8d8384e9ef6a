import { InputError } from "../../errors.ts";
import type { Recipe } from "../../jobs/index.ts";
import { message } from "../../messages/index.ts";
import { parseAssignments } from "../assignments.ts";
import { type CallParts, callTool } from "../results.ts";
import type { Brought } from "../work.ts";
import type { Command } from "./command.ts";
import { filesWith, newestTable, sheetOf, type TableParts } from "./tables.ts";

async function run(context: CallParts & TableParts, args: string, words: Brought): Promise<undefined> {
  const [id = ""] = args.split(/\s/);
  const recipe = context.library.recipes.get(id);
  const typed = Object.entries(parseAssignments(args.slice(id.length)));
  const isTime = ([name]: [string, string]): boolean =>
    (name === "at" || name === "until") && !recipe.inputs.some((input) => input.name === name);
  const given = Object.fromEntries(typed.filter((one) => !isTime(one)));
  const inputs = { ...given, ...(await tablesFor(context, recipe, given, words)) };
  const call = { recipe: id, inputs, ...Object.fromEntries(typed.filter(isTime)) };
  await callTool(context, "plan_batch", call);
}

/** A table input takes the file of that name, the one that comes with the command, or else the one that was sent last. */
async function tablesFor(
  context: TableParts,
  recipe: Recipe,
  given: Record<string, string>,
  words: Brought,
): Promise<Record<string, unknown>> {
  const inputs = recipe.inputs.filter(({ type }) => type === "table");
  if (inputs.length === 0) return {};
  const named = inputs.map(({ name }) => given[name]);
  const brought = (await filesWith(context, words)).filter(({ name }) => !named.includes(name));
  const tables: Record<string, unknown> = {};
  for (const { name: input, from } of inputs) {
    const wanted = given[input];
    if (wanted?.startsWith("ref_")) continue;
    if (!wanted && brought.length > 1) {
      const files = brought.map(({ name }) => name);
      const example = `${recipe.id} ${input}=${files[0]}`;
      throw new InputError(message("chat.whichFile", { files: files.join(", "), input, example }));
    }
    const file = wanted
      ? context.files.get(context.caller.conversation, wanted)
      : (brought[0] ?? (from ? undefined : await newestTable(context)));
    if (file) tables[input] = await sheetOf(file);
  }
  return tables;
}

export const runRecipe: Command<CallParts & TableParts> = {
  name: "run",
  usage: "RECIPE [name=value …]",
  description: message("command.run"),
  waits: true,
  run,
};
