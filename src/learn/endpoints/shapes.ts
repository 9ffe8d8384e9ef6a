import { isRecord } from "../../expressions/index.ts";
import type { Shape } from "../../skills/format/parameter.ts";
import { isLongInteger } from "../../skills/json.ts";
import { isFieldName } from "../../skills/names.ts";

/** The type of the first value that has one. No value itself is kept. */
export function shapeOf(values: unknown[]): Shape {
  const value = values.find((one) => one !== null && one !== undefined);
  if (Array.isArray(value)) return { type: "array", items: shapeOf(values.flat()) };
  if (isRecord(value)) return { type: "object" };
  // A long integer is read as text, so only the site's replies can tell which it is.
  if (typeof value === "string" && isLongInteger(value)) return {};
  const type = (["string", "number", "boolean"] as const).find((name) => typeof value === name);
  return type ? { type } : {};
}

/** A value's outline, with a type's name in place of each thing that was said. */
export function outlineOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.slice(0, 1).map(outlineOf);
  if (!isRecord(value)) return `<${value === null ? "value" : typeof value}>`;
  const fields = Object.entries(value).filter(([name]) => isFieldName(name));
  return Object.fromEntries(fields.map(([name, inner]) => [name, outlineOf(inner)]));
}
