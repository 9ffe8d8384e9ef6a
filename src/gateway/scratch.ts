import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Environment } from "../config/home.ts";

/** An empty home that is removed when disposed, and the variables that keep its gateway off the user's ports and browser. */
export function scratchHome(): Disposable & { env: Environment } {
  const folder = mkdtempSync(join(tmpdir(), "pincer-scratch-"));
  return {
    env: {
      PINCER_HOME: folder,
      PINCER_HOST: "127.0.0.1",
      PINCER_PORT: "0",
      PINCER_BROWSER_PORT: "0",
      PINCER_RELAY_PORT: "0",
      PINCER_BROWSER_MODE: "lazy_local",
      PINCER_LOG_LEVEL: "warn",
    },
    [Symbol.dispose]: () => rmSync(folder, { recursive: true, force: true }),
  };
}
