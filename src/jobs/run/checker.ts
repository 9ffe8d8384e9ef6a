import type { Clock } from "../../clock.ts";
import { recordsOf } from "../../skills/index.ts";
import type { Values } from "../job.ts";
import type { Answer, PlannedRow } from "../journal/rows.ts";
import { skillOf } from "../recipe/bundle.ts";
import type { Change } from "../recipe/change.ts";
import type { LaterWrite, Overtaking } from "./overtaking.ts";
import type { Reader, Sighting } from "./reader.ts";
import { compare, explain, explainOvertaken, type Holds, judge } from "./verdict.ts";

/** A row that looks unchanged is read at these times after the answer, since sites serve stale reads. */
const PATIENT_LOOKS = [0, 250, 750, 1750, 3000];
export const PATIENCE = Math.max(...PATIENT_LOOKS);

export interface Checked {
  /** Still `sending` if it is to be sent again with the same values, or looked at again; `pending` to start afresh. */
  row: PlannedRow;
  sighting?: Sighting;
}

export function answerOf({ answer, sentAt = 0 }: PlannedRow): Answer {
  return answer ?? { kind: "unclear", message: "Pincer stopped before the site answered", at: sentAt };
}

/** How many of a row's attempts had no clear answer, the latest included. */
export function doubtsOf(row: PlannedRow): number {
  return (row.doubts ?? 0) + Number(row.state === "sending" && answerOf(row).kind === "unclear");
}

/** The site said no, though perhaps only to Chrome's repeat of a write that it had carried out. */
export function wasRefused({ state, answer }: PlannedRow): boolean {
  return state === "sending" && (answer?.kind === "refused" || answer?.kind === "conflict");
}

/** A read at this time can no longer be stale. Timers may wake a moment early. */
function isPastStaleness(readAt: number, answer: Answer): boolean {
  return readAt > answer.at + PATIENCE * 0.99;
}

/** Finds out what became of a write. */
export class Checker {
  constructor(
    private readonly change: Change,
    private readonly reader: Reader | undefined,
    private readonly repeatable: boolean,
    private readonly overtaking: Overtaking,
    private readonly clock: Clock,
  ) {}

  /** Whether a check will make requests. */
  get reads(): boolean {
    return this.reader !== undefined && this.change.fields.length > 0;
  }

  /** The row as the reply settles it: by its own record, with every field, showing something other than before. */
  async byReply(row: PlannedRow, reply: unknown): Promise<PlannedRow | undefined> {
    const { change } = this;
    const { action } = change.recipe;
    if (!action || change.fields.length === 0) return undefined;
    const record = await change.findRecord(recordsOf(skillOf(change.bundle, action), reply, action.path), row.key);
    if (record === undefined || !change.hasFields(record)) return undefined;
    const found = change.valuesOf(record);
    const holds = compare(row, found);
    return holds === "old" && this.reader ? undefined : this.#judge(row, holds, found, true);
  }

  /** A `glance` is one read, which may be stale: a row that looks unchanged is then left open. */
  async byReading(row: PlannedRow, signal: AbortSignal, { glance = false } = {}): Promise<Checked> {
    if (!this.reader || !this.reads) return { row: this.#judge(row, "unseen", undefined, true) };
    const answer = answerOf(row);
    let sighting: Sighting | undefined;
    let found: Values | undefined;
    let holds: Holds = "old";
    // After a conflict the row is expected to differ, and a stale read may differ too.
    const looksUnwritten = (): boolean => holds === "old" || (holds === "other" && answer.kind === "conflict");
    for (const delay of glance ? [0] : PATIENT_LOOKS) {
      const due = answer.at + delay;
      if (!looksUnwritten()) break;
      if (sighting && sighting.at >= due) continue;
      const wait = Math.min(delay, due - this.clock.now());
      if (wait > 0) await this.clock.sleep(wait, signal);
      sighting = await this.reader.read(row, due, signal);
      found = "record" in sighting ? this.change.valuesOf(sighting.record) : undefined;
      holds = found ? compare(row, found) : "gone";
    }
    // Asked last, since a cancelled job checks its rows while another has the turn.
    const later = found && (await this.overtaking.of(row));
    if (found && later) return { row: this.#judgeOvertaken(row, found, sighting?.at ?? 0, later), sighting };
    const certain = isPastStaleness(sighting?.at ?? 0, answer);
    if (glance && looksUnwritten() && !certain) return { row, sighting };
    return { row: this.#judge(row, holds, found, certain), sighting };
  }

  /** By what the other job saw. The row is never sent again as it was: that would overwrite the other's change. */
  #judgeOvertaken(row: PlannedRow, found: Values, seenAt: number, later: LaterWrite): PlannedRow {
    const answer = answerOf(row);
    const { saw } = later;
    const then = { ...found, ...saw?.values };
    const holds = compare(row, then);
    const onlySets = Object.keys(row.add ?? {}).length === 0;
    if (onlySets && compare(row, found) === "new") return this.#judge(row, "new", found, true);
    // With no sighting of this very row, only a clear answer that agrees with what it holds will do.
    const landed = holds === "new" && (saw !== undefined || answer.kind === "ok");
    const untouched = holds === "old" && isPastStaleness(saw?.at ?? seenAt, answer);
    const judged = landed || untouched ? this.#judge(row, holds, then, true) : row;
    if (judged.state !== "sending" && judged.state !== "unknown") return judged;
    return { ...row, state: "unknown", reason: explainOvertaken(answer, later), found };
  }

  /** `certain`: the row was seen too late for that to be a stale read. */
  #judge(row: PlannedRow, holds: Holds, found: Values | undefined, certain: boolean): PlannedRow {
    const answer = answerOf(row);
    const blind = this.change.fields.length === 0;
    const verdict = judge({ answer: answer.kind, holds, blind, doubts: row.doubts ?? 0, repeatable: this.repeatable });
    if (verdict === "again") return certain && doubtsOf(row) === 0 ? unsent(row) : row;
    const reason = explain(row, verdict, answer, holds, found);
    return { ...row, state: verdict, reason, found: verdict === "done" || verdict === "failed" ? undefined : found };
  }
}

/** A row whose attempts certainly changed nothing. */
export function unsent(row: PlannedRow): PlannedRow {
  return { ...row, state: "pending", answer: undefined, sentAt: undefined };
}
