import { isRecord } from "./values.ts";

const REFERENCE = /^\$?[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$/;
const KEYWORDS = new Set(["true", "false", "null", "and", "or", "in", "function"]);

/** Gives undefined where only JSONata knows the answer: a list on the way, a function, or no value. */
export type FieldReader = (context: unknown, variables: Record<string, unknown>) => unknown;

/** Most expressions only name a field, as in `sale.startsAt` or `$line.Quantity`, and need no interpreter. */
export function fieldReader(source: string): FieldReader | undefined {
  const reference = source.trim();
  if (!REFERENCE.test(reference)) return undefined;
  const names = reference.replace("$", "").split(".");
  if (names.some((name) => KEYWORDS.has(name))) return undefined;
  const inVariables = reference.startsWith("$");
  return (context, variables) => {
    let value = inVariables ? variables : context;
    for (const name of names) {
      if (!isRecord(value) || !Object.hasOwn(value, name)) return undefined;
      value = value[name];
    }
    if (typeof value === "function") return undefined;
    return typeof value === "object" ? structuredClone(value) : value;
  };
}
