import { InputError } from "../errors.ts";
import { isRecord } from "./values.ts";

type Step =
  { kind: "name"; name: string } | { kind: "index"; index: number } | { kind: "match"; path: Step[]; value: unknown };

/** A place in a record, spelt as in JSONata: `sale.startsAt`, `images[0].alt`, `levels[location='1'].onHand`. */
export interface Place {
  name: string;
  steps: Step[];
}

const NAME = /^\.(?:`([^`]+)`|([^\s.[\]`'"=$*()]+))/;
const INDEX = /^\[(\d+)\]/;
const MATCH = /^\[\s*([^[\]=!<>]+?)\s*=\s*(?:'([^']*)'|"([^"]*)"|(-?(?:0|[1-9]\d*)(?:\.\d+)?|true|false))\s*\]/;

export function parsePlace(name: string): Place {
  const steps: Step[] = [];
  let rest = `.${name}`;
  while (rest) {
    const [text, step] = firstStep(rest) ?? [];
    if (!text || !step) {
      throw new InputError(`"${name}" is not a field. Write it like sale.startsAt or levels[location='1'].onHand`);
    }
    steps.push(step);
    rest = rest.slice(text.length);
  }
  return { name, steps };
}

function firstStep(text: string): [string, Step] | undefined {
  const name = NAME.exec(text);
  if (name) return [name[0], { kind: "name", name: name[1] ?? name[2] ?? "" }];
  const index = INDEX.exec(text);
  if (index) return [index[0], { kind: "index", index: Number(index[1]) }];
  const match = MATCH.exec(text);
  if (!match) return undefined;
  const [whole, path = "", single, double, literal = "null"] = match;
  return [whole, { kind: "match", path: parsePlace(path).steps, value: single ?? double ?? JSON.parse(literal) }];
}

export function readPlace(record: unknown, { steps }: Place): unknown {
  return steps.reduce(follow, record);
}

function follow(value: unknown, step: Step): unknown {
  if (step.kind === "name") return isRecord(value) && Object.hasOwn(value, step.name) ? value[step.name] : undefined;
  return Array.isArray(value) ? value[indexIn(value, step)] : undefined;
}

/** -1 unless the step names exactly one entry. */
function indexIn(list: unknown[], step: Exclude<Step, { kind: "name" }>): number {
  if (step.kind === "index") return step.index < list.length ? step.index : -1;
  const matches = (entry: unknown): boolean => step.path.reduce(follow, entry) === step.value;
  const first = list.findIndex(matches);
  return first === list.findLastIndex(matches) ? first : -1;
}

/** A copy of the record with the value in place. Missing objects are made; a missing list entry is an error. */
export function writePlace(record: unknown, place: Place, value: unknown): unknown {
  const write = (holder: unknown, [step, ...rest]: Step[]): unknown => {
    if (!step) return value;
    if (step.kind === "name") {
      if (holder != null && !isRecord(holder)) throw new InputError(`${place.name} does not name one place in the row`);
      return { ...holder, [step.name]: write(follow(holder, step), rest) };
    }
    const index = Array.isArray(holder) ? indexIn(holder, step) : -1;
    if (!Array.isArray(holder) || index < 0) throw new InputError(`${place.name} matches no entry, or more than one`);
    return holder.with(index, write(holder[index], rest));
  };
  return write(record, place.steps);
}

/** Whether two places are the same field, or one lies inside the other. */
export function overlap(a: Place, b: Place): boolean {
  const length = Math.min(a.steps.length, b.steps.length);
  return Bun.deepEquals(a.steps.slice(0, length), b.steps.slice(0, length));
}
