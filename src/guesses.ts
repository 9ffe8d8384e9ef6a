import { createHash, timingSafeEqual } from "node:crypto";
import { type Clock, MINUTE } from "./clock.ts";

const MOST_A_MINUTE = 10;

export type Refusal = "wrong" | "throttled";

/** The wrong guesses at one secret in the last minute. */
export class Guesses {
  #times: number[] = [];

  constructor(private readonly clock: Clock) {}

  /** While this holds, no guess may be looked at, not even a right one. */
  get throttled(): boolean {
    this.#times = this.#times.filter((at) => at > this.clock.now() - MINUTE);
    return this.#times.length >= MOST_A_MINUTE;
  }

  refuse(): Refusal {
    if (this.throttled) return "throttled";
    this.#times.push(this.clock.now());
    return "wrong";
  }
}

/** In constant time. Digests have one length, so the secret's own is not given away either. */
export function sameSecret(given: string | null | undefined, expected: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given ?? ""), digest(expected));
}
