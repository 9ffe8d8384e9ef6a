import type { z } from "zod";
import { type Text, worded } from "./messages/index.ts";

/** A failure whose message is written for a person: what failed, why, and what to do. */
export class PincerError extends Error {
  /** `message` is this in English. */
  readonly text: Text;

  constructor(text: Text, options?: ErrorOptions) {
    super(worded(text), options);
    this.text = text;
  }
}

/** A wrong argument, file or setting. Nothing was changed; the CLI exits with 2. */
export class InputError extends PincerError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An error's words, for storing or for showing in a person's language. */
export function textOfError(error: unknown): Text {
  return error instanceof PincerError ? error.text : messageOf(error);
}

const MOST_PROBLEMS_SHOWN = 5;
/** Listing every fault of a larger value could take gigabytes. */
const MOST_CHECKED_IN_FULL = 20_000;

/** Parses a value at an edge. The error names `where` it came from, each wrong field, and the reason. */
export function parseInput<T>(schema: z.ZodType<T>, value: unknown, where: string): T {
  const context: z.core.ParseContextInternal<z.core.$ZodIssue> = {
    error: (issue) => (issue.input === undefined ? "is required" : undefined),
    abortEarly: isLarge(value),
  };
  const result = schema.safeParse(value, context);
  if (result.success) return result.data;
  const { issues } = result.error;
  const problems = issues
    .slice(0, MOST_PROBLEMS_SHOWN)
    .map(({ path, message }) => (path.length > 0 ? `${fieldName(path)}: ${message}` : message));
  if (issues.length > problems.length) problems.push(`and ${issues.length - problems.length} more`);
  throw new InputError(`${where}: ${problems.join("; ")}`);
}

function isLarge(value: unknown): boolean {
  const values = [value];
  for (const one of values) {
    if (typeof one !== "object" || one === null || ArrayBuffer.isView(one)) continue;
    for (const inner of Array.isArray(one) ? one : Object.values(one)) {
      if (values.push(inner) > MOST_CHECKED_IN_FULL) return true;
    }
  }
  return false;
}

function fieldName(path: readonly PropertyKey[]): string {
  return path
    .map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`))
    .join("")
    .replace(/^\./, "");
}
