import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createHome, homeOf } from "../../src/config/home.ts";
import { createLog } from "../../src/config/log.ts";

export const ROOT = join(import.meta.dir, "../..");

/** The folder of public data sets; tests that need it are skipped where it is unset. */
export const DATA = process.env.PINCER_TEST_DATA;

/** Set by `scripts/test --real`. */
export const REAL = Boolean(process.env.PINCER_TEST_REAL);

export const quietLog = createLog("silent", []);

/** A signal that never aborts. */
export const never = new AbortController().signal;

export function tempHome() {
  const home = homeOf({ PINCER_HOME: mkdtempSync(join(tmpdir(), "pincer-test-")) });
  createHome(home);
  return { ...home, remove: () => rmSync(home.root, { recursive: true, force: true, maxRetries: 5 }) };
}

/** Polls until `probe` gives something truthy, and returns that. */
export async function until<T>(probe: () => T | Promise<T>, what = String(probe), timeoutMs = 45_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${what}`);
    await Bun.sleep(15);
  }
}
