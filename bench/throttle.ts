// A site that allows 20 requests a second, and says so only by 429. Sites count in several ways.
import { bucket, fixedWindow, type Limiter, RATE, slidingWindow } from "../test/support/limiters.ts";
import { printTable, target } from "./support/measure.ts";
import { runJob, startRig, totalStock } from "./support/shop.ts";

const ROWS = 600;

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
