import { readSheet } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import type { Recipe } from "../../jobs/index.ts";
import { message } from "../../messages/index.ts";
import { parseAssignments } from "../assignments.ts";
import { DeliveryError, type Quote } from "../channel.ts";
import type { Context } from "../parts.ts";
import { markRead, quotesOf } from "../quotes.ts";
import { mayBeTable, receiveFiles } from "../received-files.ts";
import { showResult } from "../turn.ts";
import type { Brought } from "../work.ts";
import type { Command } from "./command.ts";

interface NamedFile {
  name: string;
  path: string;
}

async function run(context: Context, args: string, words: Brought): Promise<undefined> {
  const { library, dispatcher, caller, signal } = context;
  const [id = ""] = args.split(/\s/);
  const recipe = library.recipes.get(id);
  const typed = Object.entries(parseAssignments(args.slice(id.length)));
  const isTime = ([name]: [string, string]): boolean =>
    (name === "at" || name === "until") && !recipe.inputs.some((input) => input.name === name);
  const given = Object.fromEntries(typed.filter((one) => !isTime(one)));
  const inputs = { ...given, ...(await tablesFor(context, recipe, given, words)) };
  const call = { recipe: id, inputs, ...Object.fromEntries(typed.filter(isTime)) };
  showResult(context, await dispatcher.attempt(caller, "plan_batch", call, { signal }), false);
}

/** A table input takes the file of that name, the one that comes with the command, or else the one that was sent last. */
async function tablesFor(
  context: Context,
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
    if (file) tables[input] = await readSheet(await Bun.file(file.path).bytes(), file.name);
  }
  return tables;
}

/** The files that are attached to a command, or else those of the latest message that it refers to. */
export async function filesWith(context: Context, words: Brought): Promise<NamedFile[]> {
  const withoutThread = (error: unknown): Quote[] => {
    if (!(error instanceof DeliveryError)) throw error;
    context.outbox.say(context.caller.conversation, message("chat.threadUnread", { why: error.text }));
    return words.quotes ?? [];
  };
  const quotes = words.files.length > 0 ? [] : await quotesOf(context, words).catch(withoutThread);
  const quote = quotes.findLast(({ files }) => files.some(({ image }) => !image));
  const received = await receiveFiles(context, quote?.files ?? words.files, { sent: !quote?.fromBot });
  if (quote) markRead(context, [quote]);
  const files = received.map(({ file }) => file);
  const tables = received.filter(({ kind }) => kind === "table").map(({ file }) => file);
  // With no table among them, reading the first says what is wrong with it.
  return tables.length > 0 ? tables : files.slice(0, 1);
}

/** A newer file that is no table is refused when it is read, rather than passed over for an older one. */
export async function newestTable(
  context: Pick<Context, "files" | "caller" | "library">,
): Promise<NamedFile | undefined> {
  for (const file of context.files.list(context.caller.conversation)) {
    if (file.sent && (await mayBeTable(context, file))) return file;
  }
  return undefined;
}

export const runRecipe: Command = {
  name: "run",
  usage: "RECIPE [name=value …]",
  description: message("command.run"),
  waits: true,
  run,
};
