import { message, type Text } from "../../messages/index.ts";
import type { Answer, Entry, PlannedRow } from "../journal/rows.ts";
import type { Change } from "../recipe/change.ts";
import { stepsOf } from "../recipe/steps.ts";
import { explainHalf } from "./reasons.ts";

/** The row's present call has left, or may have, and what became of it is not yet known. */
export function isInFlight({ state, waiting }: Entry): boolean {
  return state === "sending" && !waiting;
}

export function isOpen({ state }: Entry): boolean {
  return state === "pending" || state === "sending";
}

export function answerOf({ answer, sentAt = 0 }: Entry): Answer {
  return answer ?? { kind: "unclear", message: message("row.stoppedBeforeAnswer"), at: sentAt };
}

/** How many attempts at a row's present call had no clear answer, the latest included. */
export function doubtsOf(row: Entry): number {
  return (row.doubts ?? 0) + Number(isInFlight(row) && answerOf(row).kind === "unclear");
}

/** The site said no to this row alone, though perhaps only to the browser's repeat of a write that it had made. */
export function wasRefused(row: Entry): boolean {
  return isInFlight(row) && !row.among && (row.answer?.kind === "refused" || row.answer?.kind === "conflict");
}

const NO_ATTEMPT = { answer: undefined, among: undefined, doubts: undefined, sent: undefined, whole: undefined };

/** A row whose attempts at its present call certainly changed nothing. */
export function unsent(row: PlannedRow): PlannedRow {
  return row.step
    ? { ...row, ...NO_ATTEMPT, waiting: true }
    : { ...row, ...NO_ATTEMPT, state: "pending", sentAt: undefined };
}

/** A row whose present call has landed: it is done, or waits for its next. */
export function advanced(change: Change, row: PlannedRow): PlannedRow {
  const step = (row.step ?? 0) + 1;
  if (step < stepsOf(change.recipe, row).length) return { ...row, ...NO_ATTEMPT, step, waiting: true };
  return { ...ended(change, row, "done", row.reason), ...NO_ATTEMPT, whole: keptRecord(row), blank: undefined };
}

/** A row that goes no further. One whose earlier calls landed has not been skipped, and says what it has. */
export function ended(
  change: Change,
  row: PlannedRow,
  state: "done" | "failed" | "skipped" | "unknown",
  reason: Text | undefined,
): PlannedRow {
  const closed = { ...row, state, reason, waiting: undefined, reply: undefined, whole: keptRecord(row) };
  if (!row.step || state === "done") return closed;
  const half = { ...closed, state: state === "skipped" ? "failed" : state } as const;
  return { ...half, reason: explainHalf(change, half, reason ?? "") };
}

/** An `unknown` row, once a person has said whether its call in doubt landed. The calls after that one never left. */
export function settled(change: Change, row: Entry, state: "done" | "failed"): Entry {
  const step = (row.step ?? 0) + 1;
  if (state === "failed" || step >= stepsOf(change.recipe, row).length) return { ...row, state };
  const half = { ...row, step, state: "failed" } as const;
  return { ...half, reason: explainHalf(change, half, message("row.neverSent")) };
}

function keptRecord({ op, whole }: Entry): unknown {
  return op === "delete" ? whole : undefined;
}
