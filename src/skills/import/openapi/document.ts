import { unescape as percentDecode } from "node:querystring";
import { z } from "zod";
import { InputError } from "../../../errors.ts";
import { isRecord } from "../../../expressions/index.ts";

/** An optional text. Real files bend the standard, so a wrong value is dropped, not refused. */
export const prose = z
  .union([z.string(), z.number().transform(String)])
  .optional()
  .catch(undefined);

const servers = z
  .array(z.object({ url: z.string(), variables: z.record(z.string(), z.object({ default: prose })).optional() }))
  .optional();
const security = z.array(z.record(z.string(), z.array(z.string()).catch([]))).optional();
const unknowns = z.record(z.string(), z.unknown());

export const documentSchema = z.looseObject({
  info: z.looseObject({ title: prose, description: prose, version: prose }).catch({}),
  servers,
  host: prose,
  basePath: prose,
  schemes: z.array(z.string()).optional(),
  consumes: z.array(z.string()).optional(),
  produces: z.array(z.string()).optional(),
  security,
  securityDefinitions: unknowns.optional(),
  components: z.looseObject({ securitySchemes: unknowns.optional() }).nullish(),
  paths: unknowns.nullish(),
  webhooks: unknowns.optional(),
  "x-toolkit": z.object({ id: z.string(), description: z.string() }).nullish(),
  "x-resources": z.array(z.unknown()).optional(),
  "x-recipes": z.array(z.unknown()).optional(),
});

export const operationSchema = z.looseObject({
  operationId: prose,
  summary: prose,
  description: prose,
  tags: z.array(z.string()).optional().catch(undefined),
  servers,
  security,
  consumes: z.array(z.string()).optional(),
  produces: z.array(z.string()).optional(),
  parameters: z.array(z.unknown()).nullish(),
  requestBody: z.unknown().optional(),
  responses: unknowns.catch({}),
  "x-hostPatterns": z.array(z.string()).optional(),
  "x-riskLevel": z.enum(["safe", "moderate", "dangerous"]).optional(),
  "x-requireConfirm": z.boolean().optional(),
  "x-category": z.string().optional(),
  "x-tags": z.array(z.string()).optional(),
  "x-extractors": z.array(z.looseObject({ name: z.string(), path: z.string() })).optional(),
  "x-timeout": z.number().optional(),
  "x-headers": z.record(z.string(), z.string()).optional(),
  "x-pincer": unknowns.optional(),
});

export type Document = z.output<typeof documentSchema>;
export type OpenApiOperation = z.output<typeof operationSchema>;

export function isOutsideRef(node: unknown): boolean {
  return isRecord(node) && typeof node.$ref === "string" && !node.$ref.startsWith("#");
}

export const LONGEST_CHAIN = 20;

/**
 * Follows `$ref` inside the file, and never out of it. On our tests, `swagger-parser` 13 refuses a whole file for one
 * broken ref or else hides it, and `@scalar/openapi-parser` 0.29 makes a recursive schema's skill over twice as large.
 */
export function resolve(document: Document, node: unknown, steps = 0): Record<string, unknown> {
  if (!isRecord(node)) return {};
  const { $ref, ...rest } = node;
  if (typeof $ref !== "string") return node;
  if (isOutsideRef(node)) throw new InputError(`its $ref to ${$ref} leaves the file, and is not followed`);
  if (steps > LONGEST_CHAIN) throw new InputError(`its $ref to ${$ref} goes round in a circle`);
  return { ...resolve(document, targetOf(document, $ref), steps + 1), ...rest };
}

export function targetOf(document: Document, ref: string): unknown {
  const target = ref
    .split("/")
    .slice(1)
    .map((key) => percentDecode(key).replaceAll("~1", "/").replaceAll("~0", "~"))
    .reduce<unknown>((value, key) => Object(value)[key], document);
  if (target === undefined) throw new InputError(`its $ref to ${ref} leads nowhere`);
  return target;
}
