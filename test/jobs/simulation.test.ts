// Slow: it runs many seeded schedules of faults.
import { expect, test } from "bun:test";
import * as product from "../../src/jobs/index.ts";
import { BUGS } from "./simulation/bugs.ts";
import { FAULTS } from "./simulation/faults.ts";
import { withBug } from "./simulation/planted.ts";
import { Schedule } from "./simulation/schedule.ts";

// `PINCER_TEST_SEEDS=5000-90000` runs others, and `=17-17` one that failed.
const [FIRST = 1, LAST = 1500] = process.env.PINCER_TEST_SEEDS?.split("-").map(Number) ?? [];
const TIME_LIMIT = 600_000 + 200 * (LAST - FIRST);

async function violationsOf(schedule: Schedule) {
  await schedule.run().catch((error) => schedule.oracle.violations.push(String(error?.stack)));
  return schedule.oracle.violations;
}

test(
  "through many schedules of faults, every row is right or unknown",
  async () => {
    const failures: string[] = [];
    const seen = new Set<string>();
    for (let seed = FIRST; seed <= LAST && failures.length < 8; seed++) {
      const schedule = new Schedule(seed, product);
      const [violation] = await violationsOf(schedule);
      const { shape, faults, oracle } = schedule;
      if (violation) failures.push(`seed ${seed}: ${violation} ${JSON.stringify([shape, ...faults.struck])}`);
      for (const what of [...faults.struck, ...oracle.seen]) seen.add(what);
    }
    expect(failures).toEqual([]);
    if (LAST - FIRST < 1000) return;
    const states = ["done", "failed", "skipped", "unknown", "pending"];
    const kinds = ["recipe", "retry", "undo", "update", "create", "delete"];
    const endings = kinds.flatMap((kind) => states.map((state) => `${kind} ${state}`));
    const turns = [
      "doubled by Chrome",
      "created twice by Chrome",
      "half done",
      "half created",
      "paused for an emptied field",
      "settled as done",
      "settled as failed",
    ];
    expect([...FAULTS, ...endings, ...turns].filter((what) => !seen.has(what))).toEqual([]);
  },
  TIME_LIMIT,
);

test("a seed gives the same story every time", async () => {
  const story = async (seed: number) => {
    const { time, site, oracle } = await new Schedule(seed, product).run();
    return [time.now, site.own.items, oracle.seen];
  };
  for (let seed = 1; seed <= 10; seed++) expect(await story(seed)).toEqual(await story(seed));
});

test.each(BUGS)(
  "the simulation catches a planted bug: $name",
  async ({ symptom, edit, focus }) => {
    const faulty = await withBug(...edit);
    const showsIt = async (seed: number) =>
      (await violationsOf(new Schedule(seed, faulty, focus))).some((violation) => symptom.test(violation));
    let seed = 1;
    while (seed < 300 && !(await showsIt(seed))) seed++;
    expect(seed).toBeLessThan(300);
    // The same story is the guard's own test.
    expect(await violationsOf(new Schedule(seed, product, focus))).toEqual([]);
  },
  TIME_LIMIT,
);
