import { type Clock, MINUTE } from "../clock.ts";

/** How many turns each person may start in a minute. */
export class TurnLimit {
  readonly #recent = new Map<string, { times: number[]; told: boolean }>();

  constructor(
    private readonly perMinute: number,
    private readonly clock: Clock,
  ) {}

  /** Someone past the limit is told once, so that a flood in is not a flood out. */
  take(person: string): "allowed" | "tell" | "ignore" {
    const now = this.clock.now();
    const earlier = this.#recent.get(person);
    const times = earlier?.times.filter((time) => now - time < MINUTE) ?? [];
    const allowed = times.length < this.perMinute;
    this.#recent.set(person, { times: allowed ? [...times, now] : times, told: !allowed });
    if (allowed) return "allowed";
    return earlier?.told ? "ignore" : "tell";
  }
}
