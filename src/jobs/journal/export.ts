import { csvHeader, csvLine } from "../../datastore/index.ts";
import { findingsOf } from "../context.ts";
import type { Job, Row, Unmatched } from "../job.ts";
import { plainInputs, previewOf } from "../plan/preview.ts";
import { fieldNames } from "../recipe/operation.ts";
import { observedIn } from "../run/run.ts";
import { type Journal, numberOfJob } from "./journal.ts";
import { publicRow } from "./rows.ts";

const isoTime = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString();

/** A job as `--json` prints it. */
export function jobJson(journal: Journal, job: Job, withRows: boolean): Record<string, unknown> {
  const { id, state, counts, kind, title, site, profile, conversation, asker, approver, reason, pausedFor } = job;
  const { parent, trigger, dryRun, timing, endJob } = job;
  const summary = {
    ...{ id, state, counts, kind, title, site, profile, conversation, asker, approver, reason, pausedFor },
    inputs: plainInputs(job, findingsOf(journal, job)),
    ...{ parent, trigger, dryRun, screenshot: job.screenshot?.path },
    ...{
      at: isoTime(timing?.at),
      until: isoTime(timing?.until),
      kept: timing?.outcome === "kept" || undefined,
      endJob,
    },
    ...{ createdAt: isoTime(job.createdAt), approvedAt: isoTime(job.approvedAt), endedAt: isoTime(job.endedAt) },
  };
  if (!withRows) return summary;
  const rows = Array.from(journal.rows.entries(numberOfJob(id)), (entry) => {
    const { sentAt: _, op, ...row } = publicRow(entry);
    return { ...row, before: op === "create" ? null : row.before, after: op === "delete" ? null : row.after };
  });
  const { warnings, files, matching, checked, undoable, changedBySite, emptied } = previewOf(journal, job);
  return {
    ...summary,
    rows,
    warnings,
    checked,
    undoable,
    changedBySite,
    emptied,
    files,
    matching,
    unmatched: journal.part(id, "unmatched") ?? [],
  };
}

/** Each row's before and after, with who asked, who approved and when; then a table's lines that matched no row. */
export function* jobCsv(journal: Journal, job: Job): Generator<string> {
  const { recipe, resource } = job.bundle;
  const { steps = [], also = [] } = findingsOf(journal, job);
  const isWhole = resource && steps.some((step) => !step.startsWith("update"));
  const restored = journal.part(job.id, "summary")?.fields.map(({ name }) => name) ?? [];
  const fields = isWhole ? Object.keys(resource.fields) : [...new Set([...fieldNames(recipe), ...restored])];
  const extras = {
    ...(also.length > 0 && { "also sends": (row: Omit<Row, "state">) => row.also }),
    ...(observedIn(journal, job).emptied.length > 0 && { emptied: (row: Omit<Row, "state">) => row.lost }),
  };
  const valueTitles = fields.flatMap((name) => [`${name} before`, `${name} after`]);
  const titles = ["key", "label", "state", ...(fields.length > 0 ? valueTitles : ["arguments"]), "reason", "found"];
  yield csvHeader([
    ...titles,
    "sent at",
    "settled by",
    "job",
    "asked by",
    "asked at",
    "approved by",
    "approved at",
    ...Object.keys(extras),
  ]);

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
      ...Object.values(extras).map((cell) => cell(row)),
    ]);
  };
  for (const row of journal.rows.entries(numberOfJob(job.id))) yield line(publicRow(row), row.state);
  for (const unmatched of journal.part(job.id, "unmatched") ?? []) yield line(rowOf(unmatched), "unmatched");
}

function rowOf({ row, key, file = "the table", text, near }: Unmatched): Omit<Row, "state"> {
  const hint = near ? `; it nearly matches ${near.value} (${near.label})` : "";
  const reason = `line ${row} of ${file} ${key === "" ? "names" : "matches"} no row${hint}`;
  return { key, label: text ?? "", before: {}, after: {}, reason };
}
