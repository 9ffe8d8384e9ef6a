import { dependenciesIn, evaluate, isRecord, sourceOf } from "../../expressions/index.ts";
import type { RowCall } from "../../resources/index.ts";
import { checkArguments, type Parameter, type Skill } from "../../skills/index.ts";
import type { Values } from "../job.ts";

type Shape = Pick<Parameter, "type" | "items" | "properties">;

/** A call's checked arguments for one row. In a batch, the array parameter holds this row's item alone. */
export interface Rendered {
  args: Values;
  /** The places whose expression yielded nothing. */
  blank: string[];
  /** The expression behind each place that has one. */
  sources: Map<string, string>;
}

/** Stands for an argument that only sends fields that the job leaves alone. */
const LEFT_ALONE = Symbol("left alone");
const NEW_VALUE = /^\s*\$new\.(\w+)\s*$/;

/** A call's arguments as one template, with the batch's item in its place. */
export function templateOf({ args, batch }: Pick<RowCall, "args" | "batch">): Values {
  return batch ? { ...args, [batch.param]: [batch.item] } : args;
}

/** Evaluates and checks a call's arguments for one row. `changed` names the fields in a resource's `$new`. */
export async function renderArguments(
  call: RowCall,
  skill: Skill,
  context: unknown,
  variables: Values,
  changed?: readonly string[],
): Promise<Rendered> {
  const blank: string[] = [];
  const sources = new Map<string, string>();
  let evaluated = 0;

  const expression = async (source: string, shape: Shape | undefined, place: string): Promise<unknown> => {
    const [, field] = (changed && NEW_VALUE.exec(source)) ?? [];
    if (field !== undefined && !changed?.includes(field)) return LEFT_ALONE;
    const value = await evaluate(source, context, variables);
    sources.set(place, source);
    evaluated++;
    if (value !== undefined) return value;
    const sent = changed ? dependenciesIn(`{%${source}%}`).filter(({ variable }) => variable === "new") : [];
    if (sent.length > 0 && !sent.some(({ names }) => changed?.includes(names[0] ?? ""))) return LEFT_ALONE;
    if (sent.length === 0) blank.push(place);
    // JSONata gives nothing for an empty selection, and leaving the argument out would keep the list's last item.
    return shape?.type === "array" ? [] : undefined;
  };

  const part = async (template: unknown, shape: Shape | undefined, place: string): Promise<unknown> => {
    const source = sourceOf(template);
    if (source !== undefined) return await expression(source, shape, place);
    const isList = Array.isArray(template);
    if (!isList && !isRecord(template)) return template;
    const kept: [string, unknown][] = [];
    let leftAlone = false;
    let computed = false;
    for (const [name, inner] of Object.entries(template)) {
      const innerShape = isList ? shape?.items : shape?.properties?.find((property) => property.name === name);
      const known = evaluated;
      const value = await part(inner, innerShape, isList ? `${place}[${kept.length}]` : placeIn(place, name));
      if (value === LEFT_ALONE) leftAlone = true;
      else if (value !== undefined) {
        kept.push([name, value]);
        computed ||= evaluated > known;
      }
    }
    // What remains of `{ "location": "1", "onHand": "{% $new.stock %}" }` must not be sent by itself.
    if (leftAlone && !computed && place !== "") return LEFT_ALONE;
    return isList ? kept.map(([, value]) => value) : Object.fromEntries(kept);
  };

  const args = await part(templateOf(call), { properties: skill.parameters }, "");
  return { args: checkArguments(skill, isRecord(args) ? args : {}), blank, sources };
}

function placeIn(parent: string, name: string): string {
  return parent === "" ? name : `${parent}.${name}`;
}

/** The single values in a request or a record, by their place. A list of single values counts as one. */
export function leavesOf(value: unknown, place = "", leaves = new Map<string, unknown>()): Map<string, unknown> {
  if (isRecord(value)) for (const [name, inner] of Object.entries(value)) leavesOf(inner, placeIn(place, name), leaves);
  else if (Array.isArray(value) && value.some(isRecord)) {
    for (const [at, inner] of value.entries()) leavesOf(inner, `${place}[${at}]`, leaves);
  } else leaves.set(place, value);
  return leaves;
}

/** The expression that gave a leaf, or the object around it. Undefined for a literal. */
export function sourceAt({ sources }: Rendered, place: string): string | undefined {
  const within = (outer: string): boolean => place.startsWith(outer) && /[.[]/.test(place.charAt(outer.length));
  return sources.get(place) ?? [...sources].find(([outer]) => within(outer))?.[1];
}

/** The requests of several rows as one. Their other arguments are the same. */
export function merged({ batch }: RowCall, rows: readonly Values[]): Values {
  const [first = {}] = rows;
  return batch ? { ...first, [batch.param]: rows.flatMap((args) => args[batch.param]) } : first;
}

/** A request's arguments beside its batch. Rows can share a request only where these are the same. */
export function sharedPart({ batch }: RowCall, args: Values): string {
  return JSON.stringify({ ...args, [batch?.param ?? ""]: undefined });
}
