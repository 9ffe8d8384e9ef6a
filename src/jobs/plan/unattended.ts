import { messageOf } from "../../errors.ts";
import { message, type Text } from "../../messages/index.ts";
import type { Context } from "../context.ts";
import type { Header, Job, Limits, Preview } from "../job.ts";
import { isDiskError } from "../journal/disk.ts";
import { numberOfJob } from "../journal/journal.ts";
import type { Entry } from "../journal/rows.ts";
import { distance, numberOf, shown } from "../recipe/values.ts";
import { completePlan } from "./complete.ts";
import { fillFromRecipe } from "./fill.ts";
import { moneyNeedsAPerson } from "./money.ts";
import { previewOf } from "./preview.ts";

/** Plans a queued job. It then runs by itself if it was approved to and keeps within its limits, or else asks. */
export async function planUnattended(context: Context, job: Job, signal: AbortSignal): Promise<void> {
  const { journal, clock } = context;
  const decide = (planned: Job): Partial<Header> => {
    if (!job.auto) return {};
    const { limits } = job.auto;
    const reason =
      reasonToAsk(planned, previewOf(journal, planned), limits) ??
      (limits.maxChange === undefined ? undefined : unmeasured(journal.rows.entries(numberOfJob(job.id))));
    return reason ? { reason } : { state: "running", approver: job.auto.approver, approvedAt: clock.now() };
  };
  // A crash may have left part of an earlier plan.
  journal.rows.clear(numberOfJob(job.id));
  try {
    const findings = await fillFromRecipe(context, job, signal);
    signal.throwIfAborted();
    completePlan(context, job, findings, decide);
  } catch (error) {
    journal.rows.clear(numberOfJob(job.id));
    signal.throwIfAborted();
    if (isDiskError(error)) throw error;
    journal.update(job.id, { state: "failed", reason: messageOf(error), endedAt: clock.now() });
  }
}

function reasonToAsk({ counts, bundle }: Job, preview: Preview, { maxRows, maxChange }: Limits): Text | undefined {
  const { risk, largest, fields } = preview;
  if (risk === "dangerous") return "A dangerous action never runs by itself.";
  if (counts.pending > maxRows) return `${counts.pending} rows would change; the limit is ${maxRows}.`;
  if (largest && maxChange !== undefined && largest.size > maxChange) {
    return `${largest.field} of ${largest.label} would move by ${largest.size}; the limit is ${maxChange}.`;
  }
  return moneyNeedsAPerson(fields, bundle.resource) ? message("money.asks") : undefined;
}

/** A number that becomes `1,200` or `1e6` may move any distance once the site has read it. */
function unmeasured(rows: Iterable<Entry>): string | undefined {
  for (const { state, label, before, after } of rows) {
    if (state !== "pending") continue;
    for (const [field, value] of Object.entries(after)) {
      if (numberOf(before[field]) === undefined || distance(before[field], value) !== undefined) continue;
      return `${field} of ${label} would become ${shown(value)}, which cannot be measured against the limit.`;
    }
  }
  return undefined;
}
