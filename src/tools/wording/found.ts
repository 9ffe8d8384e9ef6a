import { csvHeader, csvLine } from "../../datastore/index.ts";
import { dependenciesIn, isRecord } from "../../expressions/index.ts";
import { fieldNames, type Job, type Jobs, operationOf } from "../../jobs/index.ts";
import type { Language } from "../../messages/index.ts";
import { FieldWords } from "./fields.ts";
import { rowName } from "./names.ts";
import { selectionLines } from "./selection.ts";

export const FOUND_SHOWN = 10;
const MOST_VALUES = 4;

/** Whether a job has ended, and its rows are what a recipe that only reads has found. */
export function listsRows(job: Job): boolean {
  return job.state === "done" && job.origin === "recipe" && !operationOf(job.bundle).action;
}

/** The rows that were found, each with its name and the values that the condition tested or `set` worked out. */
export function foundLines(job: Job, jobs: Jobs, language: Language): string[] {
  const words = new FieldWords(job, language);
  const rows = jobs.rows(job.id, { states: ["done"], limit: FOUND_SHOWN });
  const records = [jobs.result(job.id, FOUND_SHOWN)].flat();
  const fields = testedFields(job, records).slice(0, MOST_VALUES);
  const lines = rows.map((row, at) => {
    const values = fields.map(
      (name) => `${words.title(name)} ${words.value(name, valueAt(records[at], name), row.currency)}`,
    );
    return `• ${[rowName(row), ...values].join(" · ")}`;
  });
  const count = job.counts.done - rows.length;
  return [
    ...selectionLines(job, jobs.preview(job.id, language), words),
    ...lines,
    ...(count > 0 ? [words.say("list.andMore", { count })] : []),
  ];
}

/** All the rows that `foundLines` shows the first of. */
export function foundCsv(job: Job, jobs: Jobs): string {
  const records = [jobs.result(job.id)].flat();
  const fields = testedFields(job, records);
  const lines = jobs
    .rows(job.id, { states: ["done"] })
    .map(({ key, label, code }, at) =>
      csvLine([key, label, code, ...fields.map((name) => valueAt(records[at], name))]),
    );
  return csvHeader(["key", "label", "code", ...fields]) + lines.join("");
}

function testedFields({ bundle: { recipe, resource } }: Job, records: unknown[]): string[] {
  const paths = dependenciesIn(recipe.where).flatMap(({ variable, names }) =>
    variable ? [] : [resource ? (names[0] ?? "") : names.join(".")],
  );
  const exists = (name: string): boolean =>
    resource ? Object.hasOwn(resource.fields, name) : records.some((record) => valueAt(record, name) !== undefined);
  return [...new Set([...paths, ...fieldNames(recipe)])].filter(exists);
}

/** A field by its own name or by a dotted path, which maps over the lists on its way. */
function valueAt(value: unknown, path: string): unknown {
  if (Array.isArray(value)) return value.map((item) => valueAt(item, path));
  if (!isRecord(value)) return undefined;
  const [first = "", ...rest] = path.split(".");
  return Object.hasOwn(value, path) || rest.length === 0 ? value[path] : valueAt(value[first], rest.join("."));
}
