export interface RateLimit {
  maxCalls: number;
  windowMs: number;
}

/** The recent calls that count against a rate limit. */
export class SlidingWindow {
  #times: number[] = [];

  /** Milliseconds until the limit has room for one more call: 0 if it has room now. */
  wait({ maxCalls, windowMs }: RateLimit, now: number): number {
    // A time in the future means that the clock was set back, which must not lock anybody out.
    this.#times = this.#times.filter((time) => time + windowMs > now && time <= now);
    if (this.#times.length < maxCalls) return 0;
    return (this.#times[this.#times.length - maxCalls] ?? now) + windowMs - now;
  }

  count(now: number): void {
    this.#times.push(now);
  }

  /** Counts a call and gives 0 if the limit has room for it. Otherwise gives the wait, and counts nothing. */
  take(limit: RateLimit, now: number): number {
    const wait = this.wait(limit, now);
    if (wait === 0) this.count(now);
    return wait;
  }
}
