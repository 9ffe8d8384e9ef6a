import type { Clock } from "../../clock.ts";
import type { Skill } from "../format/skill.ts";

type Limit = NonNullable<Skill["meta"]["rateLimit"]>;

/**
 * A call holds its place from its start until a window after its end. The site counts it somewhere in between, so
 * no window of the site's can see too many, however long a request was on its way.
 */
export class RateLimits {
  readonly #places = new Map<string, Set<{ endedAt?: number }>>();

  constructor(private readonly clock: Clock) {}

  async enter(key: string, { maxCalls, windowMs }: Limit, signal: AbortSignal): Promise<Disposable> {
    const places = this.#places.get(key) ?? new Set();
    this.#places.set(key, places);
    for (;;) {
      const now = this.clock.now();
      for (const place of places) if ((place.endedAt ?? now) + windowMs <= now) places.delete(place);
      if (places.size < maxCalls) break;
      const firstEnd = [...places].reduce((first, { endedAt = now }) => Math.min(first, endedAt), now);
      await this.clock.sleep(firstEnd + windowMs - now, signal);
    }
    const place: { endedAt?: number } = {};
    places.add(place);
    return {
      [Symbol.dispose]: () => {
        place.endedAt = this.clock.now();
      },
    };
  }
}
