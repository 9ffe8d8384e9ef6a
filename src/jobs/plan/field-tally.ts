import type { Entry } from "../journal/rows.ts";
import { isBlank, looksDifferent, numberOf, plus } from "../recipe/values.ts";

const MOST_ITEMS = 50;
const LONGEST_ADDITION = 2000;
/** From here up, rounding to a whole number moves a value by half a percent at most. */
const LARGE_WHOLE_NUMBER = 100;

type Named = Pick<Entry, "label" | "currency">;

/** The rows in which a number does something drastic, and the first of them. */
export interface Swing extends Named {
  rows: number;
  before: unknown;
  after: unknown;
}

/** What one field does over the rows that it changes in. */
export interface FieldSummary {
  name: string;
  kind: "set" | "add";
  rows: number;
  /** The new value, or under `add` the difference, where every row has the same. */
  same?: unknown;
  /** The difference that every row moves by. */
  difference?: number;
  /** The percentage that every row moves by, but for rounding. */
  percent?: number;
  /** The sums of the field. Absent unless every value is a number, in one currency or none. */
  total?: { before: number; after: number };
  /** The rows' currency, where they have only one. */
  currency?: string;
  /** The rows have several currencies, so no amount stands for them all. */
  mixed?: boolean;
  /** The text that every row gains at its start or end. */
  addition?: { text: string; at: "start" | "end" };
  /** What lists gain and lose, each item with its number of rows. `more` if there were too many to count. */
  items?: { added: [unknown, number][]; removed: [unknown, number][]; more: boolean };
  /** Becomes zero, negative or empty. */
  toZero?: Swing;
  /** Moves by more than half. */
  byHalf?: Swing;
}

/** What a list gains and loses. Undefined where either value is no list, or only the order changes. */
export function itemChanges(before: unknown, after: unknown): { added: unknown[]; removed: unknown[] } | undefined {
  const [old, now] = [before, after].map((value) => (isBlank(value) ? [] : value));
  if (!Array.isArray(old) || !Array.isArray(now)) return undefined;
  const without = (items: unknown[], others: unknown[]): unknown[] => {
    const known = new Set(others.map((item) => JSON.stringify(item)));
    return items.filter((item) => !known.has(JSON.stringify(item)));
  };
  const [added, removed] = [without(now, old), without(old, now)];
  return added.length + removed.length > 0 ? { added, removed } : undefined;
}

function additionTo(before: unknown, after: unknown): FieldSummary["addition"] {
  const old = before ?? "";
  if (typeof old !== "string" || typeof after !== "string" || numberOf(after) !== undefined) return undefined;
  if (after.length - old.length > LONGEST_ADDITION) return undefined;
  if (after.startsWith(old)) return { text: after.slice(old.length), at: "end" };
  return after.endsWith(old) ? { text: after.slice(0, -old.length), at: "start" } : undefined;
}

/** A value that is kept for as long as every row has it. */
class Common<T> {
  value: T | undefined;
  #first = true;

  take(value: T | undefined): void {
    this.value = this.#first || Bun.deepEquals(this.value, value) ? value : undefined;
    this.#first = false;
  }
}

/** Sums up one field, a row at a time, in bounded memory. */
export class FieldTally {
  #rows = 0;
  readonly #same = new Common<unknown>();
  readonly #difference = new Common<number>();
  readonly #addition = new Common<FieldSummary["addition"]>();
  readonly #currency = new Common<string>();
  readonly #items = { added: new Map<string, number>(), removed: new Map<string, number>(), more: false };
  #allLists = true;
  #allNumbers = true;
  #allLargeWholeNumbers = true;
  readonly #total = { before: 0, after: 0 };
  /** The factors that explain every row so far, if values are rounded to cents, or to whole numbers. */
  readonly #factors = [0.005, 0.5].map((rounding) => ({ rounding, least: -Infinity, most: Infinity }));
  readonly #swings: Pick<FieldSummary, "toZero" | "byHalf"> = {};

  constructor(
    private readonly name: string,
    private readonly kind: FieldSummary["kind"],
  ) {}

  /** Counts one row, and returns whether the field changes in it. */
  take(row: Entry, before: unknown, after: unknown): boolean {
    if (!looksDifferent(before, after)) return false;
    this.#rows++;
    this.#same.take(this.kind === "add" ? row.add?.[this.name] : after);
    this.#addition.take(additionTo(before, after));
    this.#currency.take(row.currency ?? "");
    this.#takeItems(before, after);
    const [from, to] = [numberOf(before), numberOf(after)];
    if (from !== undefined && to !== undefined) this.#takeNumbers(from, to);
    else this.#allNumbers = false;
    if (to === undefined ? isBlank(after) && from : to <= 0 && (from === undefined || from > 0)) {
      this.#swing("toZero", row, before, after);
    } else if (from !== undefined && to !== undefined && Math.abs(Number(plus(to, -from))) > Math.abs(from) / 2) {
      this.#swing("byHalf", row, before, after);
    }
    return true;
  }

  /** A created record has nothing to compare with, but a price of zero is still worth a warning. */
  takeNew(row: Entry, value: unknown): void {
    if ((numberOf(value) ?? 1) <= 0) this.#swing("toZero", row, undefined, value);
  }

  summary(): FieldSummary {
    const { name, kind } = this;
    const rows = this.#rows;
    if (rows === 0) return { name, kind, rows, ...this.#swings };
    const mixed = this.#currency.value === undefined;
    const exact = (sum: number): number => Number(sum.toFixed(6));
    const total = mixed ? undefined : { before: exact(this.#total.before), after: exact(this.#total.after) };
    const listed = (counts: Map<string, number>): [unknown, number][] =>
      Array.from(counts, ([item, count]) => [JSON.parse(item), count]);
    const { added, removed, more } = this.#items;
    return {
      ...{ name, kind, rows, same: this.#same.value, addition: this.#addition.value, ...this.#swings },
      ...(mixed ? { mixed } : { currency: this.#currency.value || undefined }),
      ...(this.#allNumbers && { difference: this.#difference.value, percent: this.#percent(), total }),
      ...(this.#allLists && { items: { added: listed(added), removed: listed(removed), more } }),
    };
  }

  #takeNumbers(from: number, to: number): void {
    this.#total.before += from;
    this.#total.after += to;
    this.#difference.take(Number(plus(to, -from)));
    this.#allLargeWholeNumbers &&= Number.isInteger(from) && Number.isInteger(to) && from >= LARGE_WHOLE_NUMBER;
    for (const range of this.#factors) {
      // The margin lets in a value that lies exactly on a half.
      const rounding = range.rounding * 1.0001;
      range.least = from > 0 ? Math.max(range.least, (to - rounding) / from) : Infinity;
      range.most = Math.min(range.most, (to + rounding) / from);
    }
  }

  /** The roundest percentage that explains every row. */
  #percent(): number | undefined {
    const overall = (this.#total.after / this.#total.before - 1) * 100;
    const candidates = [0, 1, 2].map((digits) => Number(overall.toFixed(digits)));
    return this.#factors
      .slice(0, this.#allLargeWholeNumbers ? 2 : 1)
      .flatMap(({ least, most }) => candidates.filter((one) => least <= 1 + one / 100 && 1 + one / 100 <= most))
      .find((percent) => percent !== 0);
  }

  #takeItems(before: unknown, after: unknown): void {
    const changes = this.#allLists ? itemChanges(before, after) : undefined;
    this.#allLists = changes !== undefined;
    for (const way of ["added", "removed"] as const) {
      const counts = this.#items[way];
      for (const item of new Set(changes?.[way].map((one) => JSON.stringify(one ?? null)))) {
        if (counts.has(item) || counts.size < MOST_ITEMS) counts.set(item, (counts.get(item) ?? 0) + 1);
        else this.#items.more = true;
      }
    }
  }

  #swing(kind: "toZero" | "byHalf", { label, currency }: Named, before: unknown, after: unknown): void {
    const swing = this.#swings[kind] ?? { rows: 0, label, currency, before, after };
    this.#swings[kind] = { ...swing, rows: swing.rows + 1 };
  }
}
