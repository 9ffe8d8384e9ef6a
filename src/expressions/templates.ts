import { InputError } from "../errors.ts";
import type { Dependency } from "./dependencies.ts";
import { compile, evaluate, reasonOf } from "./evaluate.ts";
import { isReservedName } from "./functions.ts";
import { excerpt } from "./limits.ts";
import { isRecord } from "./values.ts";

/** The text between `{%` and `%}`, if the value is an expression. */
export function sourceOf(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  const text = value.trim();
  return text.length >= 4 && text.startsWith("{%") && text.endsWith("%}") ? text.slice(2, -2) : undefined;
}

/** Whether the value is a string that is wholly `{% … %}`. All else is literal. */
export function isExpression(value: unknown): boolean {
  return sourceOf(value) !== undefined;
}

export function* expressionsIn(template: unknown, where: string): Generator<{ source: string; where: string }> {
  const source = sourceOf(template);
  if (source !== undefined) yield { source, where };
  if (typeof template !== "object" || template === null) return;
  for (const [key, part] of Object.entries(template)) {
    yield* expressionsIn(part, Array.isArray(template) ? `${where}[${key}]` : `${where}.${key}`);
  }
}

export function checkTemplate(template: unknown, name: string): void {
  for (const { source, where } of expressionsIn(template, name)) {
    try {
      compile(source);
    } catch (error) {
      throw new InputError(
        `${where}: {% ${excerpt(source)} %} is not valid JSONata: ${reasonOf(error)}${hint(source)}`,
      );
    }
  }
}

/** A misspelt variable yields nothing, which would quietly drop an argument or a condition. */
export function checkVariables(template: unknown, name: string, known: readonly string[]): void {
  for (const { source, where } of expressionsIn(template, name)) {
    const stray = compile(source).free.find((variable) => !known.includes(variable) && !isReservedName(variable));
    if (stray === undefined) continue;
    const names = known.map((variable) => `$${variable}`).join(", ") || "none";
    throw new InputError(`${where}: $${stray} is not among the inputs and lookups (${names}). Declare it, or mend it`);
  }
}

/** A hint for a syntax error that comes from another language's habits, such as `==`. */
function hint(source: string): string {
  if (source.includes("%}")) return ". A string holds one expression: join texts with &";
  if (/==|&&|\|\|/.test(source)) return ". JSONata has =, !=, and, or";
  return "";
}

export function usesVariable(template: unknown, name: string): boolean {
  return expressionsIn(template, "").some(({ source }) => compile(source).variables.has(name));
}

/** What the expressions of a template read from their row and from variables. */
export function dependenciesIn(template: unknown): Dependency[] {
  return [...expressionsIn(template, "")].flatMap(({ source }) => compile(source).dependencies);
}

/** Replaces each expression by its value. A key or list item whose expression yields nothing is dropped. */
export async function render(
  template: unknown,
  context: unknown,
  variables: Record<string, unknown>,
): Promise<unknown> {
  const source = sourceOf(template);
  if (source !== undefined) return await evaluate(source, context, variables);
  if (!Array.isArray(template) && !isRecord(template)) return template;
  const parts: [string, unknown][] = [];
  for (const [key, part] of Object.entries(template)) {
    const value = await render(part, context, variables);
    if (value !== undefined) parts.push([key, value]);
  }
  return Array.isArray(template) ? parts.map(([, value]) => value) : Object.fromEntries(parts);
}
