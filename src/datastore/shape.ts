import { isPlainName, isRecord } from "../expressions/index.ts";
import { fieldNames, shorten } from "./records.ts";

interface Detail {
  depth: number;
  /** What is said of a plain field: the few values that it takes, its type, or only its name. */
  fields: "values" | "types" | "names";
}

const DETAILS: Detail[] = [
  { depth: 9, fields: "values" },
  { depth: 9, fields: "types" },
  ...[9, 6, 5, 4, 3, 2].map((depth): Detail => ({ depth, fields: "names" })),
];

const MOST_FIELDS = 80;
const MOST_CHOICES = 5;
const LONGEST_CHOICE = 24;

/** The shape of a value, in as much detail as fits. */
export function shapeOf(value: unknown, budget: number): string {
  let shape = "";
  for (const detail of DETAILS) {
    shape = unionOf([value], detail);
    if (shape.length <= budget) break;
  }
  return shorten(shape, budget);
}

/** `values` is all that is found at one place, such as every product's `status`. */
function unionOf(values: unknown[], detail: Detail): string {
  const lists = values.filter(Array.isArray);
  const records = values.filter(isRecord);
  const scalars = values.filter((value) => typeof value !== "object" || value === null);
  const inner = { ...detail, depth: detail.depth - 1 };
  const kinds: string[] = [];
  if (lists.length > 0) kinds.push(detail.depth > 0 ? `[${unionOf(lists.flat(), inner)}]` : "[…]");
  if (records.length > 0) kinds.push(detail.depth > 0 ? `{${fieldsOf(records, inner)}}` : "{…}");
  if (detail.fields !== "names") kinds.push(...scalarKinds(scalars, detail));
  return kinds.join("|");
}

function fieldsOf(records: Record<string, unknown>[], detail: Detail): string {
  const names = fieldNames(records);
  const fields = names.slice(0, MOST_FIELDS).map((name) => {
    const values = records.filter((record) => Object.hasOwn(record, name)).map((record) => record[name]);
    const label = isPlainName(name) ? name : JSON.stringify(name);
    const union = unionOf(values, detail);
    return union ? `${label}${values.length < records.length ? "?" : ""}: ${union}` : label;
  });
  return [...fields, ...(names.length > MOST_FIELDS ? ["…"] : [])].join(", ");
}

function scalarKinds(scalars: unknown[], detail: Detail): string[] {
  const distinct = [...new Set(scalars)];
  // A lone value (a total, a cursor) and a few repeated words (a status) say more than their type does.
  const lone = scalars.length === 1;
  const words = distinct.every((value) => typeof value === "string" || value === null);
  const few = words && distinct.length <= MOST_CHOICES && scalars.length > distinct.length * 2;
  if (detail.fields === "values" && (lone || few)) {
    const literals = distinct.map((value) => JSON.stringify(value));
    if (literals.every((literal) => literal.length <= LONGEST_CHOICE)) return literals;
  }
  return [...new Set(distinct.map((value) => (value === null ? "null" : typeof value)))];
}
