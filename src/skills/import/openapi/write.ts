import { type JsonSchema, propertiesSchema, schemaOfShape } from "../../format/json-schema.ts";
import type { Parameter } from "../../format/parameter.ts";
import type { Toolkit } from "../../format/parse.ts";
import type { Skill } from "../../format/skill.ts";
import { convertAll } from "../conversion.ts";
import { readOpenApi } from "./read.ts";

const BODY_TYPES = {
  json: "application/json",
  form: "application/x-www-form-urlencoded",
  multipart: "multipart/form-data",
};
const REPLY_TYPES = {
  json: "application/json",
  text: "text/plain",
  html: "text/html",
  csv: "text/csv",
  blob: "application/octet-stream",
};

/** An OpenAPI 3.1 document that imports as the same skills. */
export function toOpenApi(
  skills: readonly Skill[],
  { toolkit, resources, recipes }: { toolkit?: Toolkit; resources?: unknown[]; recipes?: unknown[] } = {},
): JsonSchema {
  const head = {
    openapi: "3.1.0",
    info: { title: toolkit?.id ?? "Pincer skills", description: toolkit?.description, version: "1.0.0" },
    "x-toolkit": toolkit ? { id: toolkit.id, description: toolkit.description } : null,
  };
  const paths: Record<string, JsonSchema> = {};
  for (const skill of skills) {
    const method = skill.api.method.toLowerCase();
    const address = skill.api.path.replace(/^\/?/, "/").replace(/\?.*/s, "");
    // OpenAPI has room for one operation at each method and path, and all of a GraphQL API shares one.
    const path = paths[address]?.[method] ? `${address}#${skill.id}` : address;
    const operation = operationOf(skill, address);
    const [imported] = convertAll(
      readOpenApi({ ...head, paths: { [path]: { [method]: operation } } }, skill.id),
    ).skills;
    paths[path] = { ...paths[path], [method]: { ...operation, "x-pincer": differenceOf(skill, imported) } };
  }
  return JSON.parse(JSON.stringify({ ...head, paths, "x-resources": resources, "x-recipes": recipes }));
}

/** The parts of a skill that OpenAPI cannot express. */
function differenceOf(skill: Skill, imported: object = {}): JsonSchema | undefined {
  const parts = Object.entries(skill).filter(([key, part]) => !Bun.deepEquals(part, Reflect.get(imported, key)));
  return parts.length > 0 ? Object.fromEntries(parts) : undefined;
}

function operationOf(
  { id, name, description, api, parameters, response, meta, binding }: Skill,
  address: string,
): JsonSchema {
  const sent = parameters.map((parameter) => ({
    ...parameter,
    name: parameter.location === "path" ? parameter.name : (parameter.sentAs ?? parameter.name),
    location: parameter.location === "path" && !address.includes(`{${parameter.name}}`) ? "query" : parameter.location,
  }));
  const fields = sent.filter(({ location }) => location === "body");
  const [first] = fields;
  const schema =
    first && api.body === `{% $${first.name} %}`
      ? schemaOfShape(first)
      : { type: "object", ...propertiesSchema(fields) };
  return {
    operationId: id,
    summary: name,
    description,
    tags: meta.tags,
    servers: api.baseUrl && [{ url: api.baseUrl }],
    parameters: sent
      .filter(({ location }) => location !== "body")
      .map(({ description, ...parameter }) => ({
        name: parameter.name,
        in: parameter.location,
        description,
        required: parameter.required || parameter.location === "path",
        style: styleOf(parameter),
        explode: parameter.type === "array" || parameter.type === "object" ? Boolean(parameter.repeat) : undefined,
        schema: schemaOfShape(parameter),
      })),
    requestBody: first && { content: { [BODY_TYPES[api.encoding]]: { schema } } },
    responses: { 200: { description: "Success", content: { [REPLY_TYPES[response.type]]: {} } } },
    "x-hostPatterns": binding.hostPatterns,
    "x-riskLevel": meta.riskLevel,
    "x-requireConfirm": meta.requireConfirm,
    "x-category": meta.category,
    "x-extractors": response.extractors,
    "x-timeout": api.timeout,
    "x-headers": api.headers,
  };
}

function styleOf({ style, type, repeat }: Pick<Parameter, "style" | "type" | "repeat">): string | undefined {
  // OpenAPI 3 has no style of these names.
  if (style === "json" || style === "tabDelimited") return undefined;
  return style ?? (type === "object" && repeat ? "deepObject" : undefined);
}
