import { InputError } from "../../errors.ts";
import { isRecord, render, sourceOf } from "../../expressions/index.ts";
import { boundUrl } from "../binding.ts";
import { PLACEHOLDER } from "../format/api.ts";
import type { Parameter, Shape } from "../format/parameter.ts";
import type { Skill } from "../format/skill.ts";
import { isLongInteger, textOf } from "../json.ts";
import { type Arguments, argument, checkArguments, checkHeader } from "./arguments.ts";
import { encodeBody } from "./body.ts";
import { inField, inPath, inQuery } from "./styles.ts";

const DOT_SEGMENT = /[/\\](\.|%2e){1,2}([/\\]|$)/i;

export interface SkillRequest {
  method: Skill["api"]["method"];
  url: string;
  headers: Record<string, string>;
  body?: string;
  /** The page that a form was on, to which a site may send the browser back. */
  referrer?: string;
}

/** Builds exactly what is sent, less the tokens that the page adds. */
export async function buildRequest(
  skill: Skill,
  given: Arguments,
  { site, idempotencyKey }: { site: string; idempotencyKey?: string },
): Promise<SkillRequest> {
  const args = checkArguments(skill, given);
  // An absent parameter is bound too, or $count and $filter would name JSONata's functions.
  const variables = {
    idempotencyKey,
    ...Object.fromEntries(skill.parameters.map(({ name }) => [name, argument(args, name)])),
  };
  const fill = (template: unknown): Promise<unknown> => render(template, args, variables);

  const { method } = skill.api;
  const url = urlOf(skill, args, site);
  const headers = headersOf(skill, args, await fill(skill.api.headers));
  const value =
    skill.api.body === undefined
      ? bodyOf(skill, args)
      : withLongNumbersInTemplate(skill, skill.api.body, await fill(skill.api.body));
  if (value === undefined) return { method, url, headers };
  const body = encodeBody(skill, value, headers["content-type"]);
  return { method, url, headers: { ...headers, "content-type": body.contentType }, body: body.text };
}

function urlOf(skill: Skill, args: Arguments, site: string): string {
  const base = skill.api.baseUrl ?? site;
  const path = skill.api.path.replace(PLACEHOLDER, (_, name: string) => {
    const { style, repeat } = skill.parameters.find((parameter) => parameter.name === name) ?? {};
    return inPath({ name, style, repeat, value: argument(args, name) ?? "" });
  });
  const joined = /^(\?|$)/.test(path) ? base + path : `${base.replace(/\/+$/, "")}/${path.replace(/^\//, "")}`;
  if (DOT_SEGMENT.test(joined.replace(/[?#].*/s, ""))) throw new InputError(`${skill.id}: the path holds . or ..`);
  const url = boundUrl(skill, joined);
  const query = sentIn("query", skill, args).flatMap(inQuery);
  url.search = [url.search.slice(1), ...query].filter(Boolean).join("&");
  return url.href;
}

function headersOf(skill: Skill, args: Arguments, fixed: unknown): Record<string, string> {
  const headers = [
    ...(skill.response.type === "json" ? [{ name: "accept", value: "application/json, */*;q=0.8" }] : []),
    ...(skill.response.type === "html" ? [{ name: "accept", value: "text/html, */*;q=0.8" }] : []),
    ...Object.entries(isRecord(fixed) ? fixed : {}).map(([name, value]) => ({ name, value })),
    ...sentIn("header", skill, args).map((sent) => ({ name: sent.name, value: inField(sent) })),
  ];
  return Object.fromEntries(
    headers.map(({ name, value }) => [name.toLowerCase(), checkHeader(textOf(value), `${skill.id}: ${name}`)]),
  );
}

function bodyOf(skill: Skill, args: Arguments): Arguments | undefined {
  if (!skill.parameters.some(({ location }) => location === "body")) return undefined;
  const exact = skill.api.encoding === "json" ? withLongNumbers : (_: Shape, value: unknown) => value;
  return Object.fromEntries(sentIn("body", skill, args).map((sent) => [sent.name, exact(sent, inField(sent))]));
}

/** A number too long for a double travels as text, and becomes a number again in the JSON. */
function withLongNumbers({ type, items = {}, properties = [] }: Shape, value: unknown): unknown {
  if (type === "number" && typeof value === "string" && isLongInteger(value))
    return JSON.rawJSON(String(BigInt(value)));
  if (Array.isArray(value)) return value.map((item) => withLongNumbers(items, item));
  if (!isRecord(value)) return value;
  const shapeOf = (key: string): Shape => properties.find(({ name }) => name === key) ?? {};
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, withLongNumbers(shapeOf(key), part)]));
}

/** Applies `withLongNumbers` to a filled body template, wherever that names a parameter and does nothing to it. */
function withLongNumbersInTemplate(skill: Skill, template: unknown, value: unknown): unknown {
  if (skill.api.encoding !== "json") return value;
  if (Array.isArray(template) && Array.isArray(value) && template.length === value.length) {
    return value.map((item, at) => withLongNumbersInTemplate(skill, template[at], item));
  }
  if (isRecord(template) && isRecord(value)) {
    const entries = Object.entries(value).map(([key, part]) => [
      key,
      withLongNumbersInTemplate(skill, template[key], part),
    ]);
    return Object.fromEntries(entries);
  }
  const parameter = skill.parameters.find(({ name }) => `$${name}` === sourceOf(template)?.trim());
  return parameter ? withLongNumbers(parameter, value) : value;
}

function sentIn(
  location: Parameter["location"],
  { parameters }: Skill,
  args: Arguments,
): (Parameter & { value: unknown })[] {
  return parameters
    .filter((parameter) => parameter.location === location && Object.hasOwn(args, parameter.name))
    .map((parameter) => ({ ...parameter, name: parameter.sentAs ?? parameter.name, value: args[parameter.name] }));
}
