import type { Clock } from "../clock.ts";

/** Whether the gateway is in use, and whether it has been told to stop. */
export class Lifetime {
  readonly #stop = new AbortController();
  #requests = 0;
  #usedUntil: number;

  constructor(
    readonly passive: boolean,
    private readonly clock: Clock,
  ) {
    this.#usedUntil = clock.now();
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get stopping(): boolean {
    return this.#stop.signal.aborted;
  }

  get openRequests(): number {
    return this.#requests;
  }

  get unusedMs(): number {
    return this.#requests > 0 ? 0 : this.clock.now() - this.#usedUntil;
  }

  stop(): void {
    this.#stop.abort();
  }

  /** Counts the gateway as used now, and for `ms` more. */
  touch(ms = 0): void {
    this.#usedUntil = Math.max(this.#usedUntil, this.clock.now() + ms);
  }

  /** Counts the gateway as used until the request is disposed. */
  trackRequest(): Disposable {
    this.#requests++;
    return {
      [Symbol.dispose]: () => {
        this.#requests--;
        this.touch();
      },
    };
  }
}
