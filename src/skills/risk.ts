import { isExpression, isRecord, usesVariable } from "../expressions/index.ts";
import type { Skill } from "./format/skill.ts";

export type RiskLevel = NonNullable<Skill["meta"]["riskLevel"]>;

const RISK_OF_METHOD = {
  GET: "safe",
  POST: "moderate",
  PUT: "moderate",
  PATCH: "moderate",
  DELETE: "dangerous",
} as const;

const OVERRIDE = /^(_method|x-(http-)?method(-override)?)$/i;
const GRAPHQL_ADDRESS = /^[^?#]*\/(graphql(\.json)?|gql|[a-z]+-api)\/?$/i;

export function riskOf({ api, meta }: Skill): RiskLevel {
  return meta.riskLevel ?? RISK_OF_METHOD[api.method];
}

export function needsApproval(skill: Skill): boolean {
  const risk = riskOf(skill);
  return risk === "dangerous" || (skill.meta.requireConfirm ?? risk === "moderate");
}

/** Whether a call changes the site, and so must go through a job. A safe POST, such as a search, is a read. */
export function isWrite(skill: Skill): boolean {
  return riskOf(skill) !== "safe" || (skill.api.method !== "GET" && skill.api.method !== "POST");
}

/** Such a write posts the form that was read just before it, if the site was asked for no other page in between. */
export function postsForm(skill: Skill): boolean {
  return skill.html?.form !== undefined && isWrite(skill);
}

export function usesIdempotencyKey({ api }: Skill): boolean {
  return usesVariable([api.headers, api.body ?? null], "idempotencyKey");
}

/**
 * Takes the waivers out of a skill that the model wrote: a write is at least as risky as its method, and always asks.
 */
export function withoutWaivers(skill: Skill): Skill {
  const stated = riskOf(skill);
  const least = leastRiskOf(skill);
  const riskLevel = stated === "dangerous" || least === "safe" ? stated : least;
  return riskLevel === "safe" ? skill : { ...skill, meta: { ...skill.meta, riskLevel, requireConfirm: true } };
}

function leastRiskOf(skill: Skill): RiskLevel {
  const { method, baseUrl = "", path, headers } = skill.api;
  const outside = skill.parameters.filter(({ location }) => location !== "body");
  const names = [...Object.keys(headers), ...skill.parameters.map(({ name, sentAs }) => sentAs ?? name)];
  // Frameworks take the real method from these, so it could be any.
  if ([...names, ...(URL.parse(path, "http://site")?.searchParams.keys() ?? [])].some((name) => OVERRIDE.test(name))) {
    return "dangerous";
  }
  // Any other endpoint would ignore the document and act, and one in the address would replace it.
  const toGraphql = outside.length === 0 && GRAPHQL_ADDRESS.test(baseUrl + path);
  return toGraphql && isGraphqlQuery(skill) ? "safe" : RISK_OF_METHOD[method];
}

/** Whether the body is a fixed GraphQL document with no mutation in it: the one POST that code can tell is a read. */
export function isGraphqlQuery({ api }: { api: { method: unknown; body?: unknown } }): boolean {
  if (api.method !== "POST" || !isRecord(api.body)) return false;
  const { query, variables: _variables, operationName: _name, ...rest } = api.body;
  if (typeof query !== "string" || isExpression(query) || Object.keys(rest).length > 0) return false;
  return /^\s*(query\b[^{]*)?\{\s*\w/.test(query) && !/\bmutation\b/.test(query);
}
