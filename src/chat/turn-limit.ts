import { type Clock, MINUTE } from "../clock.ts";
import { SlidingWindow } from "../sliding-window.ts";

/** How many turns each person may start in a minute. */
export class TurnLimit {
  readonly #recent = new Map<string, { turns: SlidingWindow; told: boolean }>();

  constructor(
    private readonly perMinute: number,
    private readonly clock: Clock,
  ) {}

  /** Someone past the limit is told once, so that a flood in is not a flood out. */
  take(person: string): "allowed" | "tell" | "ignore" {
    const { turns, told } = this.#recent.get(person) ?? { turns: new SlidingWindow(), told: false };
    const allowed = turns.take({ maxCalls: this.perMinute, windowMs: MINUTE }, this.clock.now()) === 0;
    this.#recent.set(person, { turns, told: !allowed });
    if (allowed) return "allowed";
    return told ? "ignore" : "tell";
  }
}
