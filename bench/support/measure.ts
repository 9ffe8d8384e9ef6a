import { aligned } from "../../src/cli/output.ts";

export function percentile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(share * sorted.length))] ?? Number.NaN;
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** Milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs the contenders in rotating order, after one round that warms them up, and gives each one's results. */
export async function turnAbout<Name extends string, Result>(
  rounds: number,
  contenders: Record<Name, () => Promise<Result>>,
): Promise<Record<Name, Result[]>> {
  const names = Object.keys(contenders) as Name[];
  const results = Object.fromEntries(names.map((name) => [name, [] as Result[]])) as Record<Name, Result[]>;
  for (let round = 0; round <= rounds; round++) {
    const first = round % names.length;
    for (const name of [...names.slice(first), ...names.slice(0, first)]) {
      const result = await contenders[name]();
      if (round > 0) results[name].push(result);
    }
  }
  return results;
}

const shown = (value: number): string =>
  value.toLocaleString("en-US", { maximumFractionDigits: value >= 100 ? 0 : value >= 10 ? 1 : 2 });

export function printTable(title: string, rows: readonly (readonly (string | number)[])[]): void {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "number" ? shown(cell) : cell)));
  console.log(`\n${title}\n${aligned(cells)}`);
}

/** A missed target fails the run. */
export function target(what: string, measured: number, bound: { atMost: number } | { atLeast: number }): void {
  const met = "atMost" in bound ? measured <= bound.atMost : measured >= bound.atLeast;
  const wanted = "atMost" in bound ? `at most ${shown(bound.atMost)}` : `at least ${shown(bound.atLeast)}`;
  // A near miss must not be rounded to its bound.
  const figure = wanted.endsWith(` ${shown(measured)}`) ? Number(measured.toPrecision(5)) : shown(measured);
  console.log(`${met ? "met   " : "MISSED"} ${what}: ${figure} (${wanted})`);
  if (!met) process.exitCode = 1;
}
