import type { WriteCall } from "../../resources/index.ts";
import type { Entry } from "../journal/rows.ts";
import type { Effect, Operation } from "./operation.ts";

/** One of the calls that a row takes, with the fields that it writes in that row. */
export interface Step {
  /** The step's name, such as `update 1`. The same call has the same id in every row. */
  id: string;
  effect: Effect;
  call: WriteCall;
  fields: string[];
}

type Stepped = Pick<Entry, "op" | "after" | "step">;

/** A job's rows have few shapes, and each is asked about many times. */
const stepsByShape = new WeakMap<Operation, Map<string, Step[]>>();

/** A row's calls, in order. A new record is created, and then updated in the fields that no create writes. */
export function stepsOf(operation: Operation, { op, after }: Stepped): Step[] {
  const known = stepsByShape.get(operation) ?? new Map<string, Step[]>();
  const names = Object.keys(after);
  const shape = `${op}\n${names.join("\n")}`;
  const steps = known.get(shape) ?? stepsToWrite(operation, op, names);
  if (!known.has(shape)) stepsByShape.set(operation, known.set(shape, steps));
  return steps;
}

function stepsToWrite({ calls, resource }: Operation, op: Stepped["op"], names: string[]): Step[] {
  const left = new Set(names);
  const stepsFor = (effect: Effect): Step[] =>
    calls[effect].map((call, at) => {
      const fields = [...left].filter((name) => call.writes?.includes(name) ?? true);
      for (const name of fields) left.delete(name);
      return { id: `${effect} ${at}`, effect, call, fields };
    });
  if (op === "delete") return stepsFor("delete");
  const isNeeded = ({ call, fields }: Step, at: number): boolean =>
    at === 0 || !call.writes?.length || fields.length > 0;
  const creates = op === "create" ? stepsFor("create").filter(isNeeded) : [];
  return [...creates, ...stepsFor("update").filter(({ fields }) => fields.length > 0 || resource === undefined)];
}

/** The call that a row is at. */
export function stepOf(operation: Operation, row: Stepped): Step {
  const step = stepsOf(operation, row)[row.step ?? 0];
  if (!step) throw new Error("A row is past its last call.");
  return step;
}

/** The fields of the calls that certainly landed. */
export function landedFields(operation: Operation, row: Stepped & Pick<Entry, "state">): string[] {
  const steps = stepsOf(operation, row);
  return (row.state === "done" ? steps : steps.slice(0, row.step ?? 0)).flatMap(({ fields }) => fields);
}

export function pick<Value>(values: Record<string, Value>, names: readonly string[]): Record<string, Value> {
  return Object.fromEntries(Object.entries(values).filter(([name]) => names.includes(name)));
}
