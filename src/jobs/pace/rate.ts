import { SECOND } from "../../clock.ts";

/** The pace starts this far below the learned limit, and takes `patience` to creep up to it. */
const MARGIN = 0.03;
/** For each accepted request the pace rises by a tenth at most or, while that is less, by three requests a window. */
const STEEPEST = { factor: 1.1, step: 3 };
/** In windows. A limit that is found again is tried less and less often, since each try costs a wait. */
const PATIENCE = { searching: 3.5, found: 25, longest: 50, growth: 1.3 };
/** Fewer than the 429s after which a request gives up. */
const LONGEST_REST = 32;
const MOST_REMEMBERED = 5000;

interface Pace {
  /** `lowered`: the limit that was found did not hold for long. */
  stage: "searching" | "found" | "lowered";
  /** Requests a millisecond. */
  limit: number;
  patience: number;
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
  #ceiling = 0;
  /** What bursts between the 429s achieved, which pacing has to beat. */
  #toBeat = 0;
  #misses = 0;
  #resting = 0;
  #nextRest = 8;

  /** Milliseconds between the starts of two requests. */
  interval(now: number): number {
    if (!this.#pace) return 0;
    const { limit, patience, window } = this.#pace;
    const lasted = Math.max(0, now - this.#pacedFrom);
    // Well past the old limit with no 429, that limit is gone.
    const overdue = Math.max(0, lasted - 1.5 * patience);
    const byTime = (1 - MARGIN + MARGIN * (lasted / patience) ** 3) * 2 ** (overdue / (4 * window));
    return 1 / Math.min(limit * byTime, this.#ceiling);
  }

  accepted(sentAt: number): void {
    const { factor, step } = STEEPEST;
    if (this.#pace) this.#ceiling = Math.max(this.#ceiling * factor, this.#ceiling + step / this.#pace.window);
    this.#accepted++;
    if (this.#starts.push(sentAt) > 2 * MOST_REMEMBERED) this.#starts.splice(0, MOST_REMEMBERED);
  }

  stalled(now: number, wait: number): void {
    if (this.#accepted === 0) return;
    const window = Math.max(wait, SECOND);
    const lasted = now - this.#stalledAt;
    const byChance = wait < SECOND / 4 || lasted > window * (this.#pace ? 300 : 10);
    const paces = !byChance && this.#resting-- <= 0 && this.#paysOff(this.#accepted / lasted);
    this.#pace = paces ? this.#nextPace(now, window) : undefined;
    this.#ceiling = this.#pace?.limit ?? 0;
    this.#pacedFrom = now + wait;
    this.#stalledAt = now;
    this.#starts = [];
    this.#accepted = 0;
  }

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
    const soon = now - this.#pacedFrom < 2 * window;
    if (soon && last?.stage === "found") return { ...last, stage: "lowered", limit: 0.95 * last.limit };
    if (!last || (soon && last.stage === "lowered") || starts.length < last.burst) {
      const burst = Math.max(1, starts.filter((at) => at > now - window).length);
      // A burst shows only how large a burst may be. The smaller it was, the sooner a higher rate is tried.
      const patience = window * Math.min(PATIENCE.searching, burst ** 2 / 80);
      return { stage: "searching", limit: burst / window, patience, window, burst };
    }
    const limit = Math.min(Math.max(refillRate(starts, last.burst), last.burst / window), 1 / this.interval(now));
    const grown = Math.min(PATIENCE.longest * window, PATIENCE.growth * last.patience);
    return { ...last, stage: "found", limit, patience: last.stage === "searching" ? PATIENCE.found * window : grown };
  }
}

/** The rate at which a bucket of `burst` requests must have filled, to let all these through and then run dry. */
function refillRate(starts: readonly number[], burst: number): number {
  const end = starts.at(-1) ?? 0;
  // Part of a request is left in a larger bucket.
  const spent = burst > 1 ? burst - 0.5 : burst;
  return Math.max(...starts.slice(0, -burst).map((at, index) => (starts.length - index - spent) / (end - at)));
}
