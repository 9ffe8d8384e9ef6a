import { expect, test } from "bun:test";
import { bucket, fixedWindow, RATE, slidingWindow } from "../support/limiters.ts";
import { desk, stocked } from "./desk.ts";

const ROWS = 600;

test.each([
  ["a fixed window", 0.85, fixedWindow()],
  ["a sliding window", 0.85, slidingWindow()],
  ["a bucket of 20", 0.85, bucket(20)],
  ["a bucket of 5", 0.85, bucket(5)],
  ["no burst at all", 0.5, bucket(1)],
])("on virtual time, a job learns the rate of a site with %s, and uses %p of it", async (_, share, allows) => {
  const shop = desk(stocked(ROWS));
  shop.hook = ({ at }) => (allows(at) ? undefined : { kind: "throttled", message: "Slow down", retryAfterMs: 1000 });
  expect((await shop.run({ concurrency: 5 })).counts.done).toBe(ROWS);
  const seconds = (shop.calls.at(-1)!.at - shop.calls[0].at) / 1000;
  expect((2 * ROWS) / seconds / RATE).toBeGreaterThan(share);
});
