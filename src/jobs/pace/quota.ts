import type { Clock } from "../../clock.ts";
import type { Skill } from "../../skills/index.ts";

/** Waits out a skill's own `rateLimit` before a row is read, so that the wait does not lie between read and write. */
export class Quota {
  readonly #starts: number[] = [];

  constructor(
    private readonly limit: Skill["meta"]["rateLimit"],
    private readonly clock: Clock,
  ) {}

  async take(signal: AbortSignal): Promise<void> {
    if (!this.limit) return;
    const now = this.clock.now();
    const oldest = this.#starts.length >= this.limit.maxCalls ? this.#starts.shift() : undefined;
    const start = Math.max(now, (oldest ?? -Infinity) + this.limit.windowMs);
    this.#starts.push(start);
    if (start > now) await this.clock.sleep(start - now, signal);
  }
}
