import { isReservedName } from "../../expressions/index.ts";
import { claim } from "../../skills/names.ts";
import { shapeOf } from "../endpoints/shapes.ts";
import type { Slot } from "../endpoints/slots.ts";
import type { Fields } from "../values.ts";

export interface Step {
  skill: string;
  args: Fields;
}

export interface Input {
  name: string;
  type?: string;
  required: boolean;
  description: string;
  columns?: Record<string, "string">;
  from?: Step;
}

export const expression = (source: string): string => `{% ${source} %}`;

/** Hands out the recipe's inputs: one for each value that no row holds. */
export class Inputs {
  readonly list: Input[] = [];
  readonly #taken = new Set(["old", "line"]);
  readonly #forSlot = new Map<string, string>();

  /** Gives the name that it got. */
  declare(wanted: string, input: Omit<Input, "name">): string {
    const name = claim(this.#taken, isReservedName(wanted) ? `${wanted}By` : wanted);
    this.list.push({ name, ...input });
    return name;
  }

  add(wanted: string, input: Omit<Input, "name">): string {
    return expression(`$${this.declare(wanted, input)}`);
  }

  /** An account's id, say, is asked for once and goes to every step. */
  variableFor({ name, required }: Pick<Slot, "name" | "required">, value: unknown, skill: string): string {
    const id = JSON.stringify([name, value]);
    const input = { type: shapeOf([value]).type, required, description: `The ${name} of ${skill}` };
    const declared = this.#forSlot.get(id) ?? this.declare(name, input);
    this.#forSlot.set(id, declared);
    return `$${declared}`;
  }

  forSlot(slot: Slot, value: unknown, skill: string): string {
    return expression(this.variableFor(slot, value, skill));
  }
}
