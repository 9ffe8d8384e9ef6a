// A site that allows 20 requests a second, and says so only by 429. Sites count in three usual ways.
import { printTable, target } from "./support/measure.ts";
import { runJob, startRig, totalStock } from "./support/shop.ts";

const ROWS = 300;
const RATE = 20;

type Limiter = (now: number) => boolean;

function fixedWindow(): Limiter {
  const counts = new Map<number, number>();
  return (now) => {
    const second = Math.floor(now / 1000);
    counts.set(second, (counts.get(second) ?? 0) + 1);
    return (counts.get(second) ?? 0) <= RATE;
  };
}

function slidingWindow(): Limiter {
  const allowed: number[] = [];
  return (now) => now - (allowed.at(-RATE) ?? -Infinity) >= 1000 && allowed.push(now) > 0;
}

function bucket(size: number): Limiter {
  let fullAt = 0;
  return (now) => {
    const next = Math.max(fullAt, now) + 1000 / RATE;
    if (next - now > (size * 1000) / RATE) return false;
    fullAt = next;
    return true;
  };
}

async function measure(name: string, allows: Limiter, headers: Record<string, string>) {
  await using rig = await startRig(ROWS);
  const allowed: number[] = [];
  let refused = 0;
  rig.shop.hook = ({ isApi }, next) => {
    if (!isApi) return next();
    if (allows(performance.now()) && allowed.push(performance.now())) return next();
    refused++;
    return new Response("Too many requests", { status: 429, headers });
  };
  const before = totalStock(rig.shop);
  await runJob(rig.client);
  if (totalStock(rig.shop) - before !== 10 * ROWS) throw new Error("The job did not change every row once.");
  // Only the requests that an unthrottled job makes count: a read that a 429 caused is waste.
  const needed = 2 * ROWS + ROWS / 100;
  const rate = needed / (((allowed.at(-1) ?? 0) - (allowed[0] ?? 0)) / 1000);
  return { name, share: (100 * rate) / RATE, refused };
}

const told = { "retry-after": "1" };
const results = await Promise.all([
  measure("Fixed window, Retry-After: 1", fixedWindow(), told),
  measure("Sliding window, Retry-After: 1", slidingWindow(), told),
  measure("Bucket of 20, Retry-After: 1", bucket(20), told),
  measure("Bucket of 5, Retry-After: 1", bucket(5), told),
  measure("Sliding window, no header", slidingWindow(), {}),
]);
printTable(`${ROWS} rows at ${RATE} requests a second, with no failed row`, [
  ["", "% of the rate", "429s"],
  ...results.map(({ name, share, refused }) => [name, share, refused]),
]);
target("The lowest share of the rate, %", Math.min(...results.map(({ share }) => share)), { atLeast: 85 });
