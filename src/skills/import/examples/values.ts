import { isRecord } from "../../../expressions/index.ts";
import type { Property, Shape } from "../../format/parameter.ts";
import type { Note } from "../conversion.ts";
import { isSecret } from "../secrets.ts";

export interface Field {
  name: string;
  value: string;
  disabled?: boolean;
  secret?: boolean;
}

export const VARIABLE = /\{\{\s*([^{}"]+?)\s*\}\}/g;

export function fieldsIn(query: string): Field[] {
  return [...new URLSearchParams(query)].map(([name, value]) => ({ name, value }));
}

/** The shape that a value suggests. It becomes the default, or else only an example; a secret becomes neither. */
export function shapeOfValue(name: string, value: unknown, asDefault: boolean, note: Note): Shape {
  if (Array.isArray(value) || isRecord(value)) {
    const usable = asDefault && isGiven(name, value);
    const inner: Shape = Array.isArray(value)
      ? { type: "array", items: shapeOfValue(name, value[0], false, note) }
      : { type: "object", properties: propertiesOf(value, false, note) };
    return usable ? { ...inner, default: value } : inner;
  }
  const type = (["string", "number", "boolean"] as const).find((one) => one === typeof value);
  if (!type) return {};
  if (isGiven(name, value)) return { type, [asDefault ? "default" : "example"]: value };
  if (!String(value).includes("{{")) note(`the value of ${name} was dropped, as it may be a secret`);
  return { type };
}

export function propertiesOf(object: Record<string, unknown>, asDefault: boolean, note: Note): Property[] {
  return Object.entries(object)
    .filter(([name]) => name !== "")
    .map(([name, value]) => ({ name, required: false, ...shapeOfValue(name, value, asDefault, note) }));
}

function isGiven(name: string, value: unknown): boolean {
  if (Array.isArray(value)) return value.every((item) => isGiven(name, item));
  if (isRecord(value)) return !isSecret(name, "") && Object.entries(value).every(([key, inner]) => isGiven(key, inner));
  return !isSecret(name, value) && !String(value).includes("{{");
}
