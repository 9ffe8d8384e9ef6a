import type { Clock } from "../../clock.ts";
import type { Text } from "../../messages/index.ts";
import type { PlannedRow } from "../journal/rows.ts";
import type { Requests } from "../pace/requests.ts";
import type { Change } from "../recipe/change.ts";

const SHORTEST_LIFE = 250;

/** A row's record, or why there is none. Where it is `unreadable`, the record may well exist. `changed` says how its page differs from the skill. */
export type Found = { record: unknown } | { gone: Text; detail?: string; unreadable?: true; changed?: Text };

/** A reading began `at`, and the row's own reply came at `heardAt`. After `until`, it is too old to start a write on. */
export type Life = Record<"at" | "heardAt" | "until", number>;

export type Sighting = Found & Life;

/** What was read of each row, by the row's position. */
export type Sightings = Map<number, Sighting>;

export type Sought = Pick<PlannedRow, "position" | "key" | "basis">;

export interface ReadingParts {
  change: Change;
  requests: Requests;
  clock: Clock;
}

export interface ReadOptions {
  /** How many requests may be made at once. */
  lanes: number;
  signal: AbortSignal;
  /** A listing that began after this time will do. Absent: one that is not yet too old to write on. */
  since?: number;
}

/** A reading that began `at` and has just ended serves for as long again, so at most half a job's time is reading. */
export function lifeOf(at: number, clock: Clock): Life {
  const now = clock.now();
  return { at, heardAt: now, until: now + Math.max(SHORTEST_LIFE, now - at) };
}
