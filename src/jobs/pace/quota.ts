import type { Clock } from "../../clock.ts";
import { type RateLimit, SlidingWindow } from "../../sliding-window.ts";

/** Waits out a skill's own `rateLimit` before a row is read, so that the wait does not lie between read and write. */
export class Quota {
  readonly #starts = new SlidingWindow();

  constructor(
    private readonly limit: RateLimit | undefined,
    private readonly clock: Clock,
  ) {}

  async take(signal: AbortSignal): Promise<void> {
    while (this.limit) {
      const wait = this.#starts.take(this.limit, this.clock.now());
      if (wait === 0) return;
      await this.clock.sleep(wait, signal);
    }
  }
}
