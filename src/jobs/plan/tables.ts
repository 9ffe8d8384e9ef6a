import { type Line, type Reading, typeTable } from "../../datastore/index.ts";
import { PincerError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { Values } from "../job.ts";
import type { Requests } from "../pace/requests.ts";
import { skillOf } from "../recipe/bundle.ts";
import type { Change } from "../recipe/change.ts";
import type { Call } from "../recipe/schema.ts";
import { tableOptionsOf } from "../recipe/table-options.ts";
import { checkColumns } from "./names.ts";

export interface Table {
  file: string;
  columns: ReadonlySet<string>;
  /** Filled lines that are no data, such as a note or a total. */
  passed: { row: number; text: string }[];
  lines: Line[];
  fetched: boolean;
}

/** The recipe's table inputs by name: as given, or else fetched. */
export async function loadTables(
  change: Change,
  inputs: Values,
  remembered: Reading,
  requests: Requests,
  signal: AbortSignal,
): Promise<Map<string, Table>> {
  const tables = new Map<string, Table>();
  for (const input of change.recipe.inputs.filter(({ type }) => type === "table")) {
    const { name, from, columns } = input;
    const source = inputs[name] ?? (from && (await fetchFeed(change, name, from, requests, signal)));
    if (source === undefined) continue;
    const isEmpty = typeof source === "string" ? source.trim() === "" : Array.isArray(source) && source.length === 0;
    const { file, lines, passed } = isEmpty
      ? { file: name, lines: [], passed: [] }
      : typeTable(source, columns, tableOptionsOf(change.recipe, input, inputs, remembered));
    const names = new Set(columns ? Object.keys(columns) : lines.flatMap(({ values }) => Object.keys(values)));
    if (names.size > 0) checkColumns(change.recipe, name, names);
    tables.set(name, { file, columns: names, lines, passed, fetched: !inputs[name] });
  }
  return tables;
}

async function fetchFeed(
  change: Change,
  name: string,
  from: Call,
  requests: Requests,
  signal: AbortSignal,
): Promise<unknown> {
  const skill = skillOf(change.bundle, from);
  const args = await change.argumentsOf(from, { record: {} });
  const isText = skill.response.type === "csv" || skill.response.type === "text";
  if (isText && !skill.api.paging) return (await requests.read(skill, args, signal)).data ?? "";
  const listing = requests.list(skill, args, { path: from.path }, signal);
  const lines = (await Array.fromAsync(listing)).flat().map(({ record }) => record);
  // Lines have no key to merge by, and one that came twice would be added twice.
  if (!listing.whole) throw new PincerError(message("feed.shifting", { name }));
  return lines;
}
