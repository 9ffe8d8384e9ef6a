import { type Clock, MINUTE, SECOND } from "../clock.ts";

/** A run that starts this long after its time is reported as late. */
export const LATE_AFTER = MINUTE;
/** A timer stands still while the machine sleeps, and does not notice a clock being set. */
export const LONGEST_WAIT = 30 * SECOND;

/** Wakes schedules or timed changes to look for what is due. It may ring early, as it never waits past `LONGEST_WAIT`. */
export class Alarm {
  #wait = new AbortController();

  constructor(
    private readonly clock: Clock,
    private readonly ring: () => void,
  ) {}

  set(ms: number): void {
    this.cancel();
    this.#wait = new AbortController();
    this.clock.sleep(Math.min(ms, LONGEST_WAIT), this.#wait.signal).then(this.ring, () => {});
  }

  cancel(): void {
    this.#wait.abort();
  }
}
