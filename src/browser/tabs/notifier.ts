import type { Clock } from "../../clock.ts";

/** Lets code wait for a condition that events bring about. */
export class Notifier {
  readonly #waiters = new Set<() => void>();

  constructor(private readonly clock: Clock) {}

  /** Has every waiter check its condition again. */
  notify(): void {
    for (const check of this.#waiters) check();
  }

  /** Waits for a condition, and returns whether it came true in time. */
  async until(condition: () => boolean, ms: number, signal: AbortSignal): Promise<boolean> {
    if (condition()) return true;
    const met = new AbortController();
    const check = (): void => {
      if (condition()) met.abort();
    };
    this.#waiters.add(check);
    await this.clock.sleep(ms, AbortSignal.any([signal, met.signal])).catch(() => undefined);
    this.#waiters.delete(check);
    signal.throwIfAborted();
    return condition();
  }
}
