import { InputError, messageOf } from "../errors.ts";
import {
  type Comparison,
  type Dependency,
  dependenciesIn,
  excerpt,
  isExpression,
  isRecord,
} from "../expressions/index.ts";
import { nearest } from "../nearest.ts";
import { checkArguments, type Skill } from "../skills/index.ts";
import { Field, writableInNew, writtenBy } from "./fields.ts";
import { suggestion } from "./hints.ts";
import { filtersOf } from "./parse.ts";
import type { Resource } from "./schema.ts";
import { isList, isNumeric } from "./types.ts";

/** The parts of a recipe that speak of a resource's fields and filters. */
interface RecipeOnResource {
  id: string;
  filter?: Record<string, unknown>;
  where?: string;
  set?: Record<string, unknown>;
  add?: Record<string, unknown>;
  create?: unknown;
  delete?: boolean;
  join?: { on: string; unmatched?: string };
  lookups?: Record<string, { args: unknown }>;
  texts?: Record<string, { from?: unknown }>;
  /** What else is read of each row, by a query. */
  reads?: object;
  /** The records to create are data from elsewhere, so no text in them is an expression. */
  verbatim?: boolean;
}

type Problems = Generator<string>;

/** Another language's template, part of an expression, or a variable with no braces around it. */
const FAILED_EXPRESSION = /\{\{.*\}\}|\{%|%\}|\$\{.*\}|^\s*\$(line|old|today|key|addDays|round|append)\b/s;

/** Refuses a recipe that does not fit its resource, before any request. */
export function checkChange(recipe: RecipeOnResource, resource: Resource, list: Skill): void {
  const [problem] = problemsOf(recipe, resource, list);
  if (problem) throw new InputError(`Recipe ${recipe.id}: ${problem}`);
}

/** The expressions of a recipe that see a row, by their place. */
function rowTemplates({
  where,
  set = {},
  add = {},
  join,
  lookups = {},
  texts = {},
  reads,
}: RecipeOnResource): [string, unknown][] {
  const under = (place: string, parts: object): [string, unknown][] =>
    Object.entries(parts).map(([name, part]) => [`${place}.${name}`, part]);
  return [
    ["where", where],
    ["fields", reads],
    ["join.on", join?.on],
    ...Object.entries({ set, add, lookups, texts }).flatMap(([place, parts]) => under(place, parts)),
  ];
}

/** The fields that a recipe reads in its expressions, or changes. */
export function fieldsUsedBy(recipe: RecipeOnResource): string[] {
  const read = rowTemplates(recipe).flatMap(([, template]) => fieldsReadBy(template));
  return [
    ...new Set([...read.flatMap(({ names }) => names.slice(0, 1)), ...Object.keys({ ...recipe.set, ...recipe.add })]),
  ];
}

function fieldsReadBy(template: unknown): Dependency[] {
  return dependenciesIn(template).filter(({ variable = "old", names }) => variable === "old" && names.length > 0);
}

function* problemsOf(recipe: RecipeOnResource, resource: Resource, list: Skill): Problems {
  const { set = {}, add = {}, create, join } = recipe;
  const upserts = join?.unmatched === "create";
  if (recipe.delete && !resource.delete) yield `delete: ${resource.id} has no call that deletes.`;
  if ((create !== undefined || upserts) && !resource.create) yield `${resource.id} has no call that creates.`;
  if (create === undefined) yield* filterProblems(recipe.filter ?? {}, resource, list);

  const updated = writtenBy(resource, "update");
  const created = writableInNew(resource);
  yield* valueProblems("set", set, resource, upserts ? created : updated);
  yield* additionProblems(add, resource, updated);
  if (Array.isArray(create) && !recipe.verbatim) {
    for (const [at, record] of create.entries()) {
      if (isRecord(record)) yield* valueProblems(`create[${at}]`, record, resource, created);
    }
  }
  for (const [place, template] of rowTemplates(recipe)) {
    for (const dependency of fieldsReadBy(template)) {
      for (const problem of readProblems(dependency, resource)) yield `${place}: ${problem}`;
    }
  }
}

function* filterProblems(filter: Record<string, unknown>, resource: Resource, list: Skill): Problems {
  const filters = filtersOf(resource, list);
  const names = filters.map(({ name }) => name);
  for (const [name, value] of Object.entries(filter)) {
    const parameter = filters.find((one) => one.name === name);
    if (!parameter) {
      const field = nearest(name, Object.keys(resource.fields));
      const other = field ? `To choose by the field ${field}, use where.` : "For other conditions, use where.";
      return yield `filter.${name}: ${resource.id} has no such filter. ${suggestion(name, names)} ${other}`;
    }
    if (holdsNothing(value))
      yield `filter.${name}: is empty, which would choose every record. Give a value, or omit it.`;
    yield* textProblems(`filter.${name}`, value);
    if (holdsExpression(value)) continue;
    const alone = { ...list, id: "filter", api: { ...list.api, path: "" }, parameters: [parameter] };
    yield* failureOf(() => checkArguments(alone, { [name]: value }));
  }
  for (const { name, required, default: fallback, description = "" } of filters) {
    if (!required || fallback !== undefined || Object.hasOwn(filter, name)) continue;
    yield `filter.${name}: is required to list ${resource.id}. ${description}`.trim();
  }
}

function* valueProblems(place: string, values: object, resource: Resource, writable: string[]): Problems {
  for (const [name, value] of Object.entries(values)) {
    const at = `${place}.${name}`;
    const field = fieldOf(resource, name);
    if (!field || !writable.includes(name)) return yield `${at}: ${notWritable(name, resource, writable)}`;
    const { type } = field.definition;
    yield* textProblems(at, value);
    if (holdsExpression(value)) continue;
    if (place === "set" && isList(type) && value !== null && !Array.isArray(value)) {
      const item = literal(value);
      yield `${at}: is a ${type}, and set replaces all of it. To add one item write {% $append(${name}, ${item}) %}; to replace all, give a list.`;
    }
    const remedy = isNumeric(type) && typeof value === "string" ? ". Write it as a plain number, or as {% … %}" : "";
    for (const problem of failureOf(() => field.fit(value))) yield `${at}: ${problem}${remedy}`;
  }
}

function* additionProblems(add: Record<string, unknown>, resource: Resource, writable: string[]): Problems {
  for (const [name, difference] of Object.entries(add)) {
    const field = fieldOf(resource, name);
    if (!field || !writable.includes(name)) return yield `add.${name}: ${notWritable(name, resource, writable)}`;
    const { type } = field.definition;
    if (!isNumeric(type)) {
      const example = isList(type)
        ? `$append(${name}, 'new')`
        : /date/.test(type)
          ? `$addDays(${name}, 7)`
          : `${name} & ' more'`;
      yield `add.${name}: add is for numbers, and ${name} is a ${type}. Use set, as in {% ${example} %}.`;
    }
    if (type === "integer" && typeof difference === "number" && !Number.isInteger(difference)) {
      yield `add.${name}: must be a whole number, not ${difference}.`;
    }
  }
}

function* readProblems({ names: [name = "", part], comparisons }: Dependency, resource: Resource): Problems {
  const field = fieldOf(resource, name);
  if (!field) return yield unknownField(part ? `${name}.${part}` : name, resource);
  const { type, item, enum: allowed, choices } = field.definition;
  const hasParts = type === "json" || (isList(type) && !item && !allowed && !choices && type !== "set");
  if (part && !hasParts) yield `${name} is a ${type}, and has no part "${part}". Write ${name} alone.`;
  if (!part) for (const comparison of comparisons) yield* comparisonProblems(field, comparison);
}

function* comparisonProblems(field: Field, { operator, value }: Comparison): Problems {
  const { name } = field;
  const { type, enum: allowed } = field.definition;
  if (value === null || type === "json") return;
  if (isList(type) && operator !== "holds") {
    yield `${name} is a ${type}. To ask whether it holds a value, write ${literal(value)} in ${name}.`;
  }
  if (type === "string" && operator === "holds" && !allowed) {
    yield `${name} is text, and "in" looks only through lists. Write $contains(${name}, ${literal(value)}).`;
  }
  const wanted = isNumeric(type) ? "number" : type === "boolean" ? type : "string";
  if (!isList(type) && typeof value !== wanted) {
    const example = { number: "with no quotes", boolean: "as true or false", string: "in quotes" }[wanted];
    yield `${name} is a ${type}, and is never equal to ${literal(value)}. Write the value ${example}.`;
  }
  if (!["=", "!=", "in", "holds"].includes(operator)) return;
  const values = field.allowed?.map(String);
  if (!values || values.includes(String(value)) || value === "") return;
  const named = Object.entries(field.definition.labels ?? {}).find(([, label]) => label === value)?.[0];
  yield `${name} is never ${literal(value)}. ${suggestion(String(value), values, named)}`;
}

function fieldOf({ fields }: Resource, name: string): Field | undefined {
  const definition = Object.hasOwn(fields, name) ? fields[name] : undefined;
  return definition && new Field(name, definition);
}

function notWritable(name: string, resource: Resource, writable: string[]): string {
  const field = fieldOf(resource, name);
  if (!field) return unknownField(name, resource);
  const why = writtenBy(resource, "create").includes(name) ? "can be given only to a new record" : "is read-only";
  const about = field.definition.description ? ` (${field.definition.description})` : "";
  return `${name} ${why}${about}. ${suggestion(name, writable)}`;
}

/** A field is also recognised by its place in the site's record, and by its titles. */
function unknownField(wrong: string, { id, fields }: Resource): string {
  const names = Object.keys(fields);
  const aliases = new Map(
    Object.entries(fields).flatMap(([name, { path, title = {} }]) =>
      [path, ...(typeof title === "string" ? [title] : Object.values(title))].flatMap((alias): [string, string][] =>
        alias ? [[alias, name]] : [],
      ),
    ),
  );
  const near = nearest(wrong, [...names, ...aliases.keys()]);
  const isValue = Object.values(fields).some((field) => field.enum?.includes(wrong));
  const hint =
    wrong === "id" || wrong === "key" ? " A record's key is $key." : isValue ? ` Text needs quotes: '${wrong}'.` : "";
  const meant = near && (names.includes(near) ? near : aliases.get(near));
  return `${id} has no field "${excerpt(wrong)}".${hint} ${suggestion(wrong, names, meant)}`;
}

function* textProblems(place: string, value: unknown): Problems {
  for (const text of leavesOf(value)) {
    if (typeof text !== "string" || isExpression(text) || !FAILED_EXPRESSION.test(text)) continue;
    yield `${place}: "${excerpt(text)}" would be taken as plain text. An expression is one whole {% … %}, such as {% title & ' (new)' %}. If this text is meant, write it in quotes inside one.`;
  }
}

function leavesOf(value: unknown): unknown[] {
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(leavesOf) : [value];
}

function holdsExpression(value: unknown): boolean {
  return leavesOf(value).some(isExpression);
}

function holdsNothing(value: unknown): boolean {
  return leavesOf(value).every((leaf) => String(leaf ?? "").trim() === "");
}

function literal(value: unknown): string {
  return typeof value === "string" ? `'${excerpt(value)}'` : JSON.stringify(value);
}

function* failureOf(attempt: () => unknown): Problems {
  try {
    attempt();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    yield messageOf(error);
  }
}
