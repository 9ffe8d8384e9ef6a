import { existsSync } from "node:fs";
import { DAY, MINUTE, SECOND } from "../clock.ts";
import { removeFilesBefore } from "../config/files.ts";
import type { Lifetime } from "./lifetime.ts";
import type { Parts } from "./parts.ts";

const SWEEP_EVERY = 10 * MINUTE;
const FILES_KEPT = 7 * DAY;
const IDLE_WITHOUT_BROWSER = 30 * SECOND;

/** The parts that each clear their own old data. */
const SWEPT = ["datastore", "exports", "questions", "jobs", "events", "chat", "tabs"] as const;

type SweptParts = Pick<Parts, (typeof SWEPT)[number] | "files" | "home" | "clock" | "log">;

/** Clears what has aged, until the gateway stops. Journals stay. */
export async function sweepRegularly(parts: SweptParts, signal: AbortSignal): Promise<void> {
  const { clock, home, files, log } = parts;
  while (!signal.aborted) {
    try {
      for (const name of SWEPT) await parts[name].sweep();
      files.removeBefore(clock.now() - FILES_KEPT);
      // Files carry the system's time, whatever the clock says.
      removeFilesBefore(home, Date.now() - FILES_KEPT);
    } catch (error) {
      log.error({ err: error }, "Old data could not be cleared");
    }
    await clock.sleep(SWEEP_EVERY, signal).catch(() => {});
  }
}

/** A passive gateway leaves when nothing has used it for a while. With a browser open, that while is the browser's. */
export async function leaveWhenIdle(
  parts: Pick<Parts, "clock" | "settings" | "home" | "jobs" | "chat" | "learner" | "browsers">,
  lifetime: Lifetime,
): Promise<void> {
  const { clock, settings, home } = parts;
  const withBrowser = settings.browser.idleSeconds * SECOND;
  while (!lifetime.stopping) {
    if (isBusy(parts)) lifetime.touch();
    const inUse = settings.browser.mode === "extension_relay" || hasBrowser(parts);
    const limit = inUse ? withBrowser : Math.min(withBrowser, IDLE_WITHOUT_BROWSER);
    if (lifetime.unusedMs >= limit || !existsSync(home.root)) lifetime.stop();
    await clock.sleep(SECOND, lifetime.signal).catch(() => {});
  }
}

function isBusy({ jobs, chat, learner }: Pick<Parts, "jobs" | "chat" | "learner">): boolean {
  return jobs.busy() || chat.busy || learner.busy;
}

function hasBrowser({ browsers }: Pick<Parts, "browsers">): boolean {
  return browsers.profiles.list().some(({ id }) => browsers.current(id));
}
