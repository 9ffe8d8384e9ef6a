import { InputError } from "../errors.ts";
import { excerpt, render } from "../expressions/index.ts";
import { type Place, parsePlace, readPlace, writePlace } from "../expressions/places.ts";
import { message } from "../messages/index.ts";
import { nearest } from "../nearest.ts";
import { Choices } from "./choices.ts";
import type { FieldDefinition, Resource } from "./schema.ts";
import { isList, TYPES } from "./types.ts";

const USUAL_DIGITS = 2;
const digitsByCurrency = new Map<string, number | undefined>();

/** One value of a site's record. A person sees and sets it in their own units; the site holds it in its own. */
export class Field {
  readonly place: Place;
  readonly #item: Place | undefined;
  readonly #choices: Choices | undefined;

  constructor(
    readonly name: string,
    readonly definition: FieldDefinition,
  ) {
    const { path, item, choices } = definition;
    this.#choices = choices?.found && new Choices(choices.found);
    this.place = path === undefined ? { name, steps: [{ kind: "name", name }] } : parsePlace(path);
    this.#item = item === undefined ? undefined : parsePlace(item);
  }

  /** The values that it may have, or that its items may have. Undefined where any will do. */
  get allowed(): (string | number)[] | undefined {
    return this.#choices?.labels ?? this.definition.enum;
  }

  /** The field's value in a person's units. Undefined where the record lacks the field. */
  read(record: unknown): unknown {
    const held = this.held(record);
    if (held === undefined || held === null) return held;
    const value = TYPES[this.definition.type].read(held, this.definition);
    const choices = this.#choices;
    return choices ? this.#each(value, (id) => choices.labelOf(id)) : value;
  }

  /** The field's value as the site holds it, in the site's units. */
  held(record: unknown): unknown {
    const held = readPlace(record, this.place);
    const item = this.#item;
    return item && Array.isArray(held) ? held.map((entry) => readPlace(entry, item)) : held;
  }

  /** A person's value in the site's units: 1299 for 12.99. */
  toSite(value: unknown, record: unknown): unknown {
    if (value === undefined || value === null) return value;
    const choices = this.#choices;
    if (choices) return this.#each(value, (label) => choices.idOf(label) ?? label);
    return TYPES[this.definition.type].write(value, this.definition, this.held(record));
  }

  /** A copy of the record that holds a person's value. */
  write(record: unknown, value: unknown): unknown {
    const held = this.toSite(value, record);
    const item = this.#item;
    if (!item || !Array.isArray(held)) return this.#put(record, held);
    const old = [readPlace(record, this.place) ?? []].flat();
    const entries = held.map((one) => old.find((entry) => readPlace(entry, item) === one) ?? writePlace({}, item, one));
    return this.#put(record, entries);
  }

  /** A person is told of a missing list entry by the field's title, not by its path. */
  #put(record: unknown, held: unknown): unknown {
    try {
      return writePlace(record, this.place, held);
    } catch (error) {
      const { path, title = this.name } = this.definition;
      if (!(error instanceof InputError) || path === undefined) throw error;
      const field = typeof title === "string" ? title : (title.en ?? this.name);
      throw new InputError(message("field.noPlace", { field }));
    }
  }

  /** A new value as the field would hold it, with money rounded. Throws InputError for one that it cannot hold. */
  async accept(given: unknown, record: unknown = {}): Promise<unknown> {
    return this.fit(given, this.definition.type === "money" ? await this.#digits(record) : 0);
  }

  /** `accept`, for a caller that has no record to tell the currency by. */
  fit(given: unknown, digits: number = USUAL_DIGITS): unknown {
    const { type } = this.definition;
    if (given === null || (given === "" && type !== "string" && type !== "json")) return isList(type) ? [] : null;
    const value = TYPES[type].accept(given, digits);
    if (value === undefined) {
      throw new InputError(
        message("field.wrongType", { field: this.name, type, value: excerpt(JSON.stringify(given)) }),
      );
    }
    const chosen = this.#each(value, (item) => this.#choice(item));
    return type === "set" && Array.isArray(chosen) ? [...new Set(chosen)] : chosen;
  }

  async currency(record: unknown): Promise<string | undefined> {
    const code = await render(this.definition.currency, record, {});
    return typeof code === "string" && /^[a-z]{3}$/i.test(code) ? code.toUpperCase() : undefined;
  }

  /** No more digits than the currency has, or than the site can hold. */
  async #digits(record: unknown): Promise<number> {
    const currency = await this.currency(record);
    if (currency && !digitsByCurrency.has(currency)) {
      const format = new Intl.NumberFormat("en", { style: "currency", currency });
      digitsByCurrency.set(currency, format.resolvedOptions().maximumFractionDigits);
    }
    const { scale = 1 } = this.definition;
    const held = scale > 1 ? Math.floor(Math.log10(scale)) : undefined;
    const own = currency ? digitsByCurrency.get(currency) : undefined;
    return Math.min(own ?? held ?? USUAL_DIGITS, held ?? Infinity);
  }

  /** Maps the items of a set or list, or the one value of any other field. */
  #each(value: unknown, map: (item: unknown) => unknown): unknown {
    return isList(this.definition.type) && Array.isArray(value) ? value.map(map) : map(value);
  }

  /** A choice may be given by what the site's pages call it. */
  #choice(value: unknown): unknown {
    const id = this.#choices?.idOf(value);
    if (id !== undefined) return this.#choices?.labelOf(id);
    const { allowed } = this;
    const { labels = {} } = this.definition;
    if (!allowed) return value;
    const named = allowed.filter((one) => labels[one] === value);
    const choice = allowed.find((one) => String(one) === String(value)) ?? (named.length === 1 ? named[0] : undefined);
    if (choice !== undefined) return this.definition.type === "string" ? String(choice) : choice;
    const names = allowed.map((one) => String(labels[one] ?? one));
    const near = nearest(String(value), names);
    const wrong = { field: this.name, value: excerpt(String(value)), choices: excerpt(names.join(", ")) };
    throw new InputError(
      near ? message("field.misspeltChoice", { ...wrong, near }) : message("field.notAChoice", wrong),
    );
  }
}

export function fieldsOf({ fields }: Pick<Resource, "fields">): Field[] {
  return Object.entries(fields).map(([name, definition]) => new Field(name, definition));
}

/** A site's record as a recipe sees it: by field name, in a person's units. Fields that it lacks are left out. */
export function rowOf(fields: readonly Field[], record: unknown): Record<string, unknown> {
  const values = fields.map((field) => [field.name, field.read(record)]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

/** The fields that a record's `create` or `update` calls write. */
export function writtenBy(resource: Resource, calls: "create" | "update"): string[] {
  return [...new Set((resource[calls] ?? []).flatMap(({ writes }) => writes ?? Object.keys(resource.fields)))];
}

/** The fields that a new record can be given: `update` writes those that `create` does not. */
export function writableInNew(resource: Resource): string[] {
  return [...new Set([...writtenBy(resource, "create"), ...writtenBy(resource, "update")])];
}
