import { stripComments } from "jsonc-parser";
import { InputError } from "../../../errors.ts";
import { isRecord } from "../../../expressions/index.ts";
import type { Parameter, Property } from "../../format/parameter.ts";
import type { Skill } from "../../format/skill.ts";
import { readJson } from "../../json.ts";
import { isGraphqlQuery } from "../../risk.ts";
import type { Note } from "../conversion.ts";
import { isSecret } from "../secrets.ts";
import { type Field, fieldsIn, propertiesOf, shapeOfValue } from "./values.ts";

export type ExampleBody =
  | { kind: "text"; text: string; contentType?: string }
  | { kind: "form" | "multipart"; fields: Field[] }
  | { kind: "file" };

interface Body {
  parameters: Parameter[];
  encoding?: Skill["api"]["encoding"];
  body?: unknown;
  /** A GraphQL request's name, and whether it only reads. */
  operation?: string;
  reads?: boolean;
}

/**
 * Turns an example's body into parameters. Its values are no defaults: they would overwrite fields that a caller never
 * named.
 */
export function bodyOf(body: ExampleBody | undefined, note: Note): Body {
  switch (body?.kind) {
    case undefined:
      return { parameters: [] };
    case "file":
      throw new InputError("its body is a file, which a skill cannot send");
    case "form":
    case "multipart": {
      const groups = [...Map.groupBy(body.fields, ({ name }) => name)];
      const values = groups.map(([name, all]) => [
        name,
        all.length > 1 ? all.map(({ value }) => value) : all[0]?.value,
      ]);
      return { encoding: body.kind, parameters: inBody(propertiesOf(Object.fromEntries(values), false, note)) };
    }
    case "text":
      return bodyOfText(body.text, body.contentType ?? "", note);
  }
}

function bodyOfText(text: string, contentType: string, note: Note): Body {
  if (text.trim() === "") return { parameters: [] };
  const json = jsonInExample(text);
  if (isRecord(json)) return graphqlOf(json, note) ?? { parameters: inBody(propertiesOf(json, false, note)) };
  if (/multipart/i.test(contentType)) {
    if (text.includes("filename=")) return bodyOf({ kind: "file" }, note);
    const parts = [...text.matchAll(/; name="([^"]*)"\r?\n\r?\n(.*?)\r?\n--/gs)];
    return bodyOf({ kind: "multipart", fields: parts.map(([, name = "", value = ""]) => ({ name, value })) }, note);
  }
  if (json === undefined && /urlencoded/i.test(contentType))
    return bodyOf({ kind: "form", fields: fieldsIn(text) }, note);
  // As one text, such a body would be sent inside quotes.
  if (json === undefined && /^\s*(\{(?!\{[^{}]*\}\}\s*$)|\[)/.test(text) && /^$|json/i.test(contentType)) {
    note("its body is not valid JSON, so its fields are not known: give the whole body as one value");
    return {
      body: "{% $body %}",
      parameters: inBody([{ name: "body", required: true, type: text.trimStart()[0] === "[" ? "array" : "object" }]),
    };
  }
  const shape =
    json === undefined
      ? { type: /json/i.test(contentType) ? ("object" as const) : ("string" as const) }
      : shapeOfValue("body", json, false, note);
  return { body: "{% $body %}", parameters: inBody([{ name: "body", required: true, ...shape }]) };
}

/** JSON as people type it in a client: with comments, trailing commas, and bare variables, which may be of any type. */
export function jsonInExample(text: string): unknown {
  const outsideStrings = (pattern: string): RegExp => new RegExp(String.raw`("(?:\\.|[^"\\])*")|${pattern}`, "g");
  const plain = stripComments(text)
    .replace(outsideStrings(String.raw`\{\{[^{}"]+\}\}`), (_, quoted = "null") => quoted)
    .replace(outsideStrings(String.raw`,(?=\s*[}\]])`), (_, quoted = "") => quoted);
  return readJson(plain);
}

function graphqlOf({ query, variables }: Record<string, unknown>, note: Note): Body | undefined {
  if (typeof query !== "string" || !/^\s*((query|mutation|fragment)\b[^{]*)?\{\s*\w/.test(query)) return undefined;
  const literals = [...query.matchAll(/(\w+)\s*:\s*"([^"]+)"/g)];
  const [, secret] = literals.find(([, name = ""]) => isSecret(name, "") && !/key$/i.test(name)) ?? [];
  if (secret)
    throw new InputError(`its GraphQL document spells out ${secret}, which may be a secret. Make it a variable`);
  const reads = isGraphqlQuery({ api: { method: "POST", body: { query } } });
  const properties = propertiesOf(isRecord(variables) ? variables : {}, reads, note);
  const body = { query, variables: Object.fromEntries(properties.map(({ name }) => [name, `{% $${name} %}`])) };
  return { body, reads, operation: /\b(?:query|mutation)\s+(\w+)/.exec(query)?.[1], parameters: inBody(properties) };
}

function inBody(properties: Property[]): Parameter[] {
  return properties.map((property) => ({ ...property, location: "body" }));
}
