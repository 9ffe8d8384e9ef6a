export const RATE = 20;

/** Whether a site lets a request through at this time. */
export type Limiter = (now: number) => boolean;

export function fixedWindow(rate = RATE): Limiter {
  const counts = new Map<number, number>();
  return (now) => {
    const second = Math.floor(now / 1000);
    counts.set(second, (counts.get(second) ?? 0) + 1);
    return (counts.get(second) ?? 0) <= rate;
  };
}

export function slidingWindow(rate = RATE): Limiter {
  const allowed: number[] = [];
  return (now) => now - (allowed.at(-rate) ?? -Infinity) >= 1000 && allowed.push(now) > 0;
}

export function bucket(size: number, rate = RATE): Limiter {
  let fullAt = 0;
  return (now) => {
    if (fullAt - now > ((size - 1) * 1000) / rate) return false;
    fullAt = Math.max(fullAt, now) + 1000 / rate;
    return true;
  };
}
