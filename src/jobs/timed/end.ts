import { atomically } from "../../db/index.ts";
import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { JobContext } from "../context.ts";
import type { Job } from "../job.ts";
import { type Findings, type Journal, numberOfJob } from "../journal/journal.ts";
import { completePlan } from "../plan/complete.ts";
import { freeKeys } from "../plan/free-keys.ts";
import { fillFromJournal } from "../plan/from-journal.ts";
import { restoring } from "../plan/restoring.ts";
import { isUndoable } from "../recipe/safety.ts";
import { guardFollowUp } from "../restore.ts";
import { observedIn } from "../run/run.ts";

/** Refuses an end for a job that an undo could not wholly take back. */
export function requireEndable({ bundle }: Job, findings: Findings): void {
  if (!isUndoable(bundle, findings) || findings.unsent.length > 0) throw new InputError(message("timed.notUndoable"));
}

/**
 * Plans the end of a timed change from its start's journal and a fresh read, and lets it run: the start's approval
 * covers it. All trouble is thrown, for the runner to pause it, since an end that failed would leave a sale on.
 */
export async function planEnd(context: JobContext, end: Job, start: Job, signal: AbortSignal): Promise<void> {
  const { journal } = context;
  const { fields: restored } = restoring(start.bundle, observedIn(journal, start).emptied);
  try {
    // A crash may have left part of an earlier plan.
    journal.rows.clear(numberOfJob(end.id));
    const request = { parent: start, kind: "undo", keys: freeKeys(journal, start, "undo"), restored } as const;
    const findings = await fillFromJournal(context, end, request, signal);
    signal.throwIfAborted();
    atomically(journal.db, () => {
      const { state } = guardFollowUp(journal, completePlan(context, end, findings), start);
      if (state === "planned") journal.update(end.id, { state: "running" });
    });
  } catch (error) {
    journal.rows.clear(numberOfJob(end.id));
    throw error;
  }
}

/**
 * A start that was due before its backup was restored may have written rows that its journal has as unsent. As
 * `unknown` rows, the end reads them, and puts back those that hold the new value.
 */
export function doubtUnsentRows(journal: Journal, { id, timing, approvedAt }: Job): void {
  if (timing?.restoredAt === undefined || approvedAt === undefined || (timing.at ?? 0) > timing.restoredAt) return;
  const number = numberOfJob(id);
  for (const state of ["unknown", "pending"] as const) {
    for (const page of journal.rows.pages(number, state)) {
      for (const row of page.filter(({ op, sentAt }) => !op && sentAt === undefined)) {
        const doubted = { state: "unknown", sentAt: timing.at ?? approvedAt, found: undefined } as const;
        journal.rows.save(number, { ...row, ...doubted, reason: row.reason ?? message("timed.maybeSent") });
      }
    }
  }
}
