import type { Clock } from "../../clock.ts";
import { InputError } from "../../errors.ts";
import { usesVariable } from "../../expressions/index.ts";
import type { Values } from "../job.ts";
import type { Findings } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import type { Requests } from "../pace/requests.ts";
import { type Change, newValues } from "../recipe/change.ts";
import { numberOf, sameValue, shown } from "../recipe/values.ts";
import { readOne } from "../run/reader.ts";
import { meansGiven, needsReading } from "./given.ts";
import { Lookups } from "./lookups.ts";
import type { Join } from "./tables.ts";

const LONGEST_LABEL = 200;

/** A source's record. Its key is undefined where the recipe's expression yields none. */
export interface Candidate {
  record: unknown;
  key: string | undefined;
  position: number;
}

/** Evaluates a recipe against one record. */
export class RowPlanner {
  /** For each field that has changed in some row: whether its new value reaches the action's arguments. */
  readonly #reachesAction = new Map<string, boolean>();
  /** Fields that the action can only be moving by a difference, unless their new value reaches it. */
  readonly #moved = new Set<string>();
  readonly #lookups: Lookups;
  readonly #whereNeedsLookups: boolean;

  constructor(
    private readonly parts: { change: Change; requests: Requests; clock: Clock; join?: Join; isRetry: boolean },
    private readonly signal: AbortSignal,
  ) {
    const { lookups = {}, where } = parts.change.recipe;
    this.#lookups = new Lookups(parts.change, parts.requests, signal);
    this.#whereNeedsLookups = Object.keys(lookups).some((name) => usesVariable(where, name));
  }

  /** Undefined for a record that the recipe leaves alone. One that it cannot handle is `skipped`, with the reason. */
  async plan({ record, key, position }: Candidate): Promise<PlannedRow | undefined> {
    const { change } = this.parts;
    const name = key ?? `#${position + 1}`;
    const row: PlannedRow = {
      position,
      key: name,
      label: name,
      state: "pending",
      before: {},
      after: {},
      basis: { record },
    };
    try {
      if (!(await this.#select(row))) return undefined;
      if (key === undefined) throw new InputError("key yields no text or number");
      row.before = change.valuesOf(row.basis.record);
      // Names a list with no such entry, which would otherwise pass for an empty field.
      if (change.recipe.add && !change.hasFields(row.basis.record)) change.withValues(row.basis.record, row.before);
      row.add = await this.#differences(row, record);
      row.after = newValues(row.before, await this.#values("set", row, record), row.add);
      const changed = Object.keys(row.after).filter((field) => !sameValue(row.before[field], row.after[field]));
      if (!change.recipe.action) {
        row.state = "done";
        row.basis = { record: change.withValues(row.basis.record, row.after) };
      } else if (change.fields.length === 0) row.args = await change.actionArguments(row.basis, {});
      else if (changed.length === 0) return undefined;
      else await this.#rehearse(row, changed);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      row.state = "skipped";
      row.reason = error.message;
    }
    const label = await change.render(change.recipe.label, row.basis).catch(() => undefined);
    if (label !== undefined && label !== null && label !== "") {
      row.label = (typeof label === "string" ? label : JSON.stringify(label)).slice(0, LONGEST_LABEL).toWellFormed();
    }
    return row;
  }

  /** What the rows so far show of the fields that the action's arguments do not follow. */
  unsentFields(): Pick<Findings, "unsent" | "fixedDifference"> {
    const unsent = [...this.#reachesAction].flatMap(([field, reaches]) => (reaches ? [] : field));
    return { unsent, fixedDifference: unsent.some((field) => this.#moved.has(field)) };
  }

  /** Gathers the row's basis, with no more requests than it takes to know whether the row is wanted. */
  async #select(row: PlannedRow): Promise<boolean> {
    const { change, join } = this.parts;
    const { recipe } = change;
    await this.#complete(row);
    const line = join?.lineFor(await change.render(recipe.join?.on, row.basis));
    if (join && !line && recipe.join?.missing !== "include") return false;
    if (line) row.basis.own = { line };
    if (!this.#whereNeedsLookups && !(await change.selects(row.basis))) return false;
    row.basis.own = await this.#lookups.for(row.basis);
    return !this.#whereNeedsLookups || (await change.selects(row.basis));
  }

  async #complete(row: PlannedRow): Promise<void> {
    const { change, isRetry } = this.parts;
    const { read } = change.recipe;
    const { record } = row.basis;
    if (!read || !needsReading(change, record, isRetry)) return;
    const sighting = await readOne(this.parts, read, row, this.signal);
    if ("gone" in sighting) throw new InputError(sighting.gone);
    row.basis.record = Object.assign({}, record, sighting.record);
  }

  /** `given` is the record as the source gave it. */
  async #values(part: "set" | "add", { basis, before }: PlannedRow, given: unknown): Promise<Values> {
    const { change } = this.parts;
    const entries: [string, unknown][] = [];
    for (const [name, template] of Object.entries(change.recipe[part] ?? {})) {
      const ownValue = given !== basis.record && meansGiven(change.recipe, name, given);
      const value = await change.render(template, ownValue ? { ...basis, record: given } : basis);
      const isList = part === "set" && Array.isArray(before[name]);
      if (value === undefined) {
        const hint = isList ? ". To allow an empty list, put the expression in [ ]" : "";
        throw new InputError(`${part}.${name}: ${shown(template)} yields nothing${hint}`);
      }
      // JSONata gives a selection of one as that one.
      entries.push([name, isList && value !== null && value !== "" ? [value].flat() : value]);
    }
    return Object.fromEntries(entries);
  }

  async #differences(row: PlannedRow, given: unknown): Promise<Record<string, number>> {
    const entries = Object.entries(await this.#values("add", row, given)).map(([name, value]): [string, number] => {
      const difference = numberOf(value);
      if (difference === undefined) throw new InputError(`add.${name} must be a number, but is ${shown(value)}`);
      return [name, difference];
    });
    return Object.fromEntries(entries);
  }

  /** Builds the write and its undo, so that neither can turn out invalid after the approval. */
  async #rehearse({ key, basis, before, after, add = {} }: PlannedRow, changed: string[]): Promise<void> {
    const { change } = this.parts;
    const args = await change.actionArguments(basis, after);
    const written = { ...basis, record: change.withValues(basis.record, after) };
    if ((await change.keyOf(written.record)) !== key) {
      throw new InputError("the change would alter the row's key, so it could not be checked. Choose another key");
    }
    await change.actionArguments(written, before).catch((error: unknown) => {
      throw error instanceof InputError ? new InputError(`it could not be undone: ${error.message}`) : error;
    });
    for (const field of changed.filter((name) => !this.#reachesAction.get(name))) {
      const without = await change.actionArguments(basis, { ...after, [field]: before[field] }).catch(() => undefined);
      if (!this.#reachesAction.get(field)) this.#reachesAction.set(field, !Bun.deepEquals(without, args));
      const isUnnamedNumber = numberOf(after[field]) !== undefined && !holds(args, after[field]);
      if (Object.hasOwn(add, field) || isUnnamedNumber) this.#moved.add(field);
    }
  }
}

function holds(args: unknown, value: unknown): boolean {
  if (typeof args !== "object" || args === null) return sameValue(args, value);
  return Object.values(args).some((part) => holds(part, value));
}
