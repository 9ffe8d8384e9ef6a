import { z } from "zod";
import { readingSchema } from "../../datastore/index.ts";
import { InputError, messageOf, parseInput } from "../../errors.ts";
import {
  checkPath,
  checkPattern,
  checkTemplate,
  checkVariables,
  isExpression,
  isReservedName,
} from "../../expressions/index.ts";
import { overlap, type Place, parsePlace } from "../../expressions/places.ts";
import {
  type Call,
  callSchema as call,
  expressionSchema as expression,
  type RowCall,
  rowCallSchema,
} from "../../resources/index.ts";
import { textProblems, textSchema } from "./texts.ts";

export const MOST_CONCURRENCY = 32;

const variableName = z
  .string()
  .regex(/^[\p{L}_][\p{L}\d_]*$/u, "must be letters, digits and _, so that it can be a $variable");
const templates = z.record(z.string(), z.unknown());

const limit = z.union([z.int().positive(), expression]).optional();

export const tableOptions = readingSchema.shape;

const valueType = z.enum(["string", "number", "boolean", "date", "array", "object"]);

const writtenInput = z.strictObject({
  name: variableName,
  type: z
    .enum([...valueType.options, "table"])
    .optional()
    .describe("Absent: that of the default, or else string"),
  items: z.object({ type: valueType }).optional().describe("What an array holds"),
  description: z.string().optional(),
  required: z.boolean().optional(),
  default: z.unknown().optional(),
  example: z.unknown().optional(),
  enum: z.array(z.unknown()).min(1).optional(),
  validation: z
    .strictObject({
      min: z.number().optional(),
      max: z.number().optional(),
      minLength: z.int().nonnegative().optional(),
      maxLength: z.int().nonnegative().optional(),
      pattern: z.string().optional(),
    })
    .optional(),
  columns: z.record(z.string(), z.enum(["string", "number", "date", "boolean"])).optional(),
  from: call.optional(),
  ...tableOptions,
});

const input = writtenInput.transform((written) => ({ ...written, type: written.type ?? impliedType(written) }));

function impliedType(written: z.output<typeof writtenInput>): z.output<typeof valueType> | "table" {
  if (written.columns || written.from) return "table";
  if (written.items || Array.isArray(written.default)) return "array";
  return valueType.catch("string").parse(typeof (written.default ?? ""));
}

const source = z.strictObject({
  ...call.shape,
  skill: call.shape.skill.optional(),
  rows: z.unknown().optional(),
  /** The rows are data from elsewhere, so no text in them is an expression. */
  verbatim: z.boolean().optional(),
  limit,
});

export const recipeSchema = z.strictObject({
  $schema: z.string().optional(),
  id: z.string().regex(/^[\w-]{1,64}$/, "must be 1 to 64 letters, digits, _ or -"),
  description: z.string().optional(),
  inputs: z.array(input).default([]),
  resource: z.string().min(1).optional().describe("In place of source, key, label, read and action"),
  filter: templates.optional().describe("On a resource: parameters of its list"),
  limit: limit.describe("On a resource: only its first rows"),
  create: z.unknown().optional().describe("On a resource: the new records, as a list, an expression or a pointer"),
  /** The records of `create` are data from elsewhere, so no text in them is an expression. */
  verbatim: z.boolean().optional(),
  delete: z.boolean().optional().describe("On a resource: deletes the rows"),
  source: source.optional(),
  join: z
    .strictObject({
      table: z.string(),
      column: z.string(),
      on: expression,
      missing: z.enum(["skip", "include"]).optional(),
      unmatched: z
        .enum(["list", "create"])
        .optional()
        .describe("What becomes of a line with no row: listed (the default), or on a resource created, by set"),
      where: expression.optional().describe("An expression on a line, which picks the lines that count"),
      repeats: z
        .enum(["sum", "once"])
        .optional()
        .describe("What several lines for one row do under add: sum (the default), or count equal lines once"),
    })
    .optional(),
  lookups: z.record(variableName, call).optional(),
  texts: z.record(variableName, textSchema).optional().describe("Texts that the model writes for each row"),
  where: expression.optional(),
  key: expression.optional(),
  label: z.string().optional(),
  add: z.record(z.string(), z.union([z.number(), expression], "must be a number or an expression")).optional(),
  set: templates.optional(),
  read: rowCallSchema.optional(),
  action: rowCallSchema.optional(),
  concurrency: z.int().min(1).max(MOST_CONCURRENCY).optional(),
});

export type Recipe = z.output<typeof recipeSchema>;
export type RecipeInput = z.output<typeof input>;
export type { Call };

/** Parses and checks a recipe. `where` names the file or tool that the recipe came from. */
export function parseRecipe(value: unknown, where: string): Recipe {
  const recipe = parseInput(recipeSchema, value, where);
  const [problem] = [
    ...formProblems(recipe),
    ...joinProblems(recipe),
    ...nameProblems(recipe),
    ...fieldProblems(recipe),
  ];
  if (problem) throw new InputError(`${where}: ${problem}`);
  checkExpressions(recipe, where);
  const [ofTexts] = textProblems(recipe);
  if (ofTexts) throw new InputError(`${where}: ${ofTexts}`);
  return recipe;
}

function checkExpressions(recipe: Recipe, file: string): void {
  const { inputs, source, join, lookups = {}, texts = {}, where, key, label, add, set } = recipe;
  const known = [
    ...inputs.map(({ name }) => name),
    ...Object.keys({ ...lookups, ...texts }),
    ...(recipe.resource ? ["key"] : []),
  ];
  // An undeclared variable needs no check in these: a row for which they yield nothing is skipped, with the reason.
  for (const [name, template] of Object.entries({ key, label, add, set })) checkTemplate(template, `${file}: ${name}`);
  const check = (template: unknown, place: string): void => {
    checkTemplate(template, `${file}: ${place}`);
    checkVariables(template, `${file}: ${place}`, known);
  };
  if (!source?.verbatim) check(source?.rows, "source.rows");
  if (!recipe.verbatim) check(recipe.create, "create");
  check(source?.limit, "source.limit");
  check(recipe.limit, "limit");
  check(recipe.filter, "filter");
  check(join?.on, "join.on");
  check(join?.where, "join.where");
  check(where, "where");
  check(texts, "texts");
  for (const [name, { args, path, batch, by }] of callsOf(recipe)) {
    check({ args, batch, by }, name);
    if (path !== undefined) checkPath(path, `${file}: ${name}.path`);
  }
  for (const [at, { default: fallback, validation }] of inputs.entries()) {
    if (isExpression(fallback)) check(fallback, `inputs[${at}].default`);
    if (validation?.pattern) checkPattern(validation.pattern, `${file}: inputs[${at}].validation.pattern`);
  }
}

/** The source, where it is a skill. */
export function listingOf({ source }: Recipe): Call | undefined {
  return source?.skill === undefined ? undefined : { skill: source.skill, args: source.args, path: source.path };
}

/** Every use of a skill that the recipe itself names, by its place. */
export function callsOf(recipe: Recipe): [string, RowCall][] {
  const places: [string, RowCall | undefined][] = [
    ["source", listingOf(recipe)],
    ...recipe.inputs.map(({ name, from }): [string, Call | undefined] => [`inputs.${name}.from`, from]),
    ...Object.entries(recipe.lookups ?? {}).map(([name, lookup]): [string, Call] => [`lookups.${name}`, lookup]),
    ["read", recipe.read],
    ["action", recipe.action],
  ];
  return places.filter((place): place is [string, RowCall] => place[1] !== undefined);
}

function* formProblems(recipe: Recipe): Generator<string> {
  const { resource, source, key, action, read, inputs, join, set, add } = recipe;
  const given = (...keys: (keyof Recipe)[]): string[] => keys.filter((name) => recipe[name] !== undefined);
  if (resource !== undefined) {
    for (const name of given("source", "key", "label", "read", "action")) {
      yield `${name}: the resource has its own. Leave it out, and choose rows with filter or where`;
    }
    for (const name of recipe.create === undefined
      ? []
      : given("filter", "limit", "where", "join", "set", "add", "texts")) {
      yield `${name}: does not go with create, whose list holds each new record whole`;
    }
    for (const name of recipe.delete ? given("set", "add", "create") : []) yield `${name}: does not go with delete`;
    if (join?.unmatched === "create" && !set) yield "set: is required, to give the fields of the new records";
    return;
  }
  for (const name of given("filter", "limit", "create", "delete")) yield `${name}: needs a resource`;
  if (join?.unmatched === "create") yield "join.unmatched: create needs a resource";
  if (!source) return yield "resource or source: is required, to say where the rows come from";
  if ((source.skill === undefined) === (source.rows === undefined)) yield "source: give either skill or rows";
  const foundAgain = source.skill || read || set || add || inputs.some(({ from }) => from);
  if (action && !key && foundAgain) yield "key: is required, to tell the rows apart. For example {% id %}";
}

function* joinProblems({ inputs, join }: Recipe): Generator<string> {
  if (!join) return;
  const table = inputs.find(({ name, type }) => name === join.table && type === "table");
  if (!table) yield `join.table: no input of type table is named "${join.table}"`;
  else if (table.columns && !Object.hasOwn(table.columns, join.column)) {
    yield `join.column: "${join.column}" is not among the columns of ${table.name}`;
  }
}

function* nameProblems({ inputs, lookups = {}, texts = {} }: Recipe): Generator<string> {
  const names = [...inputs.map(({ name }) => name), ...Object.keys(lookups), ...Object.keys(texts)];
  for (const [index, name] of names.entries()) {
    const place = index < inputs.length ? `inputs[${index}].name` : `${name in texts ? "texts" : "lookups"}.${name}`;
    if (isReservedName(name)) {
      yield `${place}: "${name}" would shadow the built-in $${name}. Choose another name`;
    }
    if (names.indexOf(name) < index) yield `${place}: "${name}" is used twice`;
  }
  for (const [index, { type, columns, from, decimal, dates }] of inputs.entries()) {
    if (type !== "table" && (columns || from || decimal || dates)) {
      yield `inputs[${index}]: only a table has columns, from, decimal or dates`;
    }
  }
}

function* fieldProblems({ resource, set = {}, add = {} }: Recipe): Generator<string> {
  const seen: Place[] = [];
  for (const [place, values] of Object.entries({ set, add })) {
    for (const name of Object.keys(values)) {
      try {
        const field: Place = resource ? { name, steps: [{ kind: "name", name }] } : parsePlace(name);
        const other = seen.find((earlier) => overlap(earlier, field));
        if (other) yield `${place}: ${name} overlaps ${other.name}. Change each field once`;
        seen.push(field);
      } catch (error) {
        yield `${place}: ${messageOf(error)}`;
      }
    }
  }
}
