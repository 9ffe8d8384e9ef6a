import {
  type Bundle,
  type FollowUpRequest,
  type Job,
  type Jobs,
  operationOf,
  type PlanRequest,
} from "../jobs/index.ts";
import type { Language } from "../messages/index.ts";
import { riskOfPlanning } from "./definitions/plan-batch.ts";
import type { Risk } from "./policy.ts";
import type { ToolContext } from "./tool.ts";

/** A plan that a person asks for by a button or a command. It is JSON, so that it can wait as a stored call. */
export type Planning =
  | ({ kind: "recipe" } & Omit<PlanRequest, "conversation" | "asker" | "profile">)
  | ({ kind: "undo" | "retry"; job: string } & Omit<FollowUpRequest, "conversation" | "asker">);

/** What a stored planning has in place of a tool's name. No tool or skill can be named so. */
export const PLANNING = "make a plan";

/** Planning writes nothing, so it asks only where it would read with a `requireConfirm` skill. */
export function riskOfPlan(jobs: Jobs, planning: Planning, language: Language): Risk {
  if (planning.kind === "recipe") return riskOfPlanning(planning.bundle, planning.inputs, language);
  const { bundle } = jobs.require(planning.job, planning.kind);
  return riskOfPlanning(planning.kind === "undo" ? readByUndo(bundle) : bundle, {}, language);
}

export function makePlan(
  jobs: Jobs,
  planning: Planning,
  { caller, signal, textTokens }: Omit<ToolContext, "toolbox">,
): Promise<Job> {
  const by = { conversation: caller.conversation, asker: caller.person, textTokens };
  if (planning.kind === "recipe") return jobs.plan({ ...planning, ...by, profile: caller.profile }, signal);
  const { kind, job, ...rest } = planning;
  return kind === "undo" ? jobs.undo(job, { ...rest, ...by }) : jobs.retry(job, { ...rest, ...by }, signal);
}

/** An undo reads its rows again, and makes no lookup. */
function readByUndo(bundle: Bundle): Bundle {
  if (bundle.resource) return bundle;
  const { read, source } = operationOf(bundle);
  return { ...bundle, skills: bundle.skills.filter(({ id }) => id === (read ?? source).skill) };
}
