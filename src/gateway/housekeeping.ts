import { existsSync } from "node:fs";
import { DAY, MINUTE, SECOND, systemClock } from "../clock.ts";
import { removeFilesBefore } from "../config/files.ts";
import type { Lifetime } from "./lifetime.ts";
import type { Parts } from "./parts.ts";

const SWEEP_EVERY = 10 * MINUTE;
const FILES_KEPT = 7 * DAY;
const IDLE_WITHOUT_BROWSER = 30 * SECOND;
const WORTH_RETURNING = 5 * 2 ** 20;

/** Clears what has aged, until the gateway stops. Journals stay. */
export async function keepHouse(parts: Parts, { signal }: Lifetime): Promise<void> {
  const { clock, home, files, log } = parts;
  while (!signal.aborted) {
    try {
      for (const part of [parts.datastore, parts.questions, parts.jobs, parts.events, parts.chat, parts.tabs])
        await part.sweep();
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
export async function leaveWhenIdle(parts: Parts, lifetime: Lifetime): Promise<void> {
  const { clock, settings, home } = parts;
  const withBrowser = settings.browser.idleSeconds * SECOND;
  while (!lifetime.stopping) {
    if (isBusy(parts)) lifetime.use()[Symbol.dispose]();
    const inUse = settings.browser.mode === "extension_relay" || hasBrowser(parts);
    const limit = inUse ? withBrowser : Math.min(withBrowser, IDLE_WITHOUT_BROWSER);
    if (lifetime.unusedMs >= limit || !existsSync(home.root)) lifetime.stop();
    await clock.sleep(SECOND, lifetime.signal).catch(() => {});
  }
}

/** Once the work is over and the browser closed, gives back the memory that they took, compiled code included. */
export async function returnMemoryAtRest(parts: Parts, { signal }: Lifetime): Promise<void> {
  const pause = (): Promise<void> => systemClock.sleep(5 * SECOND, signal).catch(() => {});
  for (let resting = process.memoryUsage.rss(), quietLooks = 0; !signal.aborted; await pause()) {
    quietLooks = isBusy(parts) || hasBrowser(parts) ? 0 : quietLooks + 1;
    if (quietLooks < 3 || process.memoryUsage.rss() < resting + WORTH_RETURNING) continue;
    // Code is dropped once the engine is idle, and pages go back to the system a moment after a collection.
    for (const step of [Bun.shrink, () => Bun.gc(true)]) {
      step();
      await pause();
    }
    resting = process.memoryUsage.rss();
  }
}

function isBusy({ jobs, chat, learner }: Parts): boolean {
  return jobs.busy() || chat.busy || learner.busy;
}

function hasBrowser({ browsers }: Parts): boolean {
  return browsers.profiles.list().some(({ id }) => browsers.current(id));
}
