import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Browser } from "puppeteer-core";
import { SECOND } from "../../clock.ts";
import { hasDisplay } from "../../config/display.ts";
import type { Settings } from "../../config/settings.ts";
import { chromeFlags, QUIET_PREFERENCES, WINDOW } from "./chrome-flags.ts";
import { findChrome } from "./find-chrome.ts";
import { firstTabsOf } from "./keep-drawing.ts";
import { forgetTabs, keepSavingCookies, LOGIN_FLAGS } from "./keep-logins.ts";
import { BrowserLostError, type Link, PUPPETEER_OPTIONS } from "./link.ts";
import { freeProfile } from "./profile-lock.ts";
import { whyNotStarted } from "./why-not-started.ts";

const TIME_TO_START = 60 * SECOND;
const TIME_TO_CLOSE = 10 * SECOND;

/** Starts a Chrome on the profile in `folder`. */
export async function startLocal(folder: string, settings: Settings["browser"]): Promise<Link> {
  const program = programOf(settings);
  const headless = settings.headless ?? !hasDisplay(process.env);
  if (!existsSync(folder)) createProfile(folder);
  await freeProfile(folder);
  forgetTabs(folder);
  const { launch } = await import("puppeteer-core");
  let browser: Browser | undefined;
  let firstTabs: string[] | undefined;
  try {
    browser = await launch({
      ...PUPPETEER_OPTIONS,
      executablePath: program,
      userDataDir: folder,
      headless,
      args: [...chromeFlags(headless), ...LOGIN_FLAGS],
      env: withoutSecrets(process.env),
      // No port that another program could use, and Chrome closes by itself when the gateway dies.
      pipe: true,
      timeout: TIME_TO_START,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    await keepSavingCookies(browser);
    firstTabs = await firstTabsOf(browser);
    if (headless)
      await (await browser.pages())[0]?.resize({ contentWidth: WINDOW.width, contentHeight: WINDOW.height });
  } catch (error) {
    if (browser) await close(browser);
    throw new BrowserLostError(await whyNotStarted(program, headless, error));
  }
  const started = browser;
  return { browser, owned: true, onScreen: !headless, firstTabs, lent: async () => [], end: () => close(started) };
}

function createProfile(folder: string): void {
  mkdirSync(join(folder, "Default"), { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, "Default", "Preferences"), JSON.stringify(QUIET_PREFERENCES));
}

function programOf({ chromePath }: Settings["browser"]): string {
  if (chromePath) {
    const program = existsSync(chromePath) ? chromePath : Bun.which(chromePath);
    if (program) return program;
    throw new BrowserLostError(`There is no browser at ${chromePath}. Correct PINCER_CHROME_PATH, or unset it.`);
  }
  const found = findChrome();
  if (found) return found;
  throw new BrowserLostError(
    "No browser was found. Install Chrome, Chromium, Brave or Edge, or set PINCER_CHROME_PATH or PINCER_CDP_URL.",
  );
}

function withoutSecrets(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !/^(PINCER|OPENAI|TELEGRAM|SLACK)_/.test(name)));
}

async function close(browser: Browser): Promise<void> {
  const timer = setTimeout(() => browser.process()?.kill("SIGKILL"), TIME_TO_CLOSE);
  await browser.close().catch(() => {});
  clearTimeout(timer);
}
