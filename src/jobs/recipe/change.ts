import { InputError } from "../../errors.ts";
import { isRecord, isTrue, render } from "../../expressions/index.ts";
import { message, type Text } from "../../messages/index.ts";
import { type Call, Field, fieldsOf, type RowCall, rowOf } from "../../resources/index.ts";
import type { Header, Values } from "../job.ts";
import { type Rendered, renderArguments } from "./arguments.ts";
import { type Bundle, skillOf } from "./bundle.ts";
import { fieldNames, type Operation, operationOf } from "./operation.ts";
import type { Step } from "./steps.ts";
import { described, identical, plus, sameValue } from "./values.ts";

const LONGEST_LABEL = 200;

/** What a row was planned from. `own` holds the variables that are the row's own: `$line` and its lookups. */
export interface Basis {
  record: unknown;
  own?: Values;
}

/** A recipe with its variables bound: what it says about one record. Planning and writing both ask it. */
export class Change {
  readonly recipe: Operation;
  /** The fields that `set` and `add` change. */
  readonly fields: Field[];
  /** Every field of the resource or, with no resource, those of `set` and `add`. */
  readonly allFields: Field[];
  readonly #byName = new Map<string, Field>();

  constructor(
    readonly bundle: Bundle,
    readonly origin: Header["origin"],
    readonly variables: Values,
  ) {
    this.recipe = operationOf(bundle);
    const declared = bundle.resource && fieldsOf(bundle.resource);
    for (const field of declared ?? []) this.#byName.set(field.name, field);
    this.fields = fieldNames(bundle.recipe).map((name) => this.field(name));
    this.allFields = declared ?? this.fields;
  }

  /** Where no resource describes it, a field is named by its place, and holds any value as it is. */
  field(name: string): Field {
    const field = this.#byName.get(name) ?? new Field(name, { type: "json", path: name });
    this.#byName.set(name, field);
    return field;
  }

  /** What a person calls a field. */
  title(name: string): Text {
    const { title = name } = this.field(name).definition;
    return typeof title === "string" ? title : { en: title.en ?? name, zh: title.zh ?? title.en ?? name };
  }

  /** Evaluates one of the recipe's own templates. On a resource these see its fields, in a person's units. */
  async render(template: unknown, basis: Basis): Promise<unknown> {
    if (template === undefined) return undefined;
    return await render(template, ...(await this.#scope(basis)));
  }

  /** The arguments of the source, a feed or a lookup. */
  async argumentsOf(call: Call, basis: Basis): Promise<Values> {
    return (await renderArguments(call, skillOf(this.bundle, call), ...(await this.#scope(basis)))).args;
  }

  async #scope({ record, own }: Basis): Promise<[unknown, Values]> {
    const variables = { ...this.variables, ...own };
    if (!this.bundle.resource) return [record, variables];
    return [this.rowOf(record), { ...variables, key: await this.keyOf(record) }];
  }

  /** The record as the recipe's own expressions see it. */
  viewOf(record: unknown): unknown {
    return this.bundle.resource ? this.rowOf(record) : record;
  }

  /** Every field that the record has, in a person's units. */
  rowOf(record: unknown): Values {
    return rowOf(this.allFields, record);
  }

  /** Evaluates a template that sees the record as the site holds it, as the key, the label and the calls do. */
  onRecord(template: unknown, { record, own }: Basis): Promise<unknown> {
    return render(template, record, { ...this.variables, ...own });
  }

  /** A record's key, or undefined where it has none. */
  async keyOf(record: unknown): Promise<string | undefined> {
    const key = await render(this.recipe.key, record, this.variables).catch(() => undefined);
    return typeof key === "number" || (typeof key === "string" && key !== "") ? String(key) : undefined;
  }

  /** A row's label. Undefined where the recipe has no `label`, or the record gives it nothing. */
  async labelOf(basis: Basis): Promise<string | undefined> {
    const label = await this.onRecord(this.recipe.label, basis).catch(() => undefined);
    if (label === undefined || label === null || label === "") return undefined;
    return (typeof label === "string" ? label : JSON.stringify(label)).slice(0, LONGEST_LABEL).toWellFormed();
  }

  async byKey(records: readonly unknown[]): Promise<Map<string | undefined, unknown>> {
    const found = new Map<string | undefined, unknown>();
    for (const record of records.toReversed()) found.set(await this.keyOf(record), record);
    return found;
  }

  /** Whether `where` holds. An undo does not ask: the change that it undoes may have made it false. */
  async selects(basis: Basis): Promise<boolean> {
    if (this.recipe.where === undefined || this.origin === "journal") return true;
    return isTrue(await this.render(this.recipe.where, basis));
  }

  /** Reads some fields of a record. An absent value is null, which is how an undo restores it. */
  valuesOf(record: unknown, names: readonly string[]): Values {
    return Object.fromEntries(names.map((name) => [name, this.field(name).read(record) ?? null]));
  }

  hasFields(record: unknown, names: readonly string[]): boolean {
    return names.every((name) => this.field(name).held(record) !== undefined);
  }

  /** Copies a record with these values. Throws InputError for a place that it cannot have, such as a missing list entry. */
  withValues(record: unknown, values: Values): unknown {
    return Object.entries(values).reduce((changed, [name, value]) => this.field(name).write(changed, value), record);
  }

  /** Like `withValues`, but passes over such a place. A record that is still to be created has no lists. */
  withPossibleValues(record: unknown, values: Values): unknown {
    return Object.entries(values).reduce((changed, [name, value]) => {
      try {
        return this.field(name).write(changed, value);
      } catch {
        return changed;
      }
    }, record);
  }

  /** Whether writing one value over another changes anything. Order counts in a list, and spelling in a text. */
  differs(name: string, one: unknown, other: unknown): boolean {
    return this.field(name).definition.type === "set" ? !sameValue(one, other) : !identical(one, other);
  }

  /** Whether the site holds `value`, in any spelling or order, unless only that tells it from the `other` value. */
  holds(name: string, found: unknown, value: unknown, other: unknown): boolean {
    const isSubtle = sameValue(value, other) && this.differs(name, value, other);
    return isSubtle || this.field(name).definition.type === "string"
      ? identical(found, value)
      : sameValue(found, value);
  }

  /** The values of `set`, and each difference of `add` on top of the value in `before`. */
  newValues(before: Values, set: Values, add: Record<string, number> = {}): Values {
    const entries = Object.keys(before).map((name): [string, unknown] => {
      const difference = Object.hasOwn(add, name) ? add[name] : undefined;
      if (difference === undefined) return [name, set[name]];
      const sum = plus(before[name], difference);
      if (sum !== undefined) return [name, sum];
      throw new InputError(message("row.noNumber", { field: this.title(name), value: described(before[name]) }));
    });
    return Object.fromEntries(entries);
  }

  readArguments(read: RowCall, { record, own }: Basis): Promise<Rendered> {
    return renderArguments(read, skillOf(this.bundle, read), record, { ...this.variables, ...own });
  }

  /** Builds a write's arguments. They see the record with the new values in place, and without them as `$old`. */
  async writeArguments({ call, effect, fields }: Step, { record, own }: Basis, values: Values): Promise<Rendered> {
    // The record of a single call is its arguments, in which no text is an expression.
    if (this.origin === "call") return { args: isRecord(record) ? record : {}, blank: [], sources: new Map() };
    const skill = skillOf(this.bundle, call);
    const variables = { ...this.variables, ...own, old: record };
    const names = effect === "create" ? Object.keys(values) : fields;
    const written = Object.fromEntries(names.map((name) => [name, values[name]]));
    if (!this.bundle.resource) return await renderArguments(call, skill, this.withValues(record, written), variables);
    const onSite = Object.fromEntries(names.map((name) => [name, this.field(name).toSite(values[name], record)]));
    const context = this.withPossibleValues(record, written);
    return await renderArguments(call, skill, context, { ...variables, new: onSite }, names);
  }
}
