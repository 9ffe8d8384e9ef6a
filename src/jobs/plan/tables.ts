import { type Line, typeTable } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import type { Unmatched, Values } from "../job.ts";
import type { Requests } from "../pace/requests.ts";
import { skillOf } from "../recipe/bundle.ts";
import type { Change } from "../recipe/change.ts";
import type { Call, RecipeInput } from "../recipe/schema.ts";

export interface Table {
  lines: Line[];
  fetched: boolean;
}

/** The recipe's table inputs by name: as given, or else fetched. */
export async function loadTables(
  change: Change,
  inputs: Values,
  requests: Requests,
  signal: AbortSignal,
): Promise<Map<string, Table>> {
  const tables = new Map<string, Table>();
  for (const input of change.recipe.inputs.filter(({ type }) => type === "table")) {
    const { name, from, columns } = input;
    const source = inputs[name] ?? (from && (await fetchFeed(change, from, requests, signal)));
    if (source === undefined) continue;
    const isEmpty = typeof source === "string" ? source.trim() === "" : Array.isArray(source) && source.length === 0;
    // checkInputs has parsed these two.
    const answers = { decimal: inputs[`${name}.decimal`], dates: inputs[`${name}.dates`] } as Partial<RecipeInput>;
    const options = { name, decimal: answers.decimal ?? input.decimal, dates: answers.dates ?? input.dates };
    tables.set(name, { lines: isEmpty ? [] : typeTable(source, columns, options).lines, fetched: !inputs[name] });
  }
  return tables;
}

async function fetchFeed(change: Change, from: Call, requests: Requests, signal: AbortSignal): Promise<unknown> {
  const skill = skillOf(change.bundle, from);
  const args = await change.argumentsOf(from, { record: {} });
  const isText = skill.response.type === "csv" || skill.response.type === "text";
  if (isText && !skill.api.paging) return (await requests.read(skill, args, signal)).data ?? "";
  return (await Array.fromAsync(requests.pages(skill, args, from, signal))).flat();
}

/** Finds a table's line for each row, and remembers which lines found none. */
export class Join {
  /** Lines that equal an earlier one. */
  readonly repeats: number;
  readonly #byKey = new Map<string, Line>();
  readonly #matched = new Set<string>();
  readonly #keyless: Line[] = [];

  constructor(lines: Line[], table: string, column: string) {
    for (const line of lines) {
      const key = textOf(line.values[column]);
      const first = this.#byKey.get(key);
      if (key === "") this.#keyless.push(line);
      else if (!first) this.#byKey.set(key, line);
      else if (!Bun.deepEquals({ ...first.values, [column]: key }, { ...line.values, [column]: key })) {
        throw new InputError(`${table}: rows ${first.row} and ${line.row} disagree on ${column} ${key}. Remove one.`);
      }
    }
    this.repeats = lines.length - this.#byKey.size - this.#keyless.length;
    if (lines.length > 0 && this.#byKey.size === 0)
      throw new InputError(`${table}: no line has a value for ${column}.`);
  }

  lineFor(value: unknown): Values | undefined {
    const key = textOf(value);
    const line = this.#byKey.get(key);
    if (line) this.#matched.add(key);
    return line?.values;
  }

  unmatched(): Unmatched[] {
    const keyed = [...this.#byKey].flatMap(([key, { row }]) => (this.#matched.has(key) ? [] : { row, key }));
    return [...keyed, ...this.#keyless.map(({ row }) => ({ row, key: "" }))].sort((a, b) => a.row - b.row);
  }
}

function textOf(value: unknown): string {
  return value === undefined || typeof value === "object" ? "" : String(value).trim();
}
