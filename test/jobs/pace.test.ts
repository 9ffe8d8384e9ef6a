// Slow: it runs whole jobs of 600 rows.
import { expect, test } from "bun:test";
import { bucket, fixedWindow, type Limiter, slidingWindow } from "../support/limiters.ts";
import { desk, put, stocked } from "./desk.ts";
import { Dice } from "./simulation/time.ts";

const ROWS = 600;

/** Requests a second that a whole job achieves, on virtual time. A request is delayed by up to `jitter` on its way. */
async function rateOn(allows: Limiter, jitter = 0) {
  const shop = desk(stocked(ROWS));
  const dice = new Dice(jitter);
  const start = shop.time.now;
  let arrival = 0;
  shop.hook = ({ at }) => {
    arrival = Math.max(arrival, at - start + jitter * dice.next() ** 3);
    return allows(arrival) ? undefined : { kind: "throttled", message: "Slow down", retryAfterMs: 1000 };
  };
  expect((await shop.run({ concurrency: 5, action: { ...put("stock"), skill: "stored_put" } })).counts.done).toBe(ROWS);
  return (2000 * ROWS) / arrival;
}

const SITES: [string, (rate: number) => Limiter][] = [
  ["a fixed window", fixedWindow],
  ["a sliding window", slidingWindow],
  ["a bucket of 20", (rate) => bucket(20, rate)],
  ["a bucket of 5", (rate) => bucket(5, rate)],
];

test.each(SITES)("a job uses 85 in 100 of the requests that a site with %s allows", async (_, limiter) => {
  expect((await rateOn(limiter(20))) / 20).toBeGreaterThan(0.85);
});

test.each(SITES)("with %s, neither a low rate nor requests that arrive unevenly stop a job", async (_, limiter) => {
  for (const rate of [2, 7, 20]) expect((await rateOn(limiter(rate), 8)) / rate).toBeGreaterThan(0.65);
});

test("429s that come by chance do not drive the pace down", async () => {
  const dice = new Dice(1);
  // Each tenth request costs a second's wait.
  expect(await rateOn(() => !dice.chance(0.1))).toBeGreaterThan(6);
});
