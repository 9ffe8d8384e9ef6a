import { InputError } from "../../errors.ts";
import { isRecord, render } from "../../expressions/index.ts";
import { type Place, parsePlace, readPlace, writePlace } from "../../expressions/places.ts";
import type { Header, Values } from "../job.ts";
import { argumentsOf } from "./arguments.ts";
import { type Bundle, skillOf } from "./bundle.ts";
import type { Call, Recipe } from "./schema.ts";
import { plus, shown } from "./values.ts";

/** What a row was planned from. `own` holds the variables that are the row's own: `$line` and its lookups. */
export interface Basis {
  record: unknown;
  own?: Values;
}

/** A recipe with its variables bound: what it says about one record. Planning and writing both ask it. */
export class Change {
  readonly recipe: Recipe;
  readonly fields: Place[];

  constructor(
    readonly bundle: Bundle,
    private readonly origin: Header["origin"],
    readonly variables: Values,
  ) {
    this.recipe = bundle.recipe;
    this.fields = fieldNames(bundle.recipe).map(parsePlace);
  }

  render(template: unknown, { record, own }: Basis): Promise<unknown> {
    return render(template, record, { ...this.variables, ...own });
  }

  argumentsOf(call: Call, { record, own }: Basis): Promise<Values> {
    return argumentsOf(call, skillOf(this.bundle, call), record, { ...this.variables, ...own });
  }

  /** Undefined where the record has none. */
  async keyOf(record: unknown): Promise<string | undefined> {
    const key = await render(this.recipe.key, record, this.variables).catch(() => undefined);
    return typeof key === "number" || (typeof key === "string" && key !== "") ? String(key) : undefined;
  }

  async findRecord(records: unknown[], key: string): Promise<unknown> {
    for (const record of records) if ((await this.keyOf(record)) === key) return record;
    return undefined;
  }

  /** Whether `where` holds. An undo does not ask: the change that it undoes may have made it false. */
  async selects(basis: Basis): Promise<boolean> {
    if (this.recipe.where === undefined || this.origin === "journal") return true;
    return isTrue(await this.render(this.recipe.where, basis));
  }

  /** The record's values of the recipe's fields. An absent one is null, which is how an undo restores it. */
  valuesOf(record: unknown): Values {
    return Object.fromEntries(this.fields.map((field) => [field.name, readPlace(record, field) ?? null]));
  }

  hasFields(record: unknown): boolean {
    return this.fields.every((field) => readPlace(record, field) !== undefined);
  }

  withValues(record: unknown, values: Values): unknown {
    return this.fields.reduce((changed, field) => writePlace(changed, field, values[field.name]), record);
  }

  /** The action sees the record with the new values in place, and without them as `$old`. */
  async actionArguments({ record, own }: Basis, values: Values): Promise<Values> {
    const { action } = this.recipe;
    // The record of a single call is its arguments, in which no text is an expression.
    if (this.origin === "call" || !action) return isRecord(record) ? record : {};
    return await this.argumentsOf(action, { record: this.withValues(record, values), own: { ...own, old: record } });
  }
}

export function fieldNames({ add, set }: Recipe): string[] {
  return Object.keys({ ...add, ...set });
}

/** The values of `set`, and each difference of `add` on top of the value in `before`. */
export function newValues(before: Values, set: Values, add: Record<string, number> = {}): Values {
  const entries = Object.keys(before).map((name): [string, unknown] => {
    const difference = Object.hasOwn(add, name) ? add[name] : undefined;
    if (difference === undefined) return [name, set[name]];
    const sum = plus(before[name], difference);
    if (sum === undefined) throw new InputError(`${name} is ${shown(before[name])}, which is no number to add to`);
    return [name, sum];
  });
  return Object.fromEntries(entries);
}

/** As JSONata's `$boolean` has it. */
function isTrue(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(isTrue);
  return isRecord(value) ? Object.keys(value).length > 0 : Boolean(value);
}
