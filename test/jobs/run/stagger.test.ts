import { expect, test } from "bun:test";
import { Stagger } from "../../../src/jobs/run/stagger.ts";

async function startsAfter(...durations: number[]) {
  let now = 0;
  const sleep = async (ms: number) => {
    now += ms;
  };
  const stagger = new Stagger({ now: () => now, sleep }, 5);
  for (const ms of durations) stagger.took(ms);
  const starts = [];
  for (let row = 0; row < 3; row++) starts.push(await stagger.next().then(() => now));
  return starts;
}

test("rows start apart by a share of the quickest row, never by much, and not at all on a quick site", async () => {
  expect(await startsAfter()).toEqual([0, 0, 0]);
  expect(await startsAfter(3000, 30, 80)).toEqual([0, 3, 6]);
  expect(await startsAfter(60_000)).toEqual([0, 5, 10]);
  expect(await startsAfter(10)).toEqual([0, 0, 0]);
});
