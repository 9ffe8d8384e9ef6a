import type { Job, Preview, Row } from "../../jobs/index.ts";
import type { Question } from "../policy.ts";
import { briefly, counted, exactly, fieldsOf, hostOf, oneLine } from "./values.ts";

const ROWS_SHOWN = 5;
const SKIPPED_SHOWN = 3;

export function jobName({ title, site }: Job): string {
  return oneLine(title, 100) + (site ? ` on ${hostOf(site)}` : "");
}

export function rowName({ label, key }: Pick<Row, "label" | "key">): string {
  return oneLine(label || key, 50);
}

function rowChange({ before, after, args = {} }: Row): string {
  const changed = Object.keys(after).filter((name) => !Bun.deepEquals(before[name], after[name]));
  const parts =
    changed.length > 0
      ? changed.map((name) => `${oneLine(name, 60)} ${briefly(before[name])} → ${briefly(after[name])}`)
      : Object.entries(args).map(([name, value]) => `${name} ${briefly(value)}`);
  return parts.join(" · ");
}

/** What a job will do, in words. `wholeIn` names the place that has every row. */
export function describePlan(job: Job, preview: Preview, wholeIn?: string): Question {
  const { call, endpoint, risk, undoable, warnings } = preview;
  const undo = undoable ? "can be undone" : "cannot be undone";
  const footer = warnings.map((warning) => `⚠️ ${warning}`);
  if (call) {
    const { method, url, body } = call.request;
    const sent = body === undefined ? [] : [{ name: "Body sent", value: exactly(body) }];
    const fields = [...fieldsOf(call.args), ...sent];
    return {
      title: jobName(job),
      level: risk,
      lines: [`${method} ${url}`],
      fields,
      footer: [...footer, `${risk} · ${undo} · ${job.id}`],
    };
  }
  const rows = preview.rows.slice(0, ROWS_SHOWN);
  const more = job.counts.pending - rows.length;
  return {
    title: `${jobName(job)}: ${counted(job.counts.pending, "row")} will change`,
    level: risk,
    lines: [originLine(job), job.reason, summaryLine(preview), largestLine(preview)].filter(
      (line) => !!line,
    ) as string[],
    table: rows.map((row) => [rowName(row), rowChange(row)]),
    footer: [
      ...(more > 0 ? [`… and ${more} more${wholeIn ? ` in ${wholeIn}` : ""}`] : []),
      ...leftOutLines(job, preview),
      ...footer,
      [...(endpoint ? [`${endpoint.method} ${endpoint.path}`] : []), risk, undo, job.id].join(" · "),
    ],
  };
}

export function originLine({ trigger }: Job): string | undefined {
  if (!trigger) return undefined;
  return `From ${trigger.kind} ${trigger.id}${trigger.late ? ", late: the gateway was down at its time" : ""}`;
}

function summaryLine({ fields }: Preview): string {
  const parts = fields
    .filter(({ rows }) => rows > 0)
    .map(({ name, kind, same, rows }) => {
      if (same === undefined) return `${name} changes in ${counted(rows, "row")}`;
      return kind === "add" ? `${name} ${Number(same) < 0 ? "" : "+"}${same} each` : `${name} → ${briefly(same)}`;
    });
  return parts.join(" · ");
}

function largestLine({ largest }: Preview): string | undefined {
  if (!largest) return undefined;
  return `Largest change: ${rowName(largest)}, ${largest.field} ${briefly(largest.before)} → ${briefly(largest.after)}`;
}

export function unmatchedLines({ unmatched }: Preview): string[] {
  if (unmatched.count === 0) return [];
  const first = unmatched.first.slice(0, ROWS_SHOWN).map(({ key, row }) => `${oneLine(key, 40)} (line ${row})`);
  const more = unmatched.count > first.length ? ", …" : "";
  return [`${counted(unmatched.count, "line")} of the table matched no row: ${first.join(", ")}${more}`];
}

function leftOutLines({ counts }: Job, preview: Preview): string[] {
  const reasons = preview.skipped.slice(0, SKIPPED_SHOWN).map((row) => `${rowName(row)}: ${briefly(row.reason, 200)}`);
  const skipped = counts.skipped > 0 ? [`${counted(counts.skipped, "row")} will be skipped:`, ...reasons] : [];
  return [...skipped, ...unmatchedLines(preview)];
}
