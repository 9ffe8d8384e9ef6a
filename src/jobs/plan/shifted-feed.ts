import { message } from "../../messages/index.ts";
import type { Job } from "../job.ts";
import { type Journal, numberOfJob } from "../journal/journal.ts";
import { withRetries } from "./free-keys.ts";

/**
 * A retry knows a new record only by its line, and fetches its feed again. This skips each line that now holds a record
 * which the `first` job, or one of its retries, has created from another line.
 */
export function skipShiftedLines(journal: Journal, retry: Job, first: Job): void {
  const { inputs } = retry.bundle.recipe;
  if (!retry.bundle.resource || !inputs.some(({ from }) => from)) return;
  const created = new Set<string>();
  for (const { id } of withRetries(journal, first)) {
    for (const row of journal.rows.entries(numberOfJob(id))) {
      if (row.op === "create" && (row.created || row.step || row.state === "done" || row.state === "unknown")) {
        created.add(JSON.stringify(row.after));
      }
    }
  }
  const number = numberOfJob(retry.id);
  for (const page of journal.rows.pages(number, "pending")) {
    for (const row of page.filter(({ op, after }) => op === "create" && created.has(JSON.stringify(after)))) {
      // Two equal lines are two records, and this one may be the one that failed.
      const failed = journal.rows.find(numberOfJob(retry.parent ?? ""), row.key);
      if (failed?.state !== "skipped" && Bun.deepEquals(failed?.after, row.after)) continue;
      journal.rows.save(number, { ...row, state: "skipped", reason: message("row.hasTwin") });
    }
  }
}
