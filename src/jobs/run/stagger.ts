import type { Clock } from "../../clock.ts";

/** About what Chrome takes over one request. */
const LONGEST_GAP = 5;
const SHORTEST_WAIT = 2;

/**
 * Keeps the starts of rows a little apart. Rows that start together stay together, and then each of their requests
 * waits for the others in Chrome. The gap is under half of what the quickest row allows, so it never sets the pace.
 */
export class Stagger {
  #gap: number | undefined;
  #lastStart = -Infinity;

  constructor(
    private readonly clock: Clock,
    private readonly concurrency: number,
  ) {}

  took(ms: number): void {
    this.#gap = Math.min(this.#gap ?? LONGEST_GAP, ms / (2 * this.concurrency));
  }

  async next(): Promise<void> {
    const wait = Math.min(LONGEST_GAP, this.#lastStart + (this.#gap ?? 0) - this.clock.now());
    if (wait >= SHORTEST_WAIT) await this.clock.sleep(wait);
    this.#lastStart = this.clock.now();
  }
}
