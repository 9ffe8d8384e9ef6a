import type { Line } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import { dependenciesIn } from "../../expressions/index.ts";
import { message } from "../../messages/index.ts";
import type { Values } from "../job.ts";
import type { Basis, Change } from "../recipe/change.ts";
import { numberOf, plus, shown } from "../recipe/values.ts";
import { meansGiven } from "./given.ts";
import type { Join } from "./join.ts";
import { Refusal } from "./refusal.ts";

/** A line or a record that asks for a row's change. Most rows have one, but several lines or given rows may share a row. */
export interface Contribution {
  basis: Basis;
  /** The record as the source gave it, before any read. */
  given: unknown;
  line?: Line;
}

/** A row's values of `set` and differences of `add`. A field whose cells are all empty is in neither. */
export async function changesOf(
  change: Change,
  row: { key: string; before: Values },
  contributions: Contribution[],
  join: Join | undefined,
): Promise<{ set: Values; add: Record<string, number> }> {
  const set: Values = {};
  const add: Record<string, number> = {};
  const valuesOf = async (kind: "set" | "add", name: string): Promise<unknown[]> => {
    const values: unknown[] = [];
    for (const contribution of contributions) {
      const value = await evaluated(change, kind, name, contribution, Array.isArray(row.before[name]));
      if (value !== undefined) values.push(value);
      else if (contribution.line) join?.note("join.emptyCells", contribution.line);
    }
    return values;
  };
  for (const name of Object.keys(change.recipe.add ?? {})) {
    for (const value of await valuesOf("add", name)) {
      const difference = numberOf(value);
      if (difference === undefined) throw new InputError(`add.${name} must be a number, but is ${shown(value)}`);
      add[name] = Number(plus(add[name] ?? 0, difference));
    }
  }
  for (const name of Object.keys(change.recipe.set ?? {})) {
    const [value, ...others] = await valuesOf("set", name);
    const other = others.find((one) => !Bun.deepEquals(one, value));
    if (other !== undefined) {
      throw new Refusal(
        message("plan.rowsDisagree", { key: row.key, field: name, one: shown(value), other: shown(other) }),
      );
    }
    if (value !== undefined) set[name] = value;
  }
  if (change.fields.length > 0 && Object.keys({ ...set, ...add }).length === 0) {
    throw new InputError(message("join.lineEmpty", { line: contributions[0]?.line?.row }));
  }
  return { set, add };
}

/** Evaluates a field's new value. Undefined where the line's empty cells leave the field alone. */
async function evaluated(
  change: Change,
  kind: "set" | "add",
  name: string,
  { basis, given, line }: Contribution,
  holdsList: boolean,
): Promise<unknown> {
  const template = change.recipe[kind]?.[name];
  const cells = line ? dependenciesIn(template).filter(({ variable, names }) => variable === "line" && names[0]) : [];
  const empty = cells.filter(({ names: [column = ""] }) => line?.values[column] === undefined);
  // With no cell to go by, `$line.Title & " (new)"` would still yield something.
  if (cells.length > 0 && empty.filter(({ optional }) => !optional).length === cells.length) return undefined;
  const ownValue = !change.recipe.source.skill && given !== basis.record && meansGiven(change.recipe, name, given);
  const value = await change.render(template, ownValue ? { ...basis, record: given } : basis);
  const isList = kind === "set" && holdsList;
  if (value === undefined) {
    if (empty.length > 0) return undefined;
    const hint = isList ? ". To allow an empty list, put the expression in [ ]" : "";
    throw new InputError(`${kind}.${name}: ${shown(template)} yields nothing${hint}`);
  }
  // JSONata gives a selection of one as that one.
  return isList && value !== null && value !== "" ? [value].flat() : value;
}
