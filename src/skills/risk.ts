import { isExpression, isRecord, usesVariable } from "../expressions/index.ts";
import type { Skill } from "./format/skill.ts";

export type Risk = NonNullable<Skill["meta"]["riskLevel"]>;

const RISK_OF_METHOD = {
  GET: "safe",
  POST: "moderate",
  PUT: "moderate",
  PATCH: "moderate",
  DELETE: "dangerous",
} as const;

export function riskOf({ api, meta }: Skill): Risk {
  return meta.riskLevel ?? RISK_OF_METHOD[api.method];
}

export function needsApproval(skill: Skill): boolean {
  const risk = riskOf(skill);
  return risk === "dangerous" || (skill.meta.requireConfirm ?? risk === "moderate");
}

/** A write goes through a job, and is never repeated blindly. A safe POST, such as a search, is a read. */
export function isWrite(skill: Skill): boolean {
  return riskOf(skill) !== "safe" || (skill.api.method !== "GET" && skill.api.method !== "POST");
}

export function usesIdempotencyKey({ api }: Skill): boolean {
  return usesVariable([api.headers, api.body ?? null], "idempotencyKey");
}

/** A skill as the model may have it: a write is at least as risky as its method, and keeps its card. */
export function withoutWaivers(skill: Skill): Skill {
  const stated = riskOf(skill);
  const least = isGraphqlQuery(skill) ? "safe" : RISK_OF_METHOD[skill.api.method];
  const riskLevel = stated === "dangerous" || least === "safe" ? stated : least;
  return riskLevel === "safe" ? skill : { ...skill, meta: { ...skill.meta, riskLevel, requireConfirm: true } };
}

/** The one POST that code can tell is a read: a fixed GraphQL document with no mutation in it. */
export function isGraphqlQuery({ api }: { api: { method: unknown; body?: unknown } }): boolean {
  if (api.method !== "POST" || !isRecord(api.body)) return false;
  const { query, variables: _variables, operationName: _name, ...rest } = api.body;
  if (typeof query !== "string" || isExpression(query) || Object.keys(rest).length > 0) return false;
  return /^\s*(query\b[^{]*)?\{\s*\w/.test(query) && !/\bmutation\b/.test(query);
}
