import { Browsers } from "../../src/browser/connection/index.ts";
import { type Clock, systemClock } from "../../src/clock.ts";
import { loadSettings, type Settings } from "../../src/config/settings.ts";
import { openDatabase } from "../../src/db/index.ts";
import { quietLog, tempHome } from "./basics.ts";
import { startChromium } from "./chromium.ts";
import { serveRelay, startExtension } from "./extension.ts";

export { startChromium };

export type Mode = Settings["browser"]["mode"];

export const MODES: Mode[] = ["lazy_local", "direct_cdp", "extension_relay"];

/** The mode of `testBrowsers()` where a test names none. */
export const MODE = (process.env.PINCER_TEST_MODE || "lazy_local") as Mode;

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
  const server = mode === "extension_relay" ? serveRelay(browsers.relay) : undefined;
  const extension = server && (await startExtension(home));
  if (server) await extension?.pair(server.url.host, browsers.relay.newCode().code);
  return {
    ...parts,
    browsers,
    chromium,
    extension,
    server,
    async close() {
      await browsers.close();
      await chromium?.stop();
      await extension?.stop();
      void server?.stop(true);
      parts.db.$client.close();
      home.remove();
    },
  };
}
