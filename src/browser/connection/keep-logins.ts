import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "puppeteer-core";
import { SECOND } from "../../clock.ts";

/** Chrome keeps session cookies only for a session that it restores. The second flag saves localStorage sooner. */
export const LOGIN_FLAGS = ["--restore-last-session", "--enable-aggressive-domstorage-flushing"];

/** Removes the last session's tabs, so that restoring it brings back only its cookies. */
export function forgetTabs(folder: string): void {
  for (const name of ["Sessions", "Sessions_Encrypted"]) {
    rmSync(join(folder, "Default", name), { recursive: true, force: true });
  }
}

const SAVE_EVERY = 2 * SECOND;

/**
 * Chrome writes cookies to disk every 30 seconds, so a crash would lose a fresh login. It also writes them after a
 * deletion, even of nothing: ask for one after each navigation, and every few seconds for logins made by script.
 */
export async function keepSavingCookies(browser: Browser): Promise<void> {
  const blank = await browser.waitForTarget((target) => target.type() === "page");
  const session = await blank.createCDPSession();
  const save = (): void => {
    session
      .send("Storage.clearDataForOrigin", { origin: "https://nothing.invalid", storageTypes: "cookies" })
      .catch(() => {});
  };
  const timer = setInterval(save, SAVE_EVERY).unref();
  browser.on("targetchanged", save);
  browser.once("disconnected", () => clearInterval(timer));
}
