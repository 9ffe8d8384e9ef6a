import { MINUTE, SECOND } from "../../clock.ts";
import type { Parts } from "../parts.ts";

const FIRST_WAIT = SECOND / 4;
const LONGEST_WAIT = 30 * SECOND;
/**
 * A browser that is lost again sooner than this is waited for longer each time, so that a crashing one cannot flood a
 * chat.
 */
const STABLE_AFTER = 2 * MINUTE;

/**
 * Resumes the jobs that paused for a lost browser, once it is back. Only the extension announces itself: any other
 * browser is asked for again, at growing intervals, for as long as a job waits for it.
 */
export function resumeOnBrowserReturn(
  { jobs, browsers, events, clock }: Pick<Parts, "jobs" | "browsers" | "events" | "clock">,
  signal: AbortSignal,
): void {
  const reconnecting = new Set<string>();
  const last = new Map<string, { at: number; wait: number }>();

  const awaitedProfiles = (): string[] =>
    jobs.list({ states: ["paused"] }).flatMap(({ pausedFor, profile }) => (pausedFor === "browser" ? [profile] : []));

  function nextWait(profile: string): number {
    const before = last.get(profile);
    const wait =
      before && clock.now() - before.at < STABLE_AFTER ? Math.min(2 * before.wait, LONGEST_WAIT) : FIRST_WAIT;
    last.set(profile, { at: clock.now(), wait });
    return wait;
  }

  async function reconnect(profile: string): Promise<void> {
    reconnecting.add(profile);
    try {
      for (;;) {
        await clock.sleep(nextWait(profile), signal);
        if (!awaitedProfiles().includes(profile)) return;
        const browser = await browsers.get(profile).catch(() => undefined);
        if (browser) return resume(profile);
      }
    } finally {
      reconnecting.delete(profile);
    }
  }

  function resume(profile: string): void {
    if (!signal.aborted) jobs.browserBack(profile);
  }

  function reconnectAll(): void {
    // Only the gateway's stop ends a wait early.
    for (const profile of awaitedProfiles()) if (!reconnecting.has(profile)) reconnect(profile).catch(() => {});
  }

  browsers.onConnected(resume);
  const unwatch = events.watch((event) => event.type === "job" && event.state === "paused" && reconnectAll());
  signal.addEventListener("abort", unwatch);
  reconnectAll();
}
