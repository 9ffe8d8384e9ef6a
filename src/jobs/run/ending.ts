import { MINUTE, SECOND } from "../../clock.ts";
import type { Attachment } from "../../config/files.ts";
import { messageOf } from "../../errors.ts";
import type { Context } from "../context.ts";
import type { Job } from "../job.ts";
import { numberOfJob } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { skillOf } from "../recipe/bundle.ts";
import { callsOf } from "../recipe/schema.ts";
import { answerOf, doubtsOf, unsent } from "./checker.ts";
import { deadline } from "./deadline.ts";
import { Writer } from "./writer.ts";

const TIME_TO_CHECK = MINUTE;
const TIME_FOR_SCREENSHOT = 20 * SECOND;

/** A cancelled job is never resumed, so each row that it left `sending` gets a last check. Nothing is sent. */
export async function closeOpenRows(context: Context, job: Job, stop: AbortSignal): Promise<void> {
  const open = [...context.journal.rows.pages(numberOfJob(job.id), "sending")].flat();
  if (open.length === 0) return;
  const writer = new Writer(context, job);
  using time = deadline(context.clock, TIME_TO_CHECK);
  const signal = AbortSignal.any([stop, time.signal]);
  let obstacle: string | undefined;
  const close = async (row: PlannedRow): Promise<PlannedRow> => {
    try {
      if (obstacle === undefined) return withoutRepeat((await writer.checker.byReading(row, signal)).row);
    } catch (error) {
      stop.throwIfAborted();
      obstacle = signal.aborted ? "the site took too long" : messageOf(error);
    }
    return { ...row, state: "unknown", reason: `it was sent, and could not be checked: ${obstacle}` };
  };
  for (const row of open) writer.save(await close(row));
}

function withoutRepeat(row: PlannedRow): PlannedRow {
  if (row.state !== "sending") return row;
  if (doubtsOf(row) === 0) return unsent(row);
  return { ...row, state: "unknown", reason: `${answerOf(row).message}; the write may still arrive` };
}

/** The site's page after a bulk job that wrote to it. A report goes out without one rather than not at all. */
export async function reportScreenshot(context: Context, job: Job, stop: AbortSignal): Promise<Attachment | undefined> {
  const { counts, bundle } = job;
  if (job.origin === "call" || !bundle.recipe.action || counts.done + counts.unknown + counts.failed === 0) return;
  const action = skillOf(bundle, bundle.recipe.action);
  const others = callsOf(bundle.recipe).map(([, call]) => skillOf(bundle, call));
  const skill = [action, ...others].find(({ api }) => api.page && api.baseUrl === action.api.baseUrl) ?? action;
  using time = deadline(context.clock, TIME_FOR_SCREENSHOT);
  const signal = AbortSignal.any([stop, time.signal]);
  const late = new Promise<undefined>((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
  try {
    return await Promise.race([context.requests(job.profile).screenshot(skill, signal), late]);
  } catch (error) {
    context.log.warn({ job: job.id, error: messageOf(error) }, "The report's screenshot failed");
    return undefined;
  }
}
