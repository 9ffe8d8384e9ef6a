import { mask } from "../../config/mask.ts";
import { hasEnded, type Job, type Preview } from "../../jobs/index.ts";
import type { FieldWords } from "./fields.ts";
import { rowName } from "./names.ts";
import { briefly, oneLine, present, type Say } from "./values.ts";

const SKIPPED_SHOWN = 3;
const LINES_SHOWN = 5;

export function skippedLines(job: Job, { skipped }: Preview, words: FieldWords): string[] {
  if (job.counts.skipped === 0) return [];
  const reasons = skipped.slice(0, SKIPPED_SHOWN).map((row) => `${rowName(row)}: ${briefly(row.reason, 200)}`);
  return [words.say("plan.skipped", { records: words.records(job.counts.skipped), ended: hasEnded(job) }), ...reasons];
}

export function filesLine({ files }: Preview, say: Say): string | undefined {
  return files.length > 0 ? say("plan.files", { files: files.map((name) => oneLine(name, 80)).join(", ") }) : undefined;
}

/** The lines of a spreadsheet that no row matched, each with the row that it nearly matches. */
export function unmatchedLines({ unmatched: { count, first } }: Preview, say: Say, shown = LINES_SHOWN): string[] {
  if (count === 0) return [];
  const lines = first.slice(0, shown).map(({ row, key, text = "", near }) => {
    const line = say("unmatched.line", { key: briefly(mask(key || text)), line: row });
    return near ? say("unmatched.near", { line, value: briefly(near.value), label: oneLine(near.label, 50) }) : line;
  });
  const file = oneLine(first[0]?.file ?? "", 80) || say("unmatched.table");
  const more = count > lines.length && say("list.andMore", { count: count - lines.length });
  return present([say("unmatched.count", { count, file }), ...lines, more]);
}
