import { type Clock, SECOND } from "../../clock.ts";
import type { Outcome } from "../../skills/index.ts";
import { Rate } from "./rate.ts";

const SHORTEST_WAIT = 50;
const LONGEST_BACKOFF = 30 * SECOND;

/** When a request to one site may start: not before `Retry-After` has passed, and at the pace that it allows. */
export class Gate {
  readonly #rate = new Rate();
  readonly #watchers = new Set<(opensAt: number) => void>();
  #opensAt = 0;
  #nextSlot = 0;
  /** A stall is one closing of the gate, however many requests were throttled in it. */
  #stallsInARow = 0;

  constructor(private readonly clock: Clock) {}

  get closed(): boolean {
    return this.clock.now() < this.#opensAt;
  }

  /** When the site's latest `Retry-After` ends. */
  get opensAt(): number {
    return this.#opensAt;
  }

  closeUntil(time: number): void {
    if (time <= this.#opensAt) return;
    this.#opensAt = time;
    this.#nextSlot = time;
    for (const watcher of this.#watchers) watcher(time);
  }

  watch(onClose: (opensAt: number) => void): Disposable {
    this.#watchers.add(onClose);
    return { [Symbol.dispose]: () => void this.#watchers.delete(onClose) };
  }

  async opened(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    while (this.closed) await this.clock.sleep(this.#opensAt - this.clock.now(), signal);
  }

  /** Waits for the next free moment. False if the gate is closed, or closes meanwhile. */
  async slot(signal: AbortSignal): Promise<boolean> {
    signal.throwIfAborted();
    const now = this.clock.now();
    const opensAt = this.#opensAt;
    if (now < opensAt) return false;
    const at = Math.max(now, this.#nextSlot);
    this.#nextSlot = at + this.#rate.interval(at);
    if (at - now >= 1) await this.clock.sleep(at - now, signal);
    return opensAt === this.#opensAt;
  }

  /**
   * Learns from a request's outcome. Throttling closes the gate for its `Retry-After`, or else for a growing back-off.
   */
  note(outcome: Outcome, sentAt: number): void {
    const now = this.clock.now();
    if (outcome.kind !== "throttled") {
      if (!this.closed) this.#stallsInARow = 0;
      this.#rate.accepted(sentAt);
      return;
    }
    // Requests that were already in flight belong to the same stall.
    if (!this.closed) this.#stallsInARow++;
    const backoff = Math.min(SECOND * 2 ** Math.max(0, this.#stallsInARow - 1), LONGEST_BACKOFF);
    const wait = Math.max(outcome.retryAfterMs ?? backoff, SHORTEST_WAIT * this.#stallsInARow);
    if (!this.closed) this.#rate.stalled(now, wait);
    this.closeUntil(now + wait);
  }
}
