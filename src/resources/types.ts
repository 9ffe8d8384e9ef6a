import { parseIsoTime } from "../dates.ts";
import { readsAsNumber } from "../expressions/index.ts";
import { round } from "../expressions/rounding.ts";
import type { FieldDefinition, FieldType } from "./schema.ts";

/** How the values of one type of field pass between a site and a person. None of the three is given a null. */
interface TypeRules {
  /** A site's value in a person's units. One that does not fit the type is given back as it is. */
  read(held: unknown, field: FieldDefinition): unknown;
  /** A new value as the field would hold it, or undefined where it is not of this type. */
  accept(value: unknown, digits: number): unknown;
  /** A person's value for the site, spelt like the one that the site `held`. */
  write(value: unknown, field: FieldDefinition, held: unknown): unknown;
}

/** The pairs in which sites spell no and yes. */
const FLAGS: unknown[][] = [
  [false, true],
  [0, 1],
  ["0", "1"],
  ["false", "true"],
  ["no", "yes"],
];

const same = (value: unknown): unknown => value;
/** Drops the error that binary fractions leave: 12.99 * 100 is 1299. */
const exact = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(15)));

const number: TypeRules = {
  read(held, { scale = 1 }) {
    if (held === "") return null;
    const isNumber = typeof held === "number" || readsAsNumber(held);
    return isNumber && Math.abs(Number(held)) <= Number.MAX_SAFE_INTEGER ? exact(Number(held) / scale) : held;
  },
  accept: (value) => (typeof value === "number" ? value : undefined),
  write(value, { scale = 1 }, held) {
    if (typeof value !== "number") return value;
    const scaled = exact(value * scale);
    if (typeof held !== "string") return scaled;
    const padded = scaled.toFixed(Math.min(20, held.split(".")[1]?.length ?? 0));
    return Number(padded) === scaled ? padded : String(scaled);
  },
};

function date(value: unknown, withTime: boolean): string | undefined {
  if (typeof value !== "string") return undefined;
  const parts = parseIsoTime(value);
  return parts && (withTime || !parts.time) ? value : undefined;
}

const list: TypeRules = { read: (held) => [held].flat(), accept: (value) => [value].flat(), write: same };

export const TYPES: Record<FieldType, TypeRules> = {
  string: {
    read: (held) => (typeof held === "number" ? String(held) : held),
    accept: (value) => (typeof value === "string" || typeof value === "number" ? String(value) : undefined),
    write: (value, _, held) => (typeof held === "number" && String(Number(value)) === value ? Number(value) : value),
  },
  number,
  integer: { ...number, accept: (value) => (Number.isInteger(value) ? value : undefined) },
  money: { ...number, accept: (value, digits) => (typeof value === "number" ? round(value, digits) : undefined) },
  boolean: {
    read(held) {
      const pair = FLAGS.find((spellings) => spellings.includes(held));
      return pair ? held === pair[1] : held;
    },
    accept: (value) => (typeof value === "boolean" ? value : undefined),
    write: (value, _, held) => FLAGS.find((spellings) => spellings.includes(held))?.[Number(value)] ?? value,
  },
  date: { read: same, accept: (value) => date(value, false), write: same },
  datetime: { read: same, accept: (value) => date(value, true), write: same },
  set: { ...list, accept: (value) => [...new Set([value].flat())] },
  list,
  json: { read: same, accept: same, write: same },
};

export const isNumeric = (type: FieldType): boolean => type === "integer" || type === "number" || type === "money";
export const isList = (type: FieldType): boolean => type === "set" || type === "list";
