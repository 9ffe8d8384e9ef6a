import type { Values } from "../job.ts";
import type { Answer, Entry } from "../journal/rows.ts";
import { distance, sameValue, shown } from "../recipe/values.ts";
import type { LaterWrite } from "./overtaking.ts";

const MOST_UNCLEAR_ATTEMPTS = 4;

/**
 * What a row holds after its write. `near` is neither value, but looks as if the write is in it.
 * `unseen` means that there is nothing to compare, or no way to read the row.
 */
export type Holds = "new" | "old" | "near" | "other" | "gone" | "unseen";

export type Verdict = "done" | "failed" | "skipped" | "unknown" | "again";

export interface Evidence {
  answer: Answer["kind"];
  holds: Holds;
  /** The recipe has no `set` or `add`, so the answer alone decides. */
  blind: boolean;
  /** Earlier attempts with no clear answer. */
  doubts: number;
  /** Sending the same request twice does no harm. */
  repeatable: boolean;
}

/**
 * The next state of a row that was sent. No answer is taken at its word, since Chrome repeats a request whose
 * connection drops, and shows only the last answer.
 */
export function judge({ answer, holds, blind, doubts, repeatable }: Evidence): Verdict {
  if (holds === "new") return "done";
  const unchanged = holds === "old" || holds === "unseen";
  switch (answer) {
    case "ok":
      return blind ? "done" : "unknown";
    case "throttled":
    case "logged_out":
    case "stale_token":
      return unchanged ? "again" : "unknown";
    case "refused":
      return doubts === 0 && (unchanged || holds === "gone") ? "failed" : "unknown";
    case "conflict":
      return doubts === 0 && holds !== "near" ? "skipped" : "unknown";
    case "unclear":
      return unchanged && repeatable && doubts + 1 < MOST_UNCLEAR_ATTEMPTS ? "again" : "unknown";
  }
}

export function compare({ before, after }: Entry, found: Values): Holds {
  const names = Object.keys(after);
  if (names.every((name) => sameValue(found[name], after[name]))) return "new";
  if (names.every((name) => sameValue(found[name], before[name]))) return "old";
  const looksWritten = (name: string): boolean => {
    if (sameValue(before[name], after[name])) return false;
    const gap = distance(found[name], after[name]) ?? Infinity;
    return sameValue(found[name], after[name]) || gap < (distance(before[name], after[name]) ?? 0) / 2;
  };
  return names.some(looksWritten) ? "near" : "other";
}

/** Why a row ended as it did, for a person. */
export function explain(
  row: Entry,
  verdict: Verdict,
  answer: Answer,
  holds: Holds,
  found?: Values,
): string | undefined {
  if (verdict === "done") return answer.kind === "ok" ? undefined : `holds the new value, although: ${answer.message}`;
  if (verdict !== "unknown") return answer.message;
  const earlier = row.doubts ? "; an earlier attempt had no clear answer" : "";
  return `${said(answer)}; ${sight(row, holds, found)}${earlier}`;
}

export function explainOvertaken(answer: Answer, { job, saw }: LaterWrite): string {
  const from = Object.entries(saw?.values ?? {}).map(([name, value]) => `${name} ${shown(value)}`);
  const what = saw ? `changed the row too, from ${from.join(", ")}` : "may have changed the row too";
  return `${said(answer)}; before that could be checked, ${job} ${what}`;
}

function said({ kind, message }: Answer): string {
  return kind === "ok" ? "the site accepted the write" : message.replace(/\.$/, "");
}

function sight({ after }: Entry, holds: Holds, found: Values = {}): string {
  if (holds === "unseen") return "there is no way to read the row back";
  if (holds === "gone") return "the row can no longer be found";
  return Object.keys(after)
    .filter((name) => !sameValue(found[name], after[name]))
    .map((name) => `${name} is ${holds === "old" ? "still " : ""}${shown(found[name])}, not ${shown(after[name])}`)
    .join("; ");
}
