import { createHash, timingSafeEqual } from "node:crypto";
import { type Clock, MINUTE } from "./clock.ts";
import { SlidingWindow } from "./sliding-window.ts";

const WRONG_GUESSES = { maxCalls: 10, windowMs: MINUTE };

export type Refusal = "wrong" | "throttled";

/** Limits the wrong guesses at one secret, such as a sign-in link or a pairing code. */
export class AttemptLimit {
  readonly #wrong = new SlidingWindow();

  constructor(private readonly clock: Clock) {}

  /** True after too many wrong guesses. Callers then refuse every guess unseen, even a right one. */
  get throttled(): boolean {
    return this.#wrong.wait(WRONG_GUESSES, this.clock.now()) > 0;
  }

  /** Counts a wrong guess, and says how to refuse it. */
  refuse(): Refusal {
    return this.#wrong.take(WRONG_GUESSES, this.clock.now()) > 0 ? "throttled" : "wrong";
  }
}

/** Compares two secrets in constant time. Comparing their digests hides the secret's length too. */
export function sameSecret(given: string | null | undefined, expected: string): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digest(given ?? ""), digest(expected));
}
