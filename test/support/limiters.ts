export const RATE = 20;

/** Whether a site lets a request through at this time. */
export type Limiter = (now: number) => boolean;

export function fixedWindow(): Limiter {
  const counts = new Map<number, number>();
  return (now) => {
    const second = Math.floor(now / 1000);
    counts.set(second, (counts.get(second) ?? 0) + 1);
    return (counts.get(second) ?? 0) <= RATE;
  };
}

export function slidingWindow(): Limiter {
  const allowed: number[] = [];
  return (now) => now - (allowed.at(-RATE) ?? -Infinity) >= 1000 && allowed.push(now) > 0;
}

export function bucket(size: number): Limiter {
  let fullAt = 0;
  return (now) => {
    const next = Math.max(fullAt, now) + 1000 / RATE;
    if (next - now > (size * 1000) / RATE) return false;
    fullAt = next;
    return true;
  };
}
