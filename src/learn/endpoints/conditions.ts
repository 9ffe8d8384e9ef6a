import { isRecord, isReservedName } from "../../expressions/index.ts";
import { claim, isFieldName, plain, variableName } from "../../skills/names.ts";
import type { Call } from "../calls/call.ts";
import { type Fields, isScalar } from "../values.ts";
import { type Slot, sentIn } from "./slots.ts";

/** One condition of a list: a plain filter, or a value inside one that the site takes as an object. */
export interface Condition {
  slot: Slot;
  /** Inside the slot's value. */
  at: string[];
  name: string;
  value: unknown;
}

const JUNCTION = /^[_$]?(and|or)$/i;
/** The step of a place that stands for any item of a junction's list. */
const EACH = "[]";
const PLAIN_OPERATOR = /^(eq|equals?|is|in|contains|i?like)$/;
const OTHER_OPERATOR = /^(n?eq?|noteq|notin|nin|[gl]te?|before|after|between|start|end|from|to|min|max|isnull)$/;

export function conditionsOf({ slots }: { slots: Slot[] }, call: Call): Condition[] {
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

/** Gives each condition inside a list's filter a parameter of its own, so that nobody has to write the site's object. */
export function splitFilters(slots: Slot[], calls: Call[]): void {
  const taken = new Set(slots.map(({ name }) => name));
  const seen = calls.flatMap((call) => (call.effect === "write" ? [] : conditionsOf({ slots }, call)));
  for (const [slot, conditions] of Map.groupBy(seen, (condition) => condition.slot)) {
    if (conditions.some(({ at }) => at.length === 0)) continue;
    const distinct = new Map(conditions.map(({ at, name }) => [JSON.stringify(at), { at, name }]));
    slot.parts = [...distinct.values()].map(({ at, name }) => ({
      at,
      name: claim(taken, isReservedName(name) ? `${name}By` : name),
    }));
  }
}

/** The arguments that would give a slot the value that it had in a call. */
export function argumentsIn(slot: Slot, call: Call): Fields {
  const sent = sentIn(slot, call);
  if (!slot.parts) return sent === undefined ? {} : { [slot.name]: sent };
  const conditions = conditionsOf({ slots: [slot] }, call);
  return Object.fromEntries(
    slot.parts.flatMap(({ at, name }) =>
      conditions.filter((one) => Bun.deepEquals(one.at, at)).map(({ value }) => [name, value]),
    ),
  );
}

/** The expression that gives a slot's value in a skill's body. */
export function templateOf({ name, parts }: Slot): string {
  return `{% ${parts ? objectOf(parts.map(({ at, name: part }) => ({ at, variable: `$${part}` }))) : `$${name}`} %}`;
}

interface Part {
  at: string[];
  variable: string;
}

/** Builds the object again, without the branches whose parameters were not given. */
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
