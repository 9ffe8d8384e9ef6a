import { message } from "../../messages/index.ts";
import type { Call, Resource } from "../../resources/index.ts";
import { SiteError } from "../../skills/index.ts";
import type { Entry } from "../journal/rows.ts";
import { inParallel } from "../parallel.ts";
import { skillOf } from "../recipe/bundle.ts";
import { pick, stepsOf } from "../recipe/steps.ts";
import { isBlank } from "../recipe/values.ts";
import { listAll } from "./listing-reader.ts";
import type { ReadingParts, ReadOptions } from "./sighting.ts";

/** With more rows than this, one whole listing is cheaper than a filtered one for each. */
const MOST_FILTERED = 20;
/** A name that more records share than this tells nothing, and their keys would fill the journal. */
const MOST_UNLIKE = 20;

type NewRow = Pick<Entry, "position" | "op" | "after">;

/** A record that is like a new row. `unique` names the field in which the two would clash. */
export interface Twin {
  key: string;
  record: unknown;
  unique?: string;
  /** It shares only a name with the row, but an edit or a stale read could make it look alike later. */
  unlike?: boolean;
}

/** Finds records by their values, since one that is still to be created has no key. */
export class Finder {
  readonly #list: Call;
  readonly #unique: string[];
  /** The unique fields that the list can be asked for by name. */
  readonly #filters: string[];

  constructor(
    private readonly parts: ReadingParts,
    { list, fields }: Resource,
  ) {
    const { bundle, recipe } = parts.change;
    const { parameters } = skillOf(bundle, list);
    const required = parameters.flatMap(({ name, required }) => (required ? name : []));
    this.#list = { ...list, args: { ...list.args, ...pick(recipe.filter ?? {}, required) } };
    this.#unique = Object.keys(fields).filter((name) => fields[name]?.unique);
    this.#filters = parameters.flatMap(({ name }) => (this.#unique.includes(name) && !(name in list.args) ? name : []));
  }

  /** Whether one short request finds the row's twins. */
  isDirect(row: NewRow): boolean {
    const unique = this.#uniqueOf(row);
    const first = this.#firstFields(row);
    return unique.every((name) => this.#filters.includes(name)) && unique.some((name) => first.includes(name));
  }

  /** Rows that share this cannot be told apart once they are created. */
  signature(row: NewRow): string {
    return JSON.stringify(pick(row.after, this.#firstFields(row)));
  }

  async twinsOf(rows: readonly NewRow[], options: ReadOptions): Promise<Map<number, Twin[]>> {
    const twins = new Map<number, Twin[]>(rows.map(({ position }) => [position, []]));
    if (rows.length > MOST_FILTERED || !rows.every((row) => this.isDirect(row))) {
      await this.#search(rows, this.#list, twins, options);
      return twins;
    }
    const searches = rows.flatMap((row) => this.#uniqueOf(row).map((name) => ({ row, name })));
    await inParallel(searches.values(), options.lanes, ({ row, name }) => {
      // As an expression, so that a value which looks like one stays a text.
      const value = `{% ${JSON.stringify(this.parts.change.field(name).toSite(row.after[name], {}))} %}`;
      const call = { ...this.#list, args: { ...this.#list.args, [name]: value } };
      return this.#search([row], call, twins, { ...options, lanes: 1 });
    });
    return twins;
  }

  /** Undefined unless the record is like the row: equal in a unique field, or in all that the first call writes. */
  likeness(row: NewRow, record: unknown): Pick<Twin, "unique"> | undefined {
    const { change } = this.parts;
    const holds = (name: string): boolean => change.holds(name, change.field(name).read(record), row.after[name], null);
    const unique = this.#uniqueOf(row).find(holds);
    if (unique !== undefined) return { unique };
    const first = this.#firstFields(row).filter((name) => change.hasFields(record, [name]));
    return first.length > 0 && first.every(holds) ? {} : undefined;
  }

  async #search(rows: readonly NewRow[], call: Call, twins: Map<number, Twin[]>, options: ReadOptions): Promise<void> {
    const { change } = this.parts;
    const index = new Map<string, Map<string, NewRow[]>>();
    for (const row of rows) {
      const anchor = this.#firstFields(row).find((name) => typeof row.after[name] === "string" && row.after[name]);
      for (const name of new Set([...this.#uniqueOf(row), ...(anchor ? [anchor] : this.#firstFields(row))])) {
        const byValue = index.get(name) ?? new Map<string, NewRow[]>();
        const value = String(row.after[name]);
        if (!byValue.get(value)?.push(row)) index.set(name, byValue.set(value, [row]));
      }
    }
    const listing = await listAll(this.parts, call, options);
    for await (const page of listing) {
      for (const { key, record } of page) {
        const alike = [...index].flatMap(
          ([name, byValue]) => byValue.get(String(change.field(name).read(record))) ?? [],
        );
        for (const row of alike) {
          const likeness = this.likeness(row, record) ?? { unlike: true };
          const found = twins.get(row.position);
          if ("unlike" in likeness && (found?.length ?? 0) >= MOST_UNLIKE) continue;
          if (key === undefined || found?.some((twin) => twin.key === key)) continue;
          found?.push({ key, record, ...likeness });
        }
      }
    }
    // A twin that was missed would be created a second time, or taken for the new record.
    if (!listing.whole) throw new SiteError({ kind: "unclear", message: message("row.listShifts") });
  }

  #uniqueOf({ after }: NewRow): string[] {
    return this.#unique.filter((name) => !isBlank(after[name]));
  }

  #firstFields(row: NewRow): string[] {
    return stepsOf(this.parts.change.recipe, { op: "create", after: row.after })[0]?.fields ?? [];
  }
}
