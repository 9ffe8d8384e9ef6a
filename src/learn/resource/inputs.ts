import { isReservedName } from "../../expressions/index.ts";
import { claim } from "../../skills/names.ts";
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
  readonly #taken = new Set(["old", "line", "key", "new"]);

  /** Declares an input of the recipe, and gives the name that it got. */
  declare(wanted: string, input: Omit<Input, "name">): string {
    const name = claim(this.#taken, isReservedName(wanted) ? `${wanted}By` : wanted);
    this.list.push({ name, ...input });
    return name;
  }
}
