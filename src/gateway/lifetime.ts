import type { Clock } from "../clock.ts";

/** Whether the gateway is in use, and whether it has been told to stop. */
export class Lifetime {
  readonly #stop = new AbortController();
  #requests = 0;
  #lastUsed: number;

  constructor(
    readonly passive: boolean,
    private readonly clock: Clock,
  ) {
    this.#lastUsed = clock.now();
  }

  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get stopping(): boolean {
    return this.#stop.signal.aborted;
  }

  get requests(): number {
    return this.#requests;
  }

  get unusedMs(): number {
    return this.#requests > 0 ? 0 : this.clock.now() - this.#lastUsed;
  }

  stop(): void {
    this.#stop.abort();
  }

  use(): Disposable {
    this.#requests++;
    return {
      [Symbol.dispose]: () => {
        this.#requests--;
        this.#lastUsed = this.clock.now();
      },
    };
  }
}
