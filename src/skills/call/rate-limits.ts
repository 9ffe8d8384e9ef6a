import type { Clock } from "../../clock.ts";
import { type RateLimit, SlidingWindow } from "../../sliding-window.ts";

/**
 * Keeps calls within their skill's `rateLimit`.
 * A call holds its place from its start until a window after its end. The site counts it somewhere in between, so
 * no window of the site's can see too many, however long a request was on its way.
 */
export class RateLimits {
  readonly #calls = new Map<string, { inFlight: number; ended: SlidingWindow }>();

  constructor(private readonly clock: Clock) {}

  /** Waits for a place. Dispose of the result when the call has ended. */
  async enter(key: string, { maxCalls, windowMs }: RateLimit, signal: AbortSignal): Promise<Disposable> {
    const calls = this.#calls.get(key) ?? { inFlight: 0, ended: new SlidingWindow() };
    this.#calls.set(key, calls);
    for (;;) {
      const wait = calls.ended.wait({ maxCalls: maxCalls - calls.inFlight, windowMs }, this.clock.now());
      if (wait === 0) break;
      await this.clock.sleep(wait, signal);
    }
    calls.inFlight++;
    return {
      [Symbol.dispose]: () => {
        calls.inFlight--;
        calls.ended.count(this.clock.now());
      },
    };
  }
}
