import type { Clock } from "../../../src/clock.ts";

/** Seeded chance (mulberry32): a seed gives the same schedule every time. */
export class Dice {
  constructor(private state: number) {}

  next() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), 1 | this.state);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  chance(probability: number) {
    return this.next() < probability;
  }

  between(least: number, most: number) {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  pick<T>(choices: readonly T[]) {
    return choices[this.between(0, choices.length - 1)]!;
  }
}

/** Time that jumps from one event to the next. */
export class Time {
  now = Date.parse("2027-02-10T09:00:00Z");
  readonly #events: { at: number; run: () => void }[] = [];

  /** Gives a function that calls the event off. */
  after(ms: number, run: () => void) {
    const event = { at: this.now + Math.max(0, ms), run };
    this.#events.splice(this.#events.findLastIndex(({ at }) => at <= event.at) + 1, 0, event);
    return () => {
      const index = this.#events.indexOf(event);
      if (index >= 0) this.#events.splice(index, 1);
    };
  }

  /** The clock of one process: once that is dead, nothing in it wakes. */
  clock(isAlive = () => true): Clock {
    return {
      now: () => this.now,
      sleep: (ms, signal) =>
        new Promise((resolve, reject) => {
          signal?.throwIfAborted();
          const abort = () => {
            callOff();
            reject(signal?.reason);
          };
          const callOff = this.after(ms, () => {
            signal?.removeEventListener("abort", abort);
            if (isAlive()) resolve();
          });
          signal?.addEventListener("abort", abort, { once: true });
        }),
    };
  }

  /** Runs events until `isOver`, and lets the code react to each. */
  async runUntil(isOver: () => boolean) {
    for (let events = 0, idle = 0; ; ) {
      await new Promise(setImmediate);
      await new Promise(setImmediate);
      if (isOver()) return;
      const event = this.#events.shift();
      idle = event ? 0 : idle + 1;
      if (idle > 1000) throw new Error("It waits for something that will never happen");
      if (event && ++events > 100_000) throw new Error("It never ends");
      this.now = event?.at ?? this.now;
      event?.run();
    }
  }

  async wait<T>(promise: Promise<T>) {
    let over = false;
    const end = () => {
      over = true;
    };
    promise.then(end, end);
    await this.runUntil(() => over);
    return promise;
  }

  pass(ms: number) {
    return this.wait(this.clock().sleep(ms));
  }
}
