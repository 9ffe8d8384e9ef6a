import { type Code, type Language, worded } from "../../messages/index.ts";
import { riskOf } from "../../skills/index.ts";
import { findingsOf } from "../context.ts";
import type { Job, Preview, Row, RowState, Values } from "../job.ts";
import { type Findings, type Journal, numberOfJob } from "../journal/journal.ts";
import { publicRow } from "../journal/rows.ts";
import { type Bundle, skillOf } from "../recipe/bundle.ts";
import { fieldNames } from "../recipe/change.ts";
import { canReadBack, isRepeatable, isUndoable } from "../recipe/safety.ts";
import { moneyWarnings } from "./money.ts";

const SHOWN = 10;
/** Warnings that only the person can judge, or that say what the recipe asked for. */
const SETTLED = new Set<Code>(["plan.repeatsAdd", "join.filtered", "join.countedOnce"]);

export function previewOf(journal: Journal, job: Job, language?: Language): Preview {
  const { bundle } = job;
  const findings = findingsOf(journal, job);
  const { warnings, call } = findings;
  const skill = bundle.recipe.action && skillOf(bundle, bundle.recipe.action);
  const summary = journal.part(job.id, "summary") ?? { fields: [] };
  const money = skill ? moneyWarnings(summary.fields, bundle.resource, language ?? "en") : [];
  const unmatched = journal.part(job.id, "unmatched") ?? [];
  const first = (...states: RowState[]): Row[] =>
    journal.rows.list(numberOfJob(job.id), { states, limit: SHOWN }).map((row) => publicRow(row, language));
  return {
    rows: first("pending", "sending", "done", "failed", "unknown"),
    skipped: job.counts.skipped > 0 ? first("skipped") : [],
    ...summary,
    inputs: plainInputs(job, findings),
    endpoint: skill && { skill: skill.id, method: skill.api.method, path: skill.api.path },
    risk: skill ? riskOf(skill) : "safe",
    undoable: isUndoable(bundle.recipe, findings),
    warnings: [...money, ...warnings, ...(skill ? cautions(bundle, findings) : [])].map((text) =>
      worded(text, language),
    ),
    files: findings.files ?? [],
    unmatched: { count: unmatched.length, first: unmatched.slice(0, SHOWN) },
    call,
  };
}

/** Whether the card has a warning that another recipe might do away with. */
export function hasMendableWarning(journal: Journal, job: Job): boolean {
  const settled = findingsOf(journal, job).warnings.filter(
    (text) => typeof text === "object" && SETTLED.has(text.code),
  );
  return previewOf(journal, job).warnings.length > settled.length;
}

function plainInputs({ origin, bundle }: Job, { scope }: Findings): Values {
  const plain = origin === "recipe" ? bundle.recipe.inputs.filter(({ type }) => type !== "table") : [];
  const values = plain.map(({ name }) => [name, scope.variables[name]]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

function* cautions(bundle: Bundle, findings: Findings): Generator<string> {
  const { unsent } = findings;
  const { recipe } = bundle;
  if (unsent.length > 0) yield `The action does not send the new value of ${unsent.join(", ")}.`;
  if (!isRepeatable(bundle, findings)) {
    yield "Unsafe to repeat: a write that gets no clear answer is not sent again, and is left for you to check.";
  }
  if (recipe.read || fieldNames(recipe).length === 0) return;
  yield canReadBack(recipe)
    ? "Rows are read only at the start and the end, so a change made while the job runs may be overwritten."
    : "Rows cannot be read first, so a change made since they were listed may be overwritten.";
  const filter = fieldNames(recipe).find((name) => Object.hasOwn(recipe.source.args, name));
  if (filter) yield `The source filters by ${filter}: with no read, a row that leaves the listing cannot be undone.`;
}
