import { isRecord } from "../../expressions/index.ts";
import { message, type Text } from "../../messages/index.ts";
import type { Job, Preview } from "../job.ts";
import { type Journal, numberOfJob } from "../journal/journal.ts";
import { distance, numberOf, sameValue, shown } from "../recipe/values.ts";
import { otherLabels } from "./known-rows.ts";
import { moneyNeedsAPerson } from "./money.ts";
import { previewOf } from "./preview.ts";

interface Plan {
  journal: Journal;
  job: Job;
  preview: Preview;
}

type Check = (plan: Plan) => Text | undefined;

/** Doubts about the plan itself. They are on its card even where every run asks. */
const DOUBTS: Check[] = [({ job }) => job.asks, ({ journal, job }) => otherLabels(journal, job)];
/** What a run that was approved to go by itself must not do. */
const BOUNDS: Check[] = [pastLimits, risk];

/** Why a schedule's or a hook's plan must wait for a person: the first check that objects. */
export function reasonToAsk(journal: Journal, job: Job): Text | undefined {
  const plan = { journal, job, preview: previewOf(journal, job) };
  const checks = job.auto ? [...DOUBTS, ...BOUNDS] : DOUBTS;
  return checks
    .values()
    .map((check) => check(plan))
    .find(Boolean);
}

function risk({ job, preview }: Plan): Text | undefined {
  if (preview.risk === "dangerous") return message("asks.dangerous");
  return moneyNeedsAPerson(preview.fields, job.bundle.resource) ? message("money.asks") : undefined;
}

function pastLimits(plan: Plan): Text | undefined {
  const { maxRows = 0, maxChange: limit } = plan.job.auto?.limits ?? {};
  const rows = plan.job.counts.pending;
  if (rows > maxRows) return message("asks.manyRows", { rows: `${rows}`, limit: `${maxRows}` });
  if (limit === undefined) return undefined;
  const { largest, fields } = plan.preview;
  if (fields.length === 0) return message("asks.noValues", { limit: `${limit}` });
  if (!largest || largest.size <= limit) return unmeasured(plan);
  const { field, label, size } = largest;
  return message("asks.largeChange", { field, label, size: `${size}`, limit: `${limit}` });
}

/** A number that becomes `1,200` or `1e6`, or sits inside a record, may move any distance once the site has read it. */
function unmeasured({ journal, job }: Plan): Text | undefined {
  for (const { state, label, before, after } of journal.rows.entries(numberOfJob(job.id))) {
    if (state !== "pending") continue;
    for (const [field, value] of Object.entries(after)) {
      const old = before[field];
      if (sameValue(old, value) || distance(old, value) !== undefined) continue;
      const isNumeric = numberOf(old) !== undefined || numberOf(value) !== undefined || holdsNumber(value);
      if (isNumeric) return message("asks.unmeasured", { field, label, value: shown(value) });
    }
  }
  return undefined;
}

function holdsNumber(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(holdsNumber);
  return isRecord(value) && Object.values(value).some((part) => numberOf(part) !== undefined || holdsNumber(part));
}
