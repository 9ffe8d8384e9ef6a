export { bindingMatches, hostsOf, siteOf } from "./binding.ts";
export { SkillCaller } from "./call/caller.ts";
export { parametersSchema } from "./format/json-schema.ts";
export type { Parameter } from "./format/parameter.ts";
export { parseSkills, type SkillFile, type Toolkit } from "./format/parse.ts";
export { idSchema, type Skill, type SkillInput, skillSchema } from "./format/skill.ts";
export type { ImportedFile } from "./import/index.ts";
export { type Listed, Listing, type ListOptions } from "./listing.ts";
export { extentOf } from "./one-page.ts";
export { readPages } from "./paging.ts";
export { extract, recordsOf } from "./reply/records.ts";
export { checkArguments } from "./request/arguments.ts";
export { buildRequest, type SkillRequest } from "./request/build.ts";
export {
  isWrite,
  needsApproval,
  postsForm,
  type RiskLevel,
  riskOf,
  usesIdempotencyKey,
  withoutWaivers,
} from "./risk.ts";
export {
  type CallOptions,
  type Failure,
  type Ok,
  type Outcome,
  SiteError,
  type SiteOptions,
  type Sites,
} from "./sites.ts";
export { SkillStore } from "./store/skill-store.ts";
