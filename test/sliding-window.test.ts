import { expect, test } from "bun:test";
import { SlidingWindow } from "../src/sliding-window.ts";

const LIMIT = { maxCalls: 2, windowMs: 100 };

test("a call past the limit waits until the oldest leaves the window, and does not count", () => {
  const calls = new SlidingWindow();
  expect([0, 30, 40, 99, 100, 101, 130].map((now) => calls.take(LIMIT, now))).toEqual([0, 0, 60, 1, 0, 29, 0]);
});

test("a clock that is set back locks nobody out", () => {
  const calls = new SlidingWindow();
  expect([5000, 5001, 10].map((now) => calls.take(LIMIT, now))).toEqual([0, 0, 0]);
});

test("a limit with no places left waits a whole window", () => {
  expect(new SlidingWindow().wait({ ...LIMIT, maxCalls: 0 }, 7)).toBe(100);
});
