import { MINUTE, SECOND } from "../../clock.ts";
import type { Attachment } from "../../config/files.ts";
import { messageOf, textOfError } from "../../errors.ts";
import { message, type Text } from "../../messages/index.ts";
import type { JobContext } from "../context.ts";
import type { Job } from "../job.ts";
import { numberOfJob } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { chunksOf } from "../parallel.ts";
import { skillOf } from "../recipe/bundle.ts";
import { allCallsOf, operationOf } from "../recipe/operation.ts";
import { answerOf, doubtsOf, ended, isInFlight, unsent } from "./attempt.ts";
import { Checker } from "./checker.ts";
import { deadline } from "./deadline.ts";
import { runOf } from "./run.ts";

const TIME_TO_CHECK = MINUTE;
const TIME_FOR_SCREENSHOT = 20 * SECOND;

/** A cancelled job is never resumed, so each row that it left `sending` gets a last check. Nothing is sent. */
export async function closeOpenRows(context: JobContext, job: Job, stop: AbortSignal): Promise<void> {
  const open = [...context.journal.rows.pages(numberOfJob(job.id), "sending")].flat();
  if (open.length === 0) return;
  const run = runOf(context, job);
  const { change } = run;
  const checker = new Checker(run);
  using time = deadline(context.clock, TIME_TO_CHECK);
  const options = { signal: AbortSignal.any([stop, time.signal]), lanes: job.concurrency, readOnce: () => false };
  let obstacle: Text | undefined;
  const check = async (rows: PlannedRow[]): Promise<PlannedRow[]> => {
    try {
      if (obstacle === undefined) return (await checker.byReading(rows, options)).map(({ row }) => row);
    } catch (error) {
      stop.throwIfAborted();
      obstacle = options.signal.aborted ? message("row.tookTooLong") : textOfError(error);
    }
    return rows.map((row) => ended(change, row, "unknown", message("row.notChecked", { why: obstacle })));
  };
  const close = (checked: PlannedRow): PlannedRow => {
    if (doubtsOf(checked) > 0 && isInFlight(checked)) {
      return ended(change, checked, "unknown", message("row.mayStillArrive", { said: answerOf(checked).message }));
    }
    const row = isInFlight(checked) ? unsent(checked) : checked;
    return row.waiting ? ended(change, row, "failed", message("row.cancelledMidway")) : row;
  };
  run.save(open.filter((row) => !isInFlight(row)).map(close));
  const together = run.reader.records ? (change.recipe.read?.batch?.size ?? 1) : open.length;
  for (const rows of chunksOf(open.filter(isInFlight), together)) run.save((await check(rows)).map(close));
}

/** The site's page after a bulk job that wrote to it. A report goes out without one rather than not at all. */
export async function reportScreenshot(
  context: JobContext,
  job: Job,
  stop: AbortSignal,
): Promise<Attachment | undefined> {
  const { counts, bundle } = job;
  const write = operationOf(bundle).action;
  if (job.origin === "call" || !write || counts.done + counts.unknown + counts.failed === 0) return;
  const action = skillOf(bundle, write);
  const others = allCallsOf(bundle).map((call) => skillOf(bundle, call));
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
