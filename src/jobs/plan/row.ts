import { mask } from "../../config/mask.ts";
import { InputError } from "../../errors.ts";
import { dependenciesIn, isRecord, usesVariable } from "../../expressions/index.ts";
import { message } from "../../messages/index.ts";
import type { Values } from "../job.ts";
import type { PlannedRow } from "../journal/rows.ts";
import type { Reader } from "../read/reader.ts";
import type { ReadingParts } from "../read/sighting.ts";
import type { SiteWatch } from "../read/site-change.ts";
import type { Basis } from "../recipe/change.ts";
import { pick } from "../recipe/steps.ts";
import type { RowTexts } from "../texts/row-texts.ts";
import { needsReading } from "./given.ts";
import type { Join } from "./join.ts";
import { Lookups } from "./lookups.ts";
import type { NameCheck } from "./names.ts";
import { type Contribution, changesOf } from "./new-values.ts";
import { isRowFault } from "./refusal.ts";
import { named, rehearse, skipped } from "./rehearsal.ts";
import type { RequestCheck } from "./request-check.ts";

/** A field that this many reads have lacked too is likely misspelt, and no more rows are read for it. */
const MOST_READS_IN_VAIN = 25;

/** A source's record. Its key is undefined where the recipe's expression yields none. */
export interface Candidate {
  record: unknown;
  key: string | undefined;
  position: number;
  /** Later given rows with the same key. */
  others?: unknown[];
  /** In a retry: the fields that an earlier job has already changed. */
  without?: string[];
}

/** Why a record is not in the plan: the table has no line for it, `where` does not hold, or nothing would change. */
export type LeftOut = "line" | "where" | "unchanged";

/** A chosen row that waits for its texts. Called once they are written, it plans the rest. */
export type Waiting = () => Promise<PlannedRow | LeftOut>;

interface RowPlannerParts extends ReadingParts {
  reader: Reader;
  names: NameCheck;
  site: SiteWatch;
  /** Absent on a resource. */
  check?: RequestCheck;
  join?: Join;
  texts?: RowTexts;
  isRetry: boolean;
  lanes: number;
}

/** Evaluates a recipe against one record. */
export class RowPlanner {
  readonly #lookups: Lookups;
  readonly #whereNeedsLookups: boolean;
  /** The fields that each stage uses. A row that the list gives without them is read. */
  readonly #needs: Record<"joining" | "choosing" | "writing" | "changing", string[]>;
  readonly #read = new WeakSet<object>();
  readonly #readsInVain = new Map<string, number>();

  constructor(
    private readonly parts: RowPlannerParts,
    private readonly signal: AbortSignal,
  ) {
    const { recipe, bundle, fields } = parts.change;
    const { lookups = {}, texts, where, join, set, add, action } = recipe;
    this.#lookups = new Lookups(parts.change, parts.requests, signal);
    this.#whereNeedsLookups = Object.keys(lookups).some((name) => usesVariable(where, name));
    const used = (template: unknown): string[] =>
      dependenciesIn(template)
        .flatMap(({ variable, names }) => (variable ? [] : names.slice(0, 1)))
        .filter((name) => Object.hasOwn(bundle.resource?.fields ?? {}, name));
    const changing = [...used([set, add]), ...(action ? fields.map(({ name }) => name) : [])];
    this.#needs = { joining: used(join?.on), choosing: used([where, lookups]), writing: used(texts), changing };
  }

  /** Plans one record's row. A record that the recipe cannot handle is `skipped`, with the reason. */
  async plan({ record, key, position, others = [], without }: Candidate): Promise<PlannedRow | LeftOut | Waiting> {
    const { texts } = this.parts;
    const name = key ?? `#${position + 1}`;
    const row: PlannedRow = {
      position,
      key: name,
      label: name,
      state: "pending",
      before: {},
      after: {},
      without,
      basis: { record },
    };
    return await this.#orSkipped(row, async () => {
      const contributions = await this.#select(row, [record, ...others]);
      if (typeof contributions === "string") return contributions;
      if (key === undefined) throw new InputError(message("row.noKey"));
      if (!texts) return await this.#complete(row, contributions);
      for (const { basis } of contributions) {
        basis.record = await this.#completed(key, basis, this.#needs.writing);
        await texts.order(basis);
      }
      return () => this.#orSkipped(row, () => this.#complete(row, contributions));
    });
  }

  async #complete(row: PlannedRow, contributions: Contribution[]): Promise<PlannedRow | LeftOut> {
    const { change, texts } = this.parts;
    const { key } = row;
    for (const { basis } of texts ? contributions : []) await texts?.collect(basis);
    if (change.recipe.delete) Object.assign(row, { op: "delete", before: change.rowOf(row.basis.record) });
    else if (!(await this.#fillValues(row, contributions))) return "unchanged";
    if (change.recipe.action) await this.#rehearse(row);
    const planned = await named(change, row);
    if (change.recipe.action) return planned;
    const result = change.bundle.resource
      ? { key, ...change.rowOf(row.basis.record), ...row.after }
      : change.withValues(row.basis.record, row.after);
    // What a recipe only reads is only ever shown.
    return { ...mask({ ...planned, basis: { record: result } }), key: planned.key, state: "done" };
  }

  async #orSkipped<Result>(row: PlannedRow, plan: () => Promise<Result>): Promise<Result | PlannedRow> {
    try {
      return await plan();
    } catch (error) {
      if (!isRowFault(error)) throw error;
      return await named(this.parts.change, skipped(row, error));
    }
  }

  /** Works out a row's new values, and returns false where nothing would change. */
  async #fillValues(row: PlannedRow, contributions: Contribution[]): Promise<boolean> {
    const { change, join } = this.parts;
    const { recipe, bundle } = change;
    for (const { basis } of contributions) basis.record = await this.#completed(row.key, basis, this.#needs.changing);
    const { record } = row.basis;
    const all = change.fields.map(({ name }) => name);
    row.before = change.valuesOf(record, all);
    // Names a list with no such entry, which would otherwise pass for an empty field.
    if (recipe.add && !change.hasFields(record, all)) change.withValues(record, row.before);
    const { set, add } = await changesOf(change, row, contributions, join);
    const accept = async (values: Values): Promise<void> => {
      for (const name of Object.keys(values)) values[name] = await change.field(name).accept(values[name], record);
    };
    const wanted = all.filter((name) => (name in set || name in add) && !row.without?.includes(name));
    if (bundle.resource) await accept(add);
    const after = change.newValues(pick(row.before, wanted), set, add);
    await accept(after);
    const changed = wanted.filter((name) => change.differs(name, row.before[name], after[name]));
    // A resource's calls send only what changes.
    const names = bundle.resource && recipe.action ? changed : wanted;
    Object.assign(row, {
      before: pick(row.before, names),
      after: pick(after, names),
      add: recipe.add && pick(add, names),
    });
    return changed.length > 0 || !recipe.action || all.length === 0;
  }

  async #rehearse(row: PlannedRow): Promise<void> {
    const { change, check } = this.parts;
    try {
      await rehearse(change, row, check);
    } catch (error) {
      // A resource's call may carry a field that only the read has.
      if (!(error instanceof InputError) || !change.bundle.resource || !this.#canRead(row.basis.record)) throw error;
      row.basis = { ...row.basis, record: await this.#withRead(row.key, row.basis) };
      await rehearse(change, row);
    }
  }

  /** Finds what asks for the row's change. The first of those contributions gives the row its basis. */
  async #select(row: PlannedRow, givens: unknown[]): Promise<Contribution[] | LeftOut> {
    const { change, join, isRetry } = this.parts;
    const contributions: Contribution[] = [];
    let leftOut: LeftOut = "line";
    for (const given of givens) {
      const isNamedOnly = this.#canRead(given) && needsReading(change, given, isRetry);
      let record = isNamedOnly ? await this.#withRead(row.key, { record: given }) : given;
      record = await this.#completed(row.key, { record }, this.#needs.joining);
      const lines = join?.linesFor(await change.render(change.recipe.join?.on, { record }), record) ?? [];
      const needsLine = join && change.recipe.join?.missing !== "include";
      for (const line of lines.length > 0 || needsLine ? lines : [undefined]) {
        record = await this.#completed(row.key, { record }, this.#needs.choosing);
        row.basis = { record, own: line && { line: line.values } };
        leftOut = "where";
        if (await this.#selects(row.basis)) contributions.push({ basis: row.basis, given, line });
        else if (line) join?.note("join.leftByWhere", line);
      }
    }
    row.basis = contributions[0]?.basis ?? row.basis;
    return contributions.length > 0 ? contributions : leftOut;
  }

  /** Adds the lookups to the basis, with no more requests than it takes to know whether the row is wanted. */
  async #selects(basis: Basis): Promise<boolean> {
    const { change } = this.parts;
    if (!this.#whereNeedsLookups && !(await change.selects(basis))) return false;
    basis.own = await this.#lookups.for(basis);
    return !this.#whereNeedsLookups || (await change.selects(basis));
  }

  #canRead(record: unknown): boolean {
    return this.parts.reader.records !== undefined && isRecord(record) && !this.#read.has(record);
  }

  /** Gives the record with these fields, and reads it from the site if the list left one out. */
  async #completed(key: string, basis: Basis, names: string[]): Promise<unknown> {
    const { change } = this.parts;
    const isWorthIt = (name: string): boolean => (this.#readsInVain.get(name) ?? 0) < MOST_READS_IN_VAIN;
    const lacking = names.filter((name) => !change.hasFields(basis.record, [name]) && isWorthIt(name));
    const isWhole = lacking.length === 0 || !this.#canRead(basis.record);
    const record = isWhole ? basis.record : await this.#withRead(key, basis);
    this.parts.site.sawFields(record, names);
    if (isWhole) return record;
    for (const name of change.bundle.resource ? [] : lacking) {
      this.#readsInVain.set(
        name,
        change.hasFields(record, [name]) ? -Infinity : (this.#readsInVain.get(name) ?? 0) + 1,
      );
    }
    return record;
  }

  async #withRead(key: string, basis: Basis): Promise<unknown> {
    const { change, reader, names, lanes } = this.parts;
    const found = await reader.records?.one({ key, basis }, { lanes, signal: this.signal });
    if (found) this.parts.site.sawRead(found);
    if (!found || "gone" in found) throw new InputError(found?.gone ?? message("row.gone"));
    names.see(found.record, "read");
    // With no `set` or `add`, what a given row holds is what it is to send.
    const isBare = change.fields.length === 0 && !change.recipe.source.skill;
    const record = Object.assign({}, basis.record, found.record, isBare ? basis.record : undefined);
    this.#read.add(record);
    return record;
  }
}
