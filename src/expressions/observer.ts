import type { Mismatch } from "./comparisons.ts";

/** Is told of every expression that runs with the variables from `observedBy`. Planning checks a recipe this way. */
export interface Observer {
  running(source: string, context: unknown, variables: Record<string, unknown>): void;
  mismatch(source: string, mismatch: Mismatch): void;
}

/** The variable that carries the observer. No expression can spell its name. */
const VARIABLE = "the observer";

export function observedBy(observer: Observer): Record<string, unknown> {
  return { [VARIABLE]: observer };
}

/** Finds the observer among an expression's variables, whose values `lookUp` gives. */
export function observerIn(lookUp: (name: string) => unknown): Observer | undefined {
  return lookUp(VARIABLE) as Observer | undefined;
}
