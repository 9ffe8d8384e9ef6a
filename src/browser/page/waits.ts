import type { Clock } from "../../clock.ts";
import { DocumentGoneError } from "./world.ts";

const MOST_DOCUMENTS = 5;

/** The result of `work`, or undefined once the time is up. */
export async function within<T>(clock: Clock, ms: number, work: Promise<T>): Promise<T | undefined> {
  const done = new AbortController();
  try {
    return await Promise.race([work, clock.sleep(ms, done.signal).then(() => undefined)]);
  } finally {
    done.abort();
  }
}

/** Repeats a read that a navigation cut short. Never for input, which must not happen twice. */
export async function acrossDocuments<T>(read: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof DocumentGoneError) || attempt === MOST_DOCUMENTS) throw error;
    }
  }
}
