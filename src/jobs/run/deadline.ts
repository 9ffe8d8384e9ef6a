import type { Clock } from "../../clock.ts";

/** A signal that aborts `ms` from now, or `ms` after `start` has. Disposing of it ends the timer. */
export function deadline(clock: Clock, ms: number, start?: AbortSignal): { signal: AbortSignal } & Disposable {
  const controller = new AbortController();
  const { signal } = controller;
  const end = (): void => controller.abort();
  const count = (): void => void clock.sleep(ms, signal).then(end, end);
  if (!start || start.aborted) count();
  else start.addEventListener("abort", count, { once: true, signal });
  return { signal, [Symbol.dispose]: end };
}
