import type { Point } from "./inside/pointer.ts";
import type { Handle, World } from "./world.ts";

/** `e12`, `@e12`, a mark's `12`, and what a model copies from a snapshot line. */
const REF = /^\[?(?:ref=)?@?e?(\d+)\]?$/;

const POINT = /^(?:(.+?)\s*@\s*)?(\d+(?:\.\d+)?)\s*,\s*(\d+(?:\.\d+)?)$/s;

/** `120,340` is a point of the viewport, and `e12@20,30` one of an element. */
export function pointIn(target: string): { element?: string; point: Point } | undefined {
  const [, element, x, y] = POINT.exec(target.trim()) ?? [];
  return x === undefined ? undefined : { element, point: { x: Number(x), y: Number(y) } };
}

export function refNumber(target: string): number | undefined {
  const digits = REF.exec(target.trim())?.[1];
  return digits === undefined ? undefined : Number(digits);
}

/** The refs of one tab. Only elements that are shown get one, which keeps the numbers short. */
export class Refs {
  readonly #numbers = new Map<World, Map<number, number>>();
  readonly #handles = new Map<number, Handle>();

  /** `next` counts for all the tabs of a conversation. */
  constructor(private readonly next: () => number) {}

  numberOf({ world, id }: Handle): number {
    const numbers = this.#numbers.get(world) ?? this.#begin(world);
    const number = numbers.get(id) ?? this.next();
    numbers.set(id, number);
    this.#handles.set(number, { world, id });
    return number;
  }

  find(number: number): Handle | undefined {
    const handle = this.#handles.get(number);
    return handle?.world.alive ? handle : undefined;
  }

  #begin(world: World): Map<number, number> {
    for (const [old, numbers] of this.#numbers) {
      if (old.alive) continue;
      for (const number of numbers.values()) this.#handles.delete(number);
      this.#numbers.delete(old);
    }
    const numbers = new Map<number, number>();
    this.#numbers.set(world, numbers);
    return numbers;
  }
}
