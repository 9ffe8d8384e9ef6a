import { isRecord } from "../../expressions/index.ts";
import { isFieldName, plain, variableName } from "../../skills/names.ts";
import type { Call } from "../calls/call.ts";
import type { Endpoint } from "../endpoints/endpoint.ts";
import { type Slot, sentIn } from "../endpoints/slots.ts";
import { type Fields, isScalar } from "../values.ts";
import { expression, type Inputs } from "./inputs.ts";

/** One condition of a list: a plain filter, or a value inside one that the site takes as an object. */
export interface Condition {
  slot: Slot;
  /** Inside the slot's value. */
  at: string[];
  name: string;
  value: unknown;
}

const JUNCTION = /^[_$]?(and|or)$/i;
/** In a place, any item of a junction's list. */
const EACH = "[]";
const PLAIN_OPERATOR = /^(eq|equals?|is|in|contains|i?like)$/;
const OTHER_OPERATOR = /^(n?eq?|noteq|notin|nin|[gl]te?|before|after|between|start|end|from|to|min|max|isnull)$/;

export function conditionsOf({ slots }: Endpoint, call: Call): Condition[] {
  return slots
    .filter(({ role }) => role === "value")
    .flatMap((slot) => {
      const sent = sentIn(slot, call);
      const leaves = isTree(sent) ? leavesOf(sent, []) : [[[], sent] satisfies Leaf];
      return leaves.flatMap(([at, value]) => (value == null ? [] : { slot, at, value, name: nameOf(slot, at) }));
    });
}

type Leaf = [at: string[], value: unknown];

/** Named fields all the way down, to plain values or lists of those. */
function isTree(value: unknown): value is Fields {
  return isRecord(value) && Object.entries(value).every(([key, inner]) => isFieldName(key) && isBranch(key, inner));
}

function isBranch(key: string, value: unknown): boolean {
  if (!Array.isArray(value)) return isScalar(value) || isTree(value);
  if (!JUNCTION.test(key)) return value.every(isScalar);
  // A junction is built again with one field in each item, which changes what an "or" of several fields means.
  return value.every((item) => isTree(item) && (plain(key) === "and" || Object.keys(item).length === 1));
}

function leavesOf(value: unknown, at: string[]): Leaf[] {
  if (Array.isArray(value) && JUNCTION.test(at.at(-1) ?? ""))
    return value.flatMap((item) => leavesOf(item, [...at, EACH]));
  if (!isRecord(value)) return [[at, value]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...at, key]));
}

/** `price` for `price.eq`, and `priceGte` for `price.gte`. */
function nameOf(slot: Slot, at: string[]): string {
  const names = [slot.name, ...at].filter((name, depth) => depth === 0 || !PLAIN_OPERATOR.test(plain(name)));
  return variableName(...names.slice(OTHER_OPERATOR.test(plain(names.at(-1) ?? "")) ? -2 : -1));
}

/** A list's arguments, with an input for each condition that the page used, so that nobody has to write a filter. */
export function filterArguments(endpoint: Endpoint, first: Call, inputs: Inputs, except?: Condition): Fields {
  const placeOf = ({ slot, at }: Condition): string => JSON.stringify([slot.name, at]);
  const seen = [first, ...endpoint.calls].flatMap((call) => conditionsOf(endpoint, call));
  const used = [...Map.groupBy(seen, placeOf).values()].flatMap((sightings) => sightings.slice(0, 1));
  const args = endpoint.slots
    .filter(({ role }) => role === "value")
    .flatMap((slot) => {
      const all = used.filter((condition) => condition.slot === slot);
      const own = all.filter((condition) => !except || placeOf(condition) !== placeOf(except));
      if (all.length > 0 && own.length === 0) return [];
      if (own.length === 0 || own.some(({ at }) => at.length === 0)) {
        const value = [first, ...endpoint.calls].map((call) => sentIn(slot, call)).find((one) => one !== undefined);
        return [[slot.name, inputs.forSlot(slot, value, endpoint.id)]];
      }
      const parts = own.map(({ at, name, value }) => ({
        at,
        variable: inputs.variableFor({ name, required: slot.required }, value, endpoint.id),
      }));
      return [[slot.name, expression(objectOf(parts))]];
    });
  return Object.fromEntries(args);
}

interface Part {
  at: string[];
  variable: string;
}

/** Builds the object again, without the branches whose inputs were not given. */
function objectOf(parts: Part[]): string {
  const leaf = parts.find(({ at }) => at.length === 0);
  if (leaf) return leaf.variable;
  const deeper = (some: Part[]): Part[] => some.map((part) => ({ ...part, at: part.at.slice(1) }));
  const byKey = (some: Part[]): Part[][] => [...Map.groupBy(some, ({ at }) => at[0]).values()];
  const built = parts.every(({ at }) => at[0] === EACH)
    ? `[${byKey(deeper(parts)).map(objectOf).join(", ")}]`
    : `{${byKey(parts)
        .map((inner) => `${JSON.stringify(inner[0]?.at[0])}: ${objectOf(deeper(inner))}`)
        .join(", ")}}`;
  return `(${parts.map(({ variable }) => `$exists(${variable})`).join(" or ")} ? ${built})`;
}
