import { csvHeader, csvLine } from "../../datastore/index.ts";
import type { Job, Row, Unmatched } from "../job.ts";
import { previewOf } from "../plan/preview.ts";
import { fieldNames } from "../recipe/change.ts";
import { type Journal, numberOfJob } from "./journal.ts";
import { publicRow } from "./rows.ts";

const isoTime = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString();

/** A job as `--json` prints it. */
export function jobJson(journal: Journal, job: Job, withRows: boolean): Record<string, unknown> {
  const { id, state, counts, kind, title, site, profile, conversation, asker, approver, reason, pausedFor } = job;
  const { parent, trigger, dryRun } = job;
  const summary = {
    ...{ id, state, counts, kind, title, site, profile, conversation, asker, approver, reason, pausedFor },
    ...{ parent, trigger, dryRun, screenshot: job.screenshot?.path },
    ...{ createdAt: isoTime(job.createdAt), approvedAt: isoTime(job.approvedAt), endedAt: isoTime(job.endedAt) },
  };
  if (!withRows) return summary;
  const rows = Array.from(journal.rows.entries(numberOfJob(id)), (entry) => {
    const { sentAt: _, ...row } = publicRow(entry);
    return row;
  });
  const { warnings, files } = previewOf(journal, job);
  return { ...summary, rows, warnings, files, unmatched: journal.part(id, "unmatched") ?? [] };
}

/** Each row's before and after, with who asked, who approved and when; then a table's lines that matched no row. */
export function* jobCsv(journal: Journal, job: Job): Generator<string> {
  const fields = fieldNames(job.bundle.recipe);
  const valueTitles = fields.flatMap((name) => [`${name} before`, `${name} after`]);
  const titles = ["key", "label", "state", ...(fields.length > 0 ? valueTitles : ["arguments"]), "reason", "found"];
  yield csvHeader([...titles, "sent at", "settled by", "job", "asked by", "asked at", "approved by", "approved at"]);

  const people = [job.id, job.asker, isoTime(job.createdAt), job.approver, isoTime(job.approvedAt)];
  const line = (row: Omit<Row, "state">, state: string): string => {
    const values = fields.length > 0 ? fields.flatMap((name) => [row.before[name], row.after[name]]) : [row.args];
    return csvLine([
      row.key,
      row.label,
      state,
      ...values,
      row.reason,
      row.found,
      isoTime(row.sentAt),
      row.settledBy,
      ...people,
    ]);
  };
  for (const row of journal.rows.entries(numberOfJob(job.id)))
    yield line({ ...publicRow(row), args: row.args }, row.state);
  for (const unmatched of journal.part(job.id, "unmatched") ?? []) yield line(rowOf(unmatched), "unmatched");
}

function rowOf({ row, key, file = "the table", text, near }: Unmatched): Omit<Row, "state"> {
  const hint = near ? `; it nearly matches ${near.value} (${near.label})` : "";
  const reason = `line ${row} of ${file} ${key === "" ? "names" : "matches"} no row${hint}`;
  return { key, label: text ?? "", before: {}, after: {}, reason };
}
