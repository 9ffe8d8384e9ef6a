import { describe, expect, test } from "bun:test";
import * as product from "../../src/jobs/index.ts";
import { FAULTS } from "./simulation/faults.ts";
import { withBug } from "./simulation/planted.ts";
import { Schedule } from "./simulation/schedule.ts";

// `PINCER_TEST_SEEDS=5000-90000` runs others, and `=17-17` one that failed.
const [FIRST = 1, LAST = 2000] = process.env.PINCER_TEST_SEEDS?.split("-").map(Number) ?? [];
const TIME_LIMIT = 600_000 + 100 * (LAST - FIRST);

async function violationsOf(schedule: Schedule) {
  await schedule.run().catch((error) => schedule.oracle.violations.push(String(error?.stack)));
  return schedule.oracle.violations;
}

test(
  "through thousands of schedules of faults, every row is right or unknown",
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
    const endings = ["recipe", "retry", "undo"].flatMap((kind) => states.map((state) => `${kind} ${state}`));
    expect([...FAULTS, ...endings, "doubled by Chrome"].filter((what) => !seen.has(what))).toEqual([]);
  },
  TIME_LIMIT,
);

test("a stale read after a conflict does not hide a write that Chrome repeated", async () => {
  expect(await violationsOf(new Schedule(2976, product))).toEqual([]);
});

test("a seed gives the same story every time", async () => {
  const story = async (seed: number) => {
    const { time, site, oracle } = await new Schedule(seed, product).run();
    return [time.now, site.items, oracle.seen];
  };
  for (let seed = 1; seed <= 10; seed++) expect(await story(seed)).toEqual(await story(seed));
});

describe("the simulation catches a planted bug", () => {
  const bugs: [string, RegExp, string, string, string][] = [
    [
      "a write leaves before its row is synced",
      /applied twice|was written, but/,
      "run/group-sync.ts",
      "durably(this.db, ",
      "((change) => change())(",
    ],
    [
      "a difference is sent again after an unclear answer",
      /applied twice/,
      "run/verdict.ts",
      "unchanged && repeatable &&",
      "unchanged &&",
    ],
    [
      "an accepted write is taken for done",
      /hides a repeat by Chrome/,
      "run/verdict.ts",
      'holds === "unseen" ? "done" : "unknown"',
      '"done"',
    ],
    ["one read is trusted", /was written, but is failed/, "run/checker.ts", "[0, 250, 750, 1750, 3000]", "[0]"],
    ["Retry-After is cut short", /during Retry-After/, "pace/gate.ts", "(now + wait);", "(now + wait / 2);"],
    [
      "a row is not read before its write",
      /old read/,
      "run/wave.ts",
      "const { record } = sighting;",
      "const record = { ...sighting.record, ...row.before };",
    ],
    [
      "each attempt has an idempotency key of its own",
      /applied twice/,
      "recipe/safety.ts",
      "nonce.slice(0, -6)",
      "crypto.randomUUID().slice(0, -6)",
    ],
  ];
  test.each(bugs)(
    "%s",
    async (_, symptom, file, right, wrong) => {
      const faulty = await withBug(file, right, wrong);
      let caught: string | undefined;
      for (let seed = 1; seed <= 2000 && !caught; seed++) {
        caught = (await violationsOf(new Schedule(seed, faulty))).find((violation) => symptom.test(violation));
      }
      expect(caught).toMatch(symptom);
    },
    TIME_LIMIT,
  );
});
