import { mask, maskField } from "../../config/mask.ts";
import { type Code, type Language, type Text, worded } from "../../messages/index.ts";
import { findingsOf } from "../context.ts";
import type { Job, Preview, Row, RowState, Values } from "../job.ts";
import { type Findings, type Journal, numberOfJob } from "../journal/journal.ts";
import { publicRow } from "../journal/rows.ts";
import { factsOf } from "./facts.ts";
import type { FieldSummary } from "./field-tally.ts";
import { moneyWarnings } from "./money.ts";

const SHOWN = 10;
/** Warnings that only the person can judge, or that say what the recipe asked for. */
const SETTLED = new Set<Code>(["plan.repeatsAdd", "join.filtered", "join.countedOnce"]);

export function previewOf(journal: Journal, job: Job, language?: Language): Preview {
  const { bundle } = job;
  const findings = findingsOf(journal, job);
  const { warnings, call } = findings;
  const { cautions, ...facts } = factsOf(journal, job);
  const summary = journal.part(job.id, "summary") ?? { fields: [] };
  const money = facts.endpoint ? moneyWarnings(summary.fields, bundle.resource, language ?? "en") : [];
  const unmatched = journal.part(job.id, "unmatched") ?? [];
  const first = (...states: RowState[]): Row[] =>
    journal.rows.list(numberOfJob(job.id), { states, limit: SHOWN }).map((row) => publicRow(row, language));
  return {
    rows: first("pending", "sending", "done", "failed", "unknown"),
    skipped: job.counts.skipped > 0 ? first("skipped") : [],
    ...summary,
    fields: summary.fields.map(maskedField),
    inputs: plainInputs(job, findings),
    ...mask(facts),
    warnings: [...money, ...warnings, ...cautions].map((text) => mask(worded(text, language))),
    files: findings.files ?? [],
    matching: (findings.matching ?? []).map((text) => worded(text, language)),
    newLines: findings.newLines ?? 0,
    unmatched: { count: unmatched.length, first: unmatched.slice(0, SHOWN) },
    // The arguments are the asker's own, and Edit plans from them again.
    call: call && { ...mask(call), args: call.args },
  };
}

/** Whether the card has a warning that another recipe might do away with. */
export function hasMendableWarning(journal: Journal, job: Job): boolean {
  const isSettled = (text: Text): boolean => typeof text === "object" && "code" in text && SETTLED.has(text.code);
  if (!findingsOf(journal, job).warnings.every(isSettled)) return true;
  const fields = journal.part(job.id, "summary")?.fields ?? [];
  // An action with no values, such as a create, is unsafe to repeat however the recipe is written.
  if (fields.length === 0) return false;
  const { endpoint, cautions } = factsOf(journal, job);
  const money = endpoint ? [...moneyWarnings(fields, job.bundle.resource, "en")] : [];
  return money.length + cautions.length > 0;
}

function maskedField(field: FieldSummary): FieldSummary {
  const { name, addition } = field;
  return mask(addition ? { ...field, addition: { ...addition, text: maskField(name, addition.text) } } : field);
}

/** A job's inputs without its tables, with their secrets masked. */
export function plainInputs({ origin, bundle }: Job, { scope }: Findings): Values {
  const plain = origin === "recipe" ? bundle.recipe.inputs.filter(({ type }) => type !== "table") : [];
  const values = plain.map(({ name }) => [name, scope.variables[name]]);
  return mask(Object.fromEntries(values.filter(([, value]) => value !== undefined)));
}
