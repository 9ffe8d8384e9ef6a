import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromeFlags } from "../../src/browser/connection/chrome-flags.ts";
import { Browsers, findChrome } from "../../src/browser/connection/index.ts";
import { type Clock, systemClock } from "../../src/clock.ts";
import { loadSettings, type Settings } from "../../src/config/settings.ts";
import { openDatabase } from "../../src/db/index.ts";
import { quietLog, tempHome, until } from "./basics.ts";

export type Mode = Settings["browser"]["mode"];

/** The mode of `testBrowsers()` where a test names none. */
export const MODE = (process.env.PINCER_TEST_MODE || "lazy_local") as Mode;

/** A Chromium of its own with a debugging port, as a person or a grid would run it. */
export async function startChromium({ port = 0, args = [] as string[], folder = "" } = {}) {
  const dataDir = folder || mkdtempSync(join(tmpdir(), "pincer-chromium-"));
  const portFile = join(dataDir, "DevToolsActivePort");
  rmSync(portFile, { force: true });
  const program = process.env.PINCER_CHROME_PATH || findChrome()!;
  const flags = [...chromeFlags(true), `--user-data-dir=${dataDir}`, `--remote-debugging-port=${port}`, ...args];
  const child = Bun.spawn([program, "--headless", "--password-store=basic", ...flags, "about:blank"], {
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
  });
  const listening =
    port || (await until(() => existsSync(portFile) && Number.parseInt(readFileSync(portFile, "utf8"), 10)));
  const url = `http://127.0.0.1:${listening}`;
  const version = await until(() =>
    fetch(`${url}/json/version`).then(
      (response) => response.json(),
      () => undefined,
    ),
  );
  return {
    url,
    port: Number(listening),
    socketUrl: version.webSocketDebuggerUrl as string,
    pid: child.pid,
    /** The address of each open tab. */
    async tabs(): Promise<string[]> {
      const targets: any[] = await (await fetch(`${url}/json/list`)).json();
      return targets.filter(({ type }) => type === "page").map((target) => target.url);
    },
    /** Kills it. A folder that the test named is kept. */
    async stop() {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
      await child.exited;
      if (!folder) rmSync(dataDir, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** `Browsers` on a new home, with all that it was made from. End with `close()`. */
export async function testBrowsers(options: { mode?: Mode; clock?: Clock; env?: Record<string, string> } = {}) {
  const { mode = MODE, clock = systemClock, env } = options;
  const home = tempHome();
  const chromium = mode === "direct_cdp" && !env?.PINCER_CDP_URL ? await startChromium() : undefined;
  const settings = loadSettings({
    PINCER_HOME: home.root,
    PINCER_BROWSER_MODE: mode,
    PINCER_HEADLESS: "true",
    PINCER_CHROME_PATH: process.env.PINCER_CHROME_PATH,
    PINCER_CDP_URL: chromium?.url,
    ...env,
  });
  const parts = { db: openDatabase(home.database), home, settings, clock, log: quietLog };
  const browsers = new Browsers(parts);
  return {
    ...parts,
    browsers,
    chromium,
    async close() {
      await browsers.close();
      await chromium?.stop();
      parts.db.$client.close();
      home.remove();
    },
  };
}
