import { z } from "zod";
import { InputError, parseInput } from "../../errors.ts";
import type { ActionCall } from "./action.ts";
import { actions } from "./catalogue.ts";

const TRUTH: Record<string, boolean> = { true: true, on: true, yes: true, false: false, off: false, no: false };
/** An empty text clears a field or a key. Any other empty argument is one that a model did not mean to give. */
const MAY_BE_EMPTY = new Set(["text", "value", "password"]);

function bare(schema: z.core.$ZodType): z.core.$ZodType {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return bare(schema.unwrap());
  return schema instanceof z.ZodPipe ? bare(schema.out) : schema;
}

function jsonOr(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** A shell has only strings, and models mix up `12` and `"12"`. */
function coerce(value: unknown, schema: z.core.$ZodType): unknown {
  const type = bare(schema);
  if (type instanceof z.ZodString)
    return typeof value === "number" || typeof value === "boolean" ? String(value) : value;
  if (type instanceof z.ZodArray) {
    const parsed = typeof value === "string" && value.startsWith("[") ? jsonOr(value) : value;
    return [parsed].flat().map((item) => coerce(item, type.element));
  }
  if (typeof value !== "string") return value;
  if (type instanceof z.ZodBoolean) return TRUTH[value.toLowerCase()] ?? value;
  return type instanceof z.ZodEnum ? value : jsonOr(value);
}

/** Reads `{ action, …its arguments }`. Arguments that the action does not take are dropped. */
export function parseAction(args: unknown): ActionCall {
  const { action: name, ...given } = parseInput(z.looseObject({ action: z.string().optional() }), args, "browser");
  const action = actions.find((known) => known.name === name);
  if (!action) {
    const names = actions.filter(({ offered }) => offered).map((known) => known.name);
    throw new InputError(
      `browser: ${name ? `there is no action "${name}"` : "action is required"}. Use one of ${names.join(", ")}.`,
    );
  }
  // Every action takes a ref and a selector alike, under either name.
  const target = given.ref || given.selector;
  const values: Record<string, unknown> = { ...given, ref: target, selector: given.selector || target };
  const input = Object.entries(action.input.shape).flatMap(([key, schema]) => {
    const value = values[key];
    const isAbsent = value === undefined || value === null || (value === "" && !MAY_BE_EMPTY.has(key));
    return isAbsent ? [] : [[key, coerce(value, schema)]];
  });
  return { action, input: parseInput(action.input, Object.fromEntries(input), action.name) };
}
