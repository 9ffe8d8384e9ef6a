import { SECOND } from "../../clock.ts";

/** The pace starts this far below the learned limit, and takes `rampMs` to creep up to it. */
const MARGIN = 0.03;
/** `rampMs`, in windows: short while the limit is sought, and long once it is found, as each try costs a wait. */
const RAMP_WINDOWS = { searching: 3.5, found: 25 };
/** The most stalls for which pacing rests. It is fewer than the 429s after which a request gives up. */
const LONGEST_REST = 32;
const MOST_REMEMBERED = 5000;

interface Pace {
  stage: "searching" | "found";
  /** Requests a millisecond. */
  limit: number;
  rampMs: number;
  /** How long the site made Pincer wait, and how many requests it took at once after that. */
  window: number;
  burst: number;
}

/**
 * Learns the rate that a site allows from its 429s alone. One 429 may be chance. After a second, requests are spaced
 * just below the rate last accepted, then ever faster until the site objects again. Where that does no better than
 * bursts, the 429s are not about rate, and pacing rests.
 */
export class Rate {
  /** When the requests that were accepted since the last stall left. */
  #starts: number[] = [];
  #accepted = 0;
  #stalledAt = -Infinity;
  #pace: Pace | undefined;
  #pacedFrom = 0;
  /** What bursts between the 429s achieved, which pacing has to beat. */
  #toBeat = 0;
  /** How many stalls in a row pacing has done worse than bursts. */
  #misses = 0;
  /** For how many more stalls pacing rests. */
  #resting = 0;
  #nextRest = 8;

  /** Milliseconds between the starts of two requests. */
  interval(now: number): number {
    if (!this.#pace) return 0;
    const { limit, rampMs, window } = this.#pace;
    const lasted = Math.max(0, now - this.#pacedFrom);
    // Well past the old limit with no 429, that limit is gone.
    const overdue = Math.max(0, lasted - 1.5 * rampMs);
    const share = (1 - MARGIN + MARGIN * (lasted / rampMs) ** 3) * 2 ** (overdue / (4 * window));
    return 1 / (limit * share);
  }

  accepted(sentAt: number): void {
    this.#accepted++;
    if (this.#starts.push(sentAt) > 2 * MOST_REMEMBERED) this.#starts.splice(0, MOST_REMEMBERED);
  }

  /** Notes a 429 that makes every request wait for `wait` milliseconds. */
  stalled(now: number, wait: number): void {
    if (this.#accepted === 0) return;
    const window = Math.max(wait, SECOND);
    const lasted = now - this.#stalledAt;
    const byChance = wait < SECOND / 4 || lasted > window * (this.#pace ? 300 : 10);
    const paces = !byChance && this.#resting-- <= 0 && this.#paysOff(this.#accepted / lasted);
    this.#pace = paces ? this.#nextPace(now, window) : undefined;
    this.#pacedFrom = now + wait;
    this.#stalledAt = now;
    this.#starts = [];
    this.#accepted = 0;
  }

  /** Whether pacing is worth going on with. It rests once it has twice in a row done clearly worse than bursts. */
  #paysOff(achieved: number): boolean {
    if (!this.#pace) this.#toBeat = achieved;
    this.#misses = achieved < 0.75 * this.#toBeat ? this.#misses + 1 : 0;
    if (this.#misses < 2) return true;
    this.#resting = this.#nextRest;
    this.#nextRest = Math.min(2 * this.#nextRest, LONGEST_REST);
    return false;
  }

  #nextPace(now: number, window: number): Pace {
    const last = this.#pace;
    const starts = this.#starts.sort((a, b) => a - b);
    const didNotHold = last?.stage === "found" && now - this.#pacedFrom < 2 * window;
    if (!last || didNotHold || starts.length < last.burst) {
      const burst = Math.max(1, starts.filter((at) => at > now - window).length);
      // A burst shows only how large a burst may be. The smaller it was, the sooner a higher rate is tried.
      const rampMs = window * Math.min(RAMP_WINDOWS.searching, burst ** 2 / 80);
      return { stage: "searching", limit: burst / window, rampMs, window, burst };
    }
    const limit = Math.min(Math.max(refillRate(starts, last.burst), last.burst / window), 1 / this.interval(now));
    return { ...last, stage: "found", limit, rampMs: RAMP_WINDOWS.found * window };
  }
}

/** The rate at which a bucket of `burst` requests must have filled, to let all these through and then run dry. */
function refillRate(starts: readonly number[], burst: number): number {
  const end = starts.at(-1) ?? 0;
  // Part of a request is left in a larger bucket.
  const spent = burst > 1 ? burst - 0.5 : burst;
  return Math.max(...starts.slice(0, -burst).map((at, index) => (starts.length - index - spent) / (end - at)));
}
