import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { MOST_FRAMES, Reel } from "../../../src/browser/recording/reel.ts";

test("a picture that has not changed adds no frame, and a long wait is cut short", () => {
  const reel = new Reel();
  reel.add("a", 0);
  reel.add("a", 500);
  reel.add("b", 60_000);
  expect(reel.frames.map(({ png }) => png)).toEqual(["a", "b"]);
  expect(reel.delays()).toEqual([1500, 2000]);
});

test("a long recording is thinned evenly", () => {
  const reel = new Reel();
  for (let i = 0; i < 1000; i++) reel.add(`${i}`, i * 200);
  const gaps = reel.frames.slice(1).map(({ at }, i) => at - reel.frames[i]!.at);
  expect(reel.frames).toHaveLength(MOST_FRAMES);
  expect(Math.max(...gaps)).toBeLessThanOrEqual(2000);
});

test("however frames come, the first, the last and every click are kept", () => {
  const gaps = fc.array(fc.nat(400), { minLength: 2, maxLength: 700, size: "max" });
  fc.assert(
    fc.property(gaps, (gaps) => {
      const reel = new Reel();
      let at = 0;
      for (const [i, gap] of gaps.entries()) {
        at += gap;
        reel.add(`${i}`, at);
        if (i % 50 === 0) reel.mark({ x: 0.5, y: 0.5 }, at);
      }
      expect(reel.frames.length).toBeLessThanOrEqual(MOST_FRAMES);
      expect([reel.frames[0]!.png, reel.frames.at(-1)!.png]).toEqual(["0", `${gaps.length - 1}`]);
      expect(reel.frames.filter(({ mark }) => mark)).toHaveLength(Math.ceil(gaps.length / 50));
    }),
    { seed: 1, numRuns: 25 },
  );
});
