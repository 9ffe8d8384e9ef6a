import { saveFile } from "../config/files.ts";
import { InputError } from "../errors.ts";
import type { Choice, Job } from "../jobs/index.ts";
import type { Language } from "../messages/index.ts";
import type { Caller } from "./call.ts";
import { riskOfPlanning } from "./definitions/plan-batch.ts";
import type { ToolParts } from "./parts.ts";
import type { Risk } from "./policy.ts";
import type { Output } from "./tool.ts";
import { briefly, counted, ROWS_SHOWN } from "./wording/index.ts";

const NAMES_TOLD = 5;

/** The conversation's latest plan that waits for approval. */
export function openPlanOf({ jobs }: Pick<ToolParts, "jobs">, { conversation }: Caller): string {
  const [plan] = jobs.list({ conversation, states: ["planned"], limit: 1 });
  if (!plan) throw new InputError("No plan waits for approval here. Make one with plan_batch.");
  return plan.id;
}

/** A viewer may leave rows out only of their own plan. A `where` reads the rows again, which may need approval. */
export function riskOfLeavingOut(
  { asker, bundle }: Job,
  { where }: Choice,
  { person }: Caller,
  language: Language,
): Risk {
  const reading = where ? riskOfPlanning(bundle, {}, language) : undefined;
  return reading?.kind === "ask" ? reading : { kind: asker === person ? "none" : "operator" };
}

/** Takes rows out of an open plan. Its card follows by itself, and its file is sent again. */
export async function leaveOut(
  parts: Pick<ToolParts, "jobs" | "home">,
  id: string,
  choice: Choice,
  signal: AbortSignal,
): Promise<Output> {
  const { jobs, home } = parts;
  if (!choice.where && !choice.keys?.length) throw new InputError("leave_out: give where or keys");
  const keys = new Set(await jobs.choose(id, choice, signal));
  const rows = jobs.rows(id, { states: ["pending"] });
  const names = (isChosen: boolean): string =>
    rows
      .filter(({ key }) => keys.has(key) === isChosen)
      .slice(0, NAMES_TOLD)
      .map(({ label }) => briefly(label))
      .join("; ");
  if (keys.size === 0) throw new InputError(`That matches no row of ${id}, whose rows are such as: ${names(false)}.`);
  if (keys.size === rows.length)
    throw new InputError(`That matches every row of ${id}. Narrow it, or cancel the plan.`);
  const { counts, site } = jobs.leaveOut(id, [...keys]);
  const text = `Left out ${counted(keys.size, "row")}, such as: ${names(true)}. The card of ${id} now has ${counted(counts.pending, "row")}, and still waits for approval.`;
  const files = counts.pending > ROWS_SHOWN ? [saveFile(home, "document", "plan.csv", [...jobs.csv(id)].join(""))] : [];
  return { text, files, read: site };
}
