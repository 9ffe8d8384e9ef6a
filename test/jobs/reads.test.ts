import { expect, test } from "bun:test";
import { HOUR, MINUTE } from "../../src/clock.ts";
import { siteOf } from "../../src/skills/index.ts";
import { never } from "../support/basics.ts";
import { bundle, desk } from "./desk.ts";

const get = bundle().skills.find(({ id }) => id === "get")!;

/** A shop whose job has just been told, at its first write, to wait. */
async function throttledFor(retryAfterMs: number) {
  const shop = desk();
  const plan = await shop.plan();
  let throttledAt = 0;
  shop.hook = ({ isWrite, at }) => {
    if (!isWrite || throttledAt) return undefined;
    throttledAt = at;
    return { kind: "throttled", message: "Slow down", retryAfterMs };
  };
  const { profile } = shop.jobs.approve(plan.id, "bob");
  await shop.time.pass(5000);
  const read = () => shop.time.wait(shop.jobs.read(get, { id: 3 }, { profile, site: siteOf(get), signal: never }));
  return { read, opensAt: throttledAt + retryAfterMs, shop, callsBefore: shop.calls.length };
}

test("a tool's read waits out the Retry-After that a job was given", async () => {
  const { read, opensAt, shop, callsBefore } = await throttledFor(MINUTE);
  expect((await read()).data).toMatchObject({ id: 3 });
  expect(shop.calls[callsBefore]!.at).toBeGreaterThanOrEqual(opensAt);
});

test("a tool's read gives up at once, unsent, where that wait is too long for a person", async () => {
  const { read, shop, callsBefore } = await throttledFor(HOUR);
  const askedAt = shop.time.now;
  expect(await read().catch((error) => error.message)).toContain("asked to slow down");
  expect([shop.calls.length, shop.time.now]).toEqual([callsBefore, askedAt]);
});
