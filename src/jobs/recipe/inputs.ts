import { z } from "zod";
import { InputError, parseInput } from "../../errors.ts";
import { isExpression, matchesPattern, readsAsNumber, usesVariable } from "../../expressions/index.ts";
import { message } from "../../messages/index.ts";
import type { Values } from "../job.ts";
import { type Recipe, type RecipeInput, tableOptions } from "./schema.ts";

/**
 * Fills in defaults, and reads text as the input's type, since a command line has only text.
 * `NAME.decimal` and `NAME.dates` say how to read a table whose numbers or dates could be read two ways.
 */
export function checkInputs(recipe: Recipe, given: Values): Values {
  const shape: Record<string, z.ZodType> = {};
  const values = { ...given };
  for (const input of recipe.inputs) {
    const joined = input.name === recipe.join?.table;
    const computed = isExpression(input.default);
    const needed = (input.required || joined) && !input.from && !computed;
    shape[input.name] = needed ? schemaOf(input) : schemaOf(input).optional();
    const value = given[input.name] ?? input.default ?? undefined;
    values[input.name] = computed && value === input.default ? undefined : value;
    if (input.type !== "table") continue;
    for (const [option, schema] of Object.entries(tableOptions)) shape[`${input.name}.${option}`] = schema;
  }
  const extra = Object.keys(given).find((name) => !Object.hasOwn(shape, name));
  if (extra !== undefined) {
    const names = recipe.inputs.map(({ name }) => name).join(", ");
    throw new InputError(`Recipe ${recipe.id} has no input "${extra.slice(0, 80)}". It takes: ${names || "none"}.`);
  }
  const checked = parseInput(z.object(shape), values, `Inputs of ${recipe.id}`);
  for (const input of recipe.inputs) checkFilled(recipe, input, checked[input.name]);
  return Object.fromEntries(Object.entries(checked).filter(([, value]) => value !== undefined));
}

export function isBlankInput(value: unknown): boolean {
  if (typeof value === "string") return value.trim() === "";
  return Array.isArray(value) ? value.every(isBlankInput) : value === undefined || value === null;
}

/** Whether the input has a say in which rows change. */
export function selectsRows({ source, filter, limit, where, join }: Recipe, name: string): boolean {
  return usesVariable([source?.args, source?.limit, filter, limit, where, join?.where], name);
}

/** Refuses a blank input, since most sites take a blank filter for none. A recipe allows one by making it the default. */
function checkFilled(
  recipe: Recipe,
  { name, type, required = false, default: fallback }: RecipeInput,
  value: unknown,
): void {
  if (value === undefined || type === "table" || !isBlankInput(value)) return;
  const isAllowed = !required && ((fallback != null && isBlankInput(fallback)) || !selectsRows(recipe, name));
  if (!isAllowed) throw new InputError(message("plan.inputBlank", { name, required }));
}

/** A default that is an expression, such as `{% $today %}`, is worked out for each plan. It sees the other inputs. */
export async function withComputedDefaults(
  recipe: Recipe,
  checked: Values,
  evaluate: (template: unknown, inputs: Values) => Promise<unknown>,
): Promise<Values> {
  const inputs = { ...checked };
  for (const input of recipe.inputs) {
    if (inputs[input.name] !== undefined || !isExpression(input.default)) continue;
    const value = await evaluate(input.default, inputs);
    inputs[input.name] = parseInput(schemaOf(input), value, `The default of ${input.name}`);
  }
  return inputs;
}

function schemaOf(input: RecipeInput): z.ZodType {
  const choices = input.enum;
  if (!choices) return typeOf(input);
  return typeOf(input).refine((value) => choices.includes(value), `must be one of ${choices.join(", ")}`);
}

function typeOf({ type, items, validation = {} }: Pick<RecipeInput, "type" | "items" | "validation">): z.ZodType {
  const { min = -Number.MAX_VALUE, max = Number.MAX_VALUE, minLength = 0, maxLength = Infinity, pattern } = validation;
  switch (type) {
    case "string": {
      const fits = (text: string): boolean => !pattern || matchesPattern(pattern, text);
      const text = z.string().min(minLength).max(maxLength).refine(fits, `must match ${pattern}`);
      return z.preprocess((value) => (typeof value === "number" ? String(value) : value), text);
    }
    case "number":
      return fromText((text) => (readsAsNumber(text) ? Number(text) : text), z.number().min(min).max(max));
    case "boolean":
      return z.union([z.boolean(), z.stringbool()], "must be true or false");
    case "date":
      return z.union([z.iso.date(), z.iso.datetime({ offset: true, local: true })], "must be a date like 2027-02-17");
    case "array": {
      const list = z.array(items ? typeOf(items) : z.unknown());
      return fromText(listFrom, list.min(minLength).max(maxLength));
    }
    case "object":
      return fromText(jsonFrom, z.record(z.string(), z.unknown()));
    case "table":
      return z.unknown().refine((value) => value !== undefined, "is required: a spreadsheet, or a list of lines");
  }
}

function fromText(read: (text: string) => unknown, schema: z.ZodType): z.ZodType {
  return z.preprocess((value) => (typeof value === "string" ? read(value) : value), schema);
}

function listFrom(text: string): unknown {
  if (text.trimStart().startsWith("[")) return jsonFrom(text);
  return text.split(",").flatMap((item) => item.trim() || []);
}

function jsonFrom(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
