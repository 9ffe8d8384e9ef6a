import { isReservedName } from "../../../expressions/index.ts";
import { shapeOf } from "../endpoints/shapes.ts";
import type { Slot } from "../endpoints/slots.ts";
import { claim } from "../names.ts";

export interface Input {
  name: string;
  type?: string;
  required: boolean;
  description: string;
}

export const expression = (source: string): string => `{% ${source} %}`;

/** Hands out the recipe's inputs: one for each value that no row holds. */
export class Inputs {
  readonly list: Input[] = [];
  readonly #taken = new Set(["old", "line"]);
  readonly #forSlot = new Map<string, string>();

  add(wanted: string, input: Omit<Input, "name">): string {
    const name = claim(this.#taken, isReservedName(wanted) ? `${wanted}By` : wanted);
    this.list.push({ name, ...input });
    return expression(`$${name}`);
  }

  /** An account's id, say, is asked for once and goes to every step. */
  forSlot({ name, required }: Slot, value: unknown, skill: string): string {
    const id = JSON.stringify([name, value]);
    const input = { type: shapeOf([value]).type, required, description: `The ${name} of ${skill}` };
    const source = this.#forSlot.get(id) ?? this.add(name, input);
    this.#forSlot.set(id, source);
    return source;
  }
}
