import type { Values } from "../job.ts";
import type { Answer, Entry } from "../journal/rows.ts";
import type { Change } from "../recipe/change.ts";
import { distance, sameValue } from "../recipe/values.ts";

export const MOST_UNCLEAR_ATTEMPTS = 4;

/**
 * What a row holds after its write. `near` is neither value, but looks as if the write is in it. `twice` is a record
 * that was created more than once. `unseen` means that there is nothing to compare, or no way to read the row.
 */
export type Holds = "new" | "old" | "near" | "other" | "twice" | "gone" | "unseen";

export type Verdict = "done" | "failed" | "skipped" | "unknown" | "again";

export interface Evidence {
  answer: Answer["kind"];
  holds: Holds;
  /** Earlier attempts with no clear answer. */
  doubts: number;
  /** Sending the same request twice does no harm. */
  repeatable: boolean;
  /** The request held other rows too, so a refusal may have been for one of them. */
  shared: boolean;
  /** The job pauses for the site, so the attempt does not count against the row. */
  outage?: boolean;
}

/**
 * The next state of a call that was sent. An answer is taken at its word only where nothing can be seen: sites echo
 * what they refused, and a browser may repeat a request and show only the last answer.
 */
export function judge({ answer, holds, doubts, repeatable, shared, outage }: Evidence): Verdict {
  if (holds === "new") return "done";
  const unchanged = holds === "old" || holds === "unseen";
  if (shared && (answer === "refused" || answer === "conflict")) {
    if (holds === "old" || (holds === "unseen" && repeatable)) return "again";
    if (holds === "unseen") return "unknown";
  }
  switch (answer) {
    case "ok":
      return holds === "unseen" ? "done" : "unknown";
    case "throttled":
    case "logged_out":
    case "stale_token":
      return unchanged ? "again" : "unknown";
    case "refused":
      return doubts === 0 && (unchanged || holds === "gone") ? "failed" : "unknown";
    case "conflict":
      return doubts === 0 && holds !== "near" && holds !== "twice" ? "skipped" : "unknown";
    case "unclear":
      return unchanged && repeatable && (outage || doubts + 1 < MOST_UNCLEAR_ATTEMPTS) ? "again" : "unknown";
  }
}

/** Compares the fields in `found`. */
export function compare(change: Change, { before, after }: Pick<Entry, "before" | "after">, found: Values): Holds {
  const names = Object.keys(found);
  const isNew = (name: string): boolean => change.holds(name, found[name], after[name], before[name]);
  if (names.every(isNew)) return "new";
  if (names.every((name) => change.holds(name, found[name], before[name], after[name]))) return "old";
  const looksWritten = (name: string): boolean => {
    if (sameValue(before[name], after[name])) return false;
    const gap = distance(found[name], after[name]) ?? Infinity;
    return isNew(name) || gap < (distance(before[name], after[name]) ?? 0) / 2;
  };
  return names.some(looksWritten) ? "near" : "other";
}
