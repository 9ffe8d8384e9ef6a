import { MINUTE } from "../../clock.ts";

export const MOST_A_MINUTE = 60;

/** The deliveries that each hook accepted in the last minute. */
export class Rates {
  readonly #accepted = new Map<number, number[]>();

  /** Counts one more and gives 0, or gives the milliseconds until there is room for it. */
  take(hook: number, now: number): number {
    const recent = (this.#accepted.get(hook) ?? []).filter((at) => at > now - MINUTE && at <= now);
    if (recent.length >= MOST_A_MINUTE) return Math.min(...recent) + MINUTE - now;
    this.#accepted.set(hook, [...recent, now]);
    return 0;
  }
}
