import type { Line } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import { dependenciesIn, dependencyText, render } from "../../expressions/index.ts";
import { message, type Text } from "../../messages/index.ts";
import type { Unmatched } from "../job.ts";
import type { Change } from "../recipe/change.ts";
import type { Recipe } from "../recipe/schema.ts";
import { shown } from "../recipe/values.ts";
import { Refusal } from "./refusal.ts";
import type { Table } from "./tables.ts";

const LINES_NAMED = 8;

type Joined = NonNullable<Recipe["join"]>;
/** What became of a line, as the code of the warning that counts such lines. */
type Tally =
  "join.filtered" | "join.summed" | "join.countedOnce" | "join.merged" | "join.leftByWhere" | "join.emptyCells";

/** Finds a table's lines for each row, and accounts for every line that does not simply become one row's change. */
export class Join {
  readonly #byKey = new Map<string, Line[]>();
  readonly #keyless: Line[] = [];
  readonly #matched = new Set<string>();
  /** By the `looseKey` of each key in the table: a row whose own key differs from it only in spelling. */
  readonly #nearMisses = new Map<string, { record: unknown; value: string } | undefined>();
  readonly #tallies = new Map<Tally, Set<number>>();
  /** The columns that must have one value for a row, and those that each line adds. */
  readonly #fixed: string[];
  readonly #added: string[];

  private constructor(
    private readonly change: Change,
    private readonly joined: Joined,
    private readonly table: Table,
  ) {
    const { set, add, read, action, lookups, texts } = change.bundle.recipe;
    this.#added = columnsIn(add, table);
    this.#fixed = columnsIn([set, texts, read?.args, action?.args, add ? undefined : lookups], table);
  }

  static async of(change: Change, joined: Joined, table: Table): Promise<Join> {
    const join = new Join(change, joined, table);
    const { where, column, missing } = joined;
    const { file, lines } = table;
    if (lines.length > 0 && lines.every(({ values }) => textOf(values[column]) === "")) {
      throw new InputError(message("join.noKeys", { file, column }));
    }
    for (const line of lines) {
      const key = textOf(line.values[column]);
      const counts = !where || (await render(where, line.values, { ...change.variables, line: line.values }));
      if (!counts) join.note("join.filtered", line);
      else if (key === "") join.#keyless.push(line);
      else if (!join.#byKey.get(key)?.push(line)) join.#byKey.set(key, [line]);
    }
    if (missing === "include" && lines.length > 0 && join.#byKey.size === 0) {
      throw new InputError(message("join.nonePicked", { file }));
    }
    for (const key of join.#byKey.keys()) join.#nearMisses.set(looseKey(key), undefined);
    return join;
  }

  /** The lines of the row whose `join.on` is `value`. A cell that one of them leaves empty has another's value. */
  linesFor(value: unknown, record: unknown): Line[] {
    const key = textOf(value);
    const lines = this.#byKey.get(key) ?? [];
    if (lines.length > 0) this.#matched.add(key);
    else if (key !== "" && this.#nearMisses.has(looseKey(key)))
      this.#nearMisses.set(looseKey(key), { record, value: key });
    if (lines.length < 2) return lines;

    const agreed = Object.fromEntries(this.#fixed.flatMap((column) => this.#agreedOn(column, key, lines)));
    for (const column of this.#added) delete agreed[column];
    const { add, action } = this.change.bundle.recipe;
    const counted = add && this.joined.repeats === "once" ? distinct(lines, this.joined.column) : lines;
    for (const line of lines) if (!counted.includes(line)) this.note("join.countedOnce", line);
    if (counted.length > 1) for (const line of counted) this.note(add ? "join.summed" : "join.merged", line);
    const sent = counted.length > 1 && columnsIn(action?.args, this.table).find((one) => this.#added.includes(one));
    if (sent) {
      const cell = dependencyText({ variable: "line", names: [sent] });
      throw new Refusal(
        `action.args: ${cell} is one line's, but ${key} has ${counted.length} lines that add up. ` +
          "Send the field's new value, or its difference as in {% stock - $old.stock %}.",
      );
    }
    return counted.map(({ row, values }) => ({ row, values: { ...values, ...agreed } }));
  }

  /** The keys that no row has. One that a row nearly has is more likely misspelt than new. */
  newKeys(): string[] {
    return [...this.#byKey.keys()].filter((key) => !this.#matched.has(key) && !this.#nearMisses.get(looseKey(key)));
  }

  #agreedOn(column: string, key: string, lines: Line[]): [string, unknown][] {
    const [first, ...rest] = lines.filter(({ values }) => values[column] !== undefined);
    if (!first || column === this.joined.column) return [];
    const differsIn = (name: string, other: Line): boolean => !Bun.deepEquals(first.values[name], other.values[name]);
    const other = rest.find((line) => differsIn(column, line));
    if (!other) return [[column, first.values[column]]];
    const facts = {
      ...{ file: this.table.file, first: first.row, second: other.row, key, column },
      ...{ one: shown(first.values[column]), other: shown(other.values[column]) },
    };
    const telling = Object.keys(first.values).find(
      (name) => !this.#fixed.includes(name) && typeof first.values[name] === "string" && differsIn(name, other),
    );
    if (telling === undefined) throw new Refusal(message("join.disagree", facts));
    const example = `{% ${dependencyText({ names: [telling] })} = ${JSON.stringify(first.values[telling])} %}`;
    throw new Refusal(message("join.disagreeBy", { ...facts, telling, example }));
  }

  note(tally: Tally, { row }: Line): void {
    this.#tallies.set(tally, (this.#tallies.get(tally) ?? new Set<number>()).add(row));
  }

  warnings(): Text[] {
    return [...this.#tallies].map(([tally, rows]) => {
      const first = [...rows].sort((a, b) => a - b).slice(0, LINES_NAMED);
      const lines = first.join(", ") + (rows.size > first.length ? ", …" : "");
      return message(tally, { file: this.table.file, count: rows.size, lines });
    });
  }

  async unmatched(): Promise<Unmatched[]> {
    const { file, passed } = this.table;
    const found: Unmatched[] = passed.map(({ row, text }) => ({ row, key: "", file, text }));
    for (const { row, values } of this.#keyless) {
      found.push({ row, key: "", file, text: Object.values(values).map(shown).join(", ") });
    }
    for (const [key, lines] of this.#byKey) {
      if (this.#matched.has(key)) continue;
      const near = await this.#nearMiss(key);
      for (const { row } of lines) found.push({ row, key, file, near });
    }
    return found.sort((a, b) => a.row - b.row);
  }

  async #nearMiss(lineKey: string): Promise<Unmatched["near"]> {
    const { change } = this;
    const { record, value } = this.#nearMisses.get(looseKey(lineKey)) ?? {};
    if (value === undefined) return undefined;
    const key = (await change.keyOf(record)) ?? value;
    const label = await change.labelOf({ record });
    return { key, label: label ? shown(label) : key, value };
  }
}

/** The columns that a template reads through `$line`. */
function columnsIn(template: unknown, { columns }: Table): string[] {
  const read = dependenciesIn(template).filter(({ variable }) => variable === "line");
  return [...new Set(read.flatMap(({ names }) => names[0] ?? [...columns]))];
}

function distinct(lines: Line[], column: string): Line[] {
  const groups = Map.groupBy(lines, ({ values }) => JSON.stringify(Object.entries({ ...values, [column]: "" }).sort()));
  return [...groups.values()].flatMap((equal) => equal.slice(0, 1));
}

function textOf(value: unknown): string {
  return value === undefined || typeof value === "object" ? "" : String(value).trim();
}

/** A key without what retyping and spreadsheets change: case, width, dashes, spaces, leading zeros, and O for 0. */
export function looseKey(key: string): string {
  const parts = key
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll("o", "0")
    .match(/\p{L}+|\p{N}+/gu) ?? [key];
  return parts.map((part) => part.replace(/^0+(?=.)/, "")).join("");
}
