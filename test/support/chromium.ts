import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromeFlags, QUIET_PREFERENCES } from "../../src/browser/connection/chrome-flags.ts";
import { findChrome } from "../../src/browser/connection/index.ts";
import { until } from "./basics.ts";

/** A Chromium of its own with a debugging port, as a person or a grid would run it. */
export async function startChromium({ port = 0, args = [] as string[], folder = "" } = {}) {
  const dataDir = folder || mkdtempSync(join(tmpdir(), "pincer-chromium-"));
  const portFile = join(dataDir, "DevToolsActivePort");
  rmSync(portFile, { force: true });
  mkdirSync(join(dataDir, "Default"), { recursive: true });
  const preferences = { ...QUIET_PREFERENCES, download: { default_directory: join(dataDir, "Downloads") } };
  writeFileSync(join(dataDir, "Default/Preferences"), JSON.stringify(preferences));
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
    exited: child.exited,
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
