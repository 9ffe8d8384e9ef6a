import { compile } from "./evaluate.ts";
import { sourceOf } from "./templates.ts";
import { isRecord } from "./values.ts";

/** The keys that an expression spells out in its `{ "key": … }`. A key whose value is not found is absent from the result. */
export function keysBuiltBy(template: string): string[] {
  const source = sourceOf(template);
  return source === undefined ? [] : keysIn(compile(source).expression.ast());
}

function keysIn(node: unknown): string[] {
  if (Array.isArray(node)) return node.flatMap(keysIn);
  if (!isRecord(node)) return [];
  // Only an object's constructor has a list on its left: its pairs. Objects inside their values do not count.
  if (!Array.isArray(node.lhs)) return Object.values(node).flatMap(keysIn);
  return node.lhs.flatMap(([key]: unknown[]) => (isRecord(key) && key.type === "string" ? String(key.value) : []));
}
