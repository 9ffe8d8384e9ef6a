import type { Clock } from "../../clock.ts";
import { InputError } from "../../errors.ts";
import { usesVariable } from "../../expressions/index.ts";
import type { Findings } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import type { Requests } from "../pace/requests.ts";
import { type Basis, type Change, newValues } from "../recipe/change.ts";
import { numberOf, sameValue } from "../recipe/values.ts";
import { readOne } from "../run/reader.ts";
import { needsReading } from "./given.ts";
import type { Join } from "./join.ts";
import { Lookups } from "./lookups.ts";
import { changesOf, type Part } from "./parts.ts";
import { Refusal } from "./refusal.ts";

const LONGEST_LABEL = 200;

/** A source's record. Its key is undefined where the recipe's expression yields none. */
export interface Candidate {
  record: unknown;
  key: string | undefined;
  position: number;
  /** Later given rows with the same key. */
  others?: unknown[];
}

/** Why a record is not in the plan: the table has no line for it, `where` does not hold, or nothing would change. */
export type LeftOut = "line" | "where" | "unchanged";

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

  /** A record that the recipe cannot handle is `skipped`, with the reason. */
  async plan({ record, key, position, others = [] }: Candidate): Promise<PlannedRow | LeftOut> {
    const { change, join } = this.parts;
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
      const parts = await this.#select(row, [record, ...others]);
      if (typeof parts === "string") return parts;
      if (key === undefined) throw new InputError("key yields no text or number");
      row.before = change.valuesOf(row.basis.record);
      // Names a list with no such entry, which would otherwise pass for an empty field.
      if (change.recipe.add && !change.hasFields(row.basis.record)) change.withValues(row.basis.record, row.before);
      const { set, add } = await changesOf(change, row, parts, join);
      row.add = { ...Object.fromEntries(Object.keys(change.recipe.add ?? {}).map((field) => [field, 0])), ...add };
      row.after = newValues(row.before, { ...row.before, ...set }, row.add);
      const changed = Object.keys(row.after).filter((field) => !sameValue(row.before[field], row.after[field]));
      if (!change.recipe.action) {
        row.state = "done";
        row.basis = { record: change.withValues(row.basis.record, row.after) };
      } else if (change.fields.length === 0) row.args = await change.actionArguments(row.basis, {});
      else if (changed.length === 0) return "unchanged";
      else await this.#rehearse(row, changed);
    } catch (error) {
      if (!(error instanceof InputError) || error instanceof Refusal) throw error;
      row.state = "skipped";
      row.reason = error.text;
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

  /** Finds what asks for the row's change. The first of those parts gives the row its basis. */
  async #select(row: PlannedRow, givens: unknown[]): Promise<Part[] | LeftOut> {
    const { change, join } = this.parts;
    const parts: Part[] = [];
    let leftOut: LeftOut = "line";
    for (const given of givens) {
      const record = await this.#completed(row.key, given);
      const lines = join?.linesFor(await change.render(change.recipe.join?.on, { record }), record) ?? [];
      const needsLine = join && change.recipe.join?.missing !== "include";
      for (const line of lines.length > 0 || needsLine ? lines : [undefined]) {
        row.basis = { record, own: line && { line: line.values } };
        leftOut = "where";
        if (await this.#selects(row.basis)) parts.push({ basis: row.basis, given, line });
        else if (line) join?.note("leftByWhere", line);
      }
    }
    row.basis = parts[0]?.basis ?? row.basis;
    return parts.length > 0 ? parts : leftOut;
  }

  /** Adds the lookups to the basis, with no more requests than it takes to know whether the row is wanted. */
  async #selects(basis: Basis): Promise<boolean> {
    const { change } = this.parts;
    if (!this.#whereNeedsLookups && !(await change.selects(basis))) return false;
    basis.own = await this.#lookups.for(basis);
    return !this.#whereNeedsLookups || (await change.selects(basis));
  }

  async #completed(key: string, record: unknown): Promise<unknown> {
    const { change, isRetry } = this.parts;
    const { read } = change.recipe;
    if (!read || !needsReading(change, record, isRetry)) return record;
    const sighting = await readOne(this.parts, read, { key, basis: { record } }, this.signal);
    if ("gone" in sighting) throw new InputError(sighting.gone);
    return Object.assign({}, record, sighting.record);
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
