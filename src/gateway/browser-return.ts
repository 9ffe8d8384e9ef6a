import { MINUTE, SECOND } from "../clock.ts";
import type { Parts } from "./parts.ts";

const FIRST_WAIT = SECOND / 4;
const LONGEST_WAIT = 30 * SECOND;
/** A browser that is lost again sooner than this gets no fresh patience, so that a crashing one cannot flood a chat. */
const STEADY = 2 * MINUTE;

/**
 * Resumes the jobs that paused for a lost browser, once it is back. Only the extension announces itself: any other
 * browser is asked for again, at growing intervals, for as long as a job waits for it.
 */
export function resumeOnBrowserReturn(
  { jobs, browsers, events, clock }: Pick<Parts, "jobs" | "browsers" | "events" | "clock">,
  signal: AbortSignal,
): void {
  const knocking = new Set<string>();
  const last = new Map<string, { at: number; wait: number }>();

  const awaited = (): string[] =>
    jobs.list({ states: ["paused"] }).flatMap(({ pausedFor, profile }) => (pausedFor === "browser" ? [profile] : []));

  function nextWait(profile: string): number {
    const before = last.get(profile);
    const wait = before && clock.now() - before.at < STEADY ? Math.min(2 * before.wait, LONGEST_WAIT) : FIRST_WAIT;
    last.set(profile, { at: clock.now(), wait });
    return wait;
  }

  async function knock(profile: string): Promise<void> {
    knocking.add(profile);
    try {
      for (;;) {
        await clock.sleep(nextWait(profile), signal);
        if (!awaited().includes(profile)) return;
        const browser = await browsers.get(profile).catch(() => undefined);
        if (browser) return resume(profile);
      }
    } finally {
      knocking.delete(profile);
    }
  }

  function resume(profile: string): void {
    if (!signal.aborted) jobs.browserBack(profile);
  }

  function look(): void {
    // Only the gateway's stop ends a wait early.
    for (const profile of awaited()) if (!knocking.has(profile)) knock(profile).catch(() => {});
  }

  browsers.onConnected(resume);
  const unwatch = events.watch((event) => event.type === "job" && event.state === "paused" && look());
  signal.addEventListener("abort", unwatch);
  look();
}
