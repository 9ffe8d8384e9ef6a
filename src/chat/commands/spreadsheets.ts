import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { parseAssignments } from "../assignments.ts";
import { importSheet } from "../imports.ts";
import { type CallParts, callTool } from "../results.ts";
import type { Brought } from "../work.ts";
import type { Command } from "./command.ts";
import { filesWith, newestTable, sheetOf, type TableParts } from "./tables.ts";

/** The words that come before the first `name=value`, and those values. */
function wordsAndValues(args: string): [string[], Record<string, string>] {
  const start = args.search(/[^\s=]+\s?=/);
  const [words, values] = start < 0 ? [args, ""] : [args.slice(0, start), args.slice(start)];
  return [words.split(/[\s,，]+/).filter(Boolean), parseAssignments(values)];
}

async function exportFile(context: CallParts, args: string): Promise<undefined> {
  const [words, { fields: listed = "", ...filter }] = wordsAndValues(args);
  const isFormat = (word: string): boolean => /^(csv|xlsx)$/i.test(word);
  const [resource, ...named] = words.filter((word) => !isFormat(word));
  const fields = [...named, ...listed.split(/\s*[,，]\s*/).filter(Boolean)];
  const call = { action: "export", resource, filter, fields, format: words.find(isFormat)?.toLowerCase() };
  await callTool(context, "export_or_import", call);
}

async function importFile(context: CallParts & TableParts, args: string, brought: Brought): Promise<undefined> {
  const [words, values] = wordsAndValues(args);
  const create = words.includes("create");
  const [named] = words.filter((word) => word !== "create");
  // The button under an import's card names that job, since a newer file may have been sent by then.
  const earlier = named && /^j\d+$/.test(named) ? context.jobs.get(named) : undefined;
  if (earlier?.bundle.imports) {
    const { resource, filter } = earlier.bundle.recipe;
    return void (await importSheet(context, { resource, filter, sheet: earlier.inputs.sheet, create }));
  }
  const file = (await filesWith(context, brought))[0] ?? (await newestTable(context));
  if (!file) throw new InputError(message("import.noFile"));
  const sheet = await sheetOf(file);
  const filter = Object.keys(values).length > 0 ? values : undefined;
  await importSheet(context, { resource: named, sheet, create, filter });
}

export const spreadsheetCommands: Command<CallParts & TableParts>[] = [
  {
    name: "export",
    usage: "[RESOURCE] [FIELD …] [csv] [filter=value …]",
    description: message("command.export"),
    waits: true,
    run: exportFile,
  },
  {
    name: "import",
    usage: "[RESOURCE] [create]",
    description: message("command.import"),
    waits: true,
    run: importFile,
  },
];
