import { z } from "zod";
import { readingSchema } from "../../datastore/index.ts";
import { apiSchema, pagingParameter, placeholdersOf } from "./api.ts";
import { normalPattern } from "./host-pattern.ts";
import { type Html, htmlSchema } from "./html.ts";
import { type Parameter, parameterSchema } from "./parameter.ts";

export const idSchema = z.string().regex(/^[\w-]{1,64}$/, "must be 1 to 64 letters, digits, _ or -");

const jsonPath = z.string().min(1);

const extractorSchema = z.object({
  name: z.string().min(1),
  path: jsonPath,
  description: z.string().optional(),
  transform: z.enum(["count", "first", "last", "flatten", "unique"]).optional(),
});

const responseSchema = z.object({
  type: z.enum(["json", "text", "blob", "csv", "html"]).default("json"),
  encoding: readingSchema.shape.encoding.describe("Of a csv reply whose Content-Type names none, or a wrong one"),
  extractors: z.array(extractorSchema).default([]),
  records: jsonPath.optional().describe("Where the row or rows are; default $"),
  error: jsonPath.optional().describe("A match makes a 200 a failure"),
  loggedOut: jsonPath.optional().describe("A match counts as a 401"),
  throttled: jsonPath.optional().describe("A match counts as a 429"),
  conflict: jsonPath.optional().describe("A match skips the row"),
  stored: z
    .boolean()
    .optional()
    .describe("A write's reply is the record as the site stored it, so no read need follow"),
});

const metaSchema = z.object({
  category: z.string().optional(),
  tags: z.array(z.string()).default([]),
  riskLevel: z.enum(["safe", "moderate", "dangerous"]).optional(),
  requireConfirm: z.boolean().optional(),
  rateLimit: z.object({ maxCalls: z.int().positive(), windowMs: z.number().positive() }).optional(),
});

const writtenSkill = z.object({
  id: idSchema,
  name: z.string().optional(),
  description: z.string().default("").describe("The model chooses by this"),
  version: z.string().default("1.0.0"),
  api: apiSchema,
  parameters: z.array(parameterSchema).default([]),
  response: responseSchema.prefault({}),
  html: htmlSchema.optional().describe("Where a page holds its rows, or its form"),
  meta: metaSchema.prefault({}),
  binding: z.object({ hostPatterns: z.array(z.string()).default([]) }).prefault({}),
});

type WrittenSkill = z.output<typeof writtenSkill>;

export const skillSchema = writtenSkill.transform(withHtmlDefaults).transform((skill) => ({
  ...skill,
  name: skill.name ?? skill.id,
  parameters: locatedParameters(skill),
  binding: { hostPatterns: hostPatternsOf(skill) },
}));

export type Skill = z.output<typeof skillSchema>;
export type SkillInput = z.input<typeof skillSchema>;
export type Extractor = z.output<typeof extractorSchema>;

/** A page's list always comes as `{ rows, total, next }`, so its skill need not say where those are. */
function withHtmlDefaults(skill: WrittenSkill): Omit<WrittenSkill, "html"> & { html?: Html } {
  const { api, response, html } = skill;
  if (!html) return skill;
  if (!html.list) return { ...skill, response: { ...response, type: "html" } };
  const paging = { total: "$.total", ...(api.paging ?? { type: "link", next: "$.next" }) };
  return { ...skill, api: { ...api, paging }, response: { records: "$.rows", ...response, type: "html" } };
}

/** Gives each parameter a location, and declares the paging parameter where the author did not. */
function locatedParameters({ api, parameters }: WrittenSkill): Parameter[] {
  const placeholders = placeholdersOf(api.path);
  const hasBody = api.body !== undefined || (api.method !== "GET" && api.method !== "DELETE");
  const locate = (name: string): Parameter["location"] =>
    placeholders.includes(name) ? "path" : hasBody ? "body" : "query";
  const located = parameters.map((parameter) => ({
    ...parameter,
    location: parameter.location ?? locate(parameter.name),
  }));
  const name = api.paging && pagingParameter(api.paging);
  if (!name || located.some((parameter) => parameter.name === name)) return located;
  const type = api.paging?.type === "cursor" ? "string" : "number";
  return [...located, { name, required: false, type, location: locate(name) }];
}

function hostPatternsOf({ api, binding }: WrittenSkill): string[] {
  const patterns = binding.hostPatterns.flatMap((pattern) => normalPattern(pattern) ?? []);
  return patterns.length === 0 && api.baseUrl ? [new URL(api.baseUrl).hostname] : [...new Set(patterns)];
}
