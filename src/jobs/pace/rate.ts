import { SECOND } from "../../clock.ts";

/** The pace starts this far below the learned limit, and takes `patience` to creep up to it. */
const MARGIN = 0.04;
/** The pace rises by no more than this for each accepted request, or it would leap far past a low limit. */
const STEEPEST = 1.1;
const MOST_REMEMBERED = 5000;

interface Pace {
  /** Requests a millisecond. */
  limit: number;
  patience: number;
  from: number;
  /** What bursts between the 429s achieved, which pacing has to beat. */
  toBeat: number;
  misses: number;
}

/**
 * Learns the rate that a site allows from its 429s alone. One 429 may be chance. After a second, requests are spaced
 * just below the rate last accepted, then ever faster until the site objects again. Where that does no better than
 * bursts, the 429s are not about rate, and pacing rests.
 */
export class Rate {
  #accepted: number[] = [];
  #sinceStall = 0;
  #stalledAt = -Infinity;
  #pace: Pace | undefined;
  #resting = 0;
  #nextRest = 8;

  /** Milliseconds between the starts of two requests. */
  interval(now: number): number {
    if (!this.#pace) return 0;
    const { limit, patience, from } = this.#pace;
    const byTime = 1 - MARGIN + MARGIN * (Math.max(0, now - from) / patience) ** 3;
    return 1 / (limit * Math.min(byTime, STEEPEST ** this.#sinceStall));
  }

  accepted(now: number): void {
    this.#sinceStall++;
    if (this.#accepted.push(now) > 2 * MOST_REMEMBERED) this.#accepted.splice(0, MOST_REMEMBERED);
  }

  stalled(now: number, wait: number): void {
    if (this.#sinceStall === 0) return;
    const window = Math.max(wait, SECOND);
    const windows = (now - this.#stalledAt) / window;
    const achieved = this.#sinceStall / (now - this.#stalledAt);
    const recent = Math.max(1, this.#accepted.filter((at) => at > now - window).length);
    const last = this.#pace;
    const limit = Math.min(recent / window, 1 / this.interval(now));
    this.#stalledAt = now;
    this.#sinceStall = 0;
    this.#pace = undefined;
    if (wait < SECOND / 4 || windows > (last ? 100 : 10) || this.#resting-- > 0) return;

    const misses = last && achieved < 0.9 * last.toBeat ? last.misses + 1 : 0;
    if (misses > 1) {
      this.#resting = this.#nextRest;
      this.#nextRest *= 2;
      return;
    }
    // A short burst shows only how large a burst may be. The smaller it was, the sooner a higher rate is tried.
    const patience = window * (last ? 20 : Math.min(20, recent ** 2 / 40));
    this.#pace = { limit, patience, from: now + wait, toBeat: last?.toBeat ?? achieved, misses };
  }
}
