import { InputError, parseInput } from "../../../errors.ts";
import { isExpression, isRecord } from "../../../expressions/index.ts";
import { METHODS } from "../../format/api.ts";
import type { SkillInput } from "../../format/skill.ts";
import { withoutUndefined } from "../../json.ts";
import { type Conversion, idFrom, type Note, type Operation, shortDescription, toolkitIdFrom } from "../conversion.ts";
import { pagingOf } from "../parameters.ts";
import { isSecret } from "../secrets.ts";
import { type Document, documentSchema, type OpenApiOperation, operationSchema, resolve } from "./document.ts";
import { inputsOf } from "./inputs.ts";
import { authOf } from "./security.ts";

const ANY_METHOD = /^(get|put|post|delete|patch|head|options|trace|query)$/;

interface Source {
  document: Document;
  /** Begins the names of secrets. */
  owner: string;
  baseUrl?: string;
}

export function readOpenApi(value: unknown, where: string, baseUrl?: string): Conversion {
  const document = parseInput(documentSchema, value, where);
  const { title = "", description } = document.info;
  const own = { id: toolkitIdFrom(title, "api"), description: shortDescription(title, description) };
  const toolkit = document["x-toolkit"] === undefined ? own : (document["x-toolkit"] ?? undefined);
  const source = { document, owner: own.id, baseUrl };
  const paths = Object.entries(document.paths ?? {}).filter(([path]) => !path.startsWith("x-"));
  const webhooks = Object.keys(document.webhooks ?? {}).map((name) =>
    skipped(name, "a webhook is sent by the site, not to it"),
  );
  const operations = [...paths.flatMap(([path, item]) => operationsAt(path, item, source)), ...webhooks];
  return { toolkit, operations, resources: document["x-resources"], recipes: document["x-recipes"] };
}

function skipped(name: string, reason: string): Operation {
  return {
    name,
    convert() {
      throw new InputError(reason);
    },
  };
}

function operationsAt(path: string, node: unknown, source: Source): Operation[] {
  let item: Record<string, unknown>;
  try {
    item = resolve(source.document, node);
  } catch (error) {
    if (error instanceof InputError) return [skipped(path, error.message)];
    throw error;
  }
  // Browser Claw's extensions may also stand on the path, or on the whole file.
  const shared = [source.document, source.document.info, item].flatMap((level) => Object.entries(level));
  const inherited = Object.fromEntries(shared.filter(([key]) => key.startsWith("x-") || key === "servers"));
  return Object.entries(item).flatMap(([key, own]) => {
    if (!ANY_METHOD.test(key) || !isRecord(own)) return [];
    const method = METHODS.find((one) => one === key.toUpperCase());
    const name = `${key.toUpperCase()} ${path}${own.operationId ? ` (${own.operationId})` : ""}`;
    if (!method) return skipped(name, `a skill's method is one of ${METHODS.join(", ")}`);
    const written = { ...inherited, ...own, parameters: [item.parameters ?? [], own.parameters ?? []].flat() };
    const convert = (note: Note): SkillInput =>
      skillOf(parseInput(operationSchema, written, name), { method, path }, source, note);
    return { name, convert };
  });
}

function skillOf(
  operation: OpenApiOperation,
  route: { method: string; path: string },
  source: Source,
  note: Note,
): SkillInput {
  const { document, owner } = source;
  const { method, path } = route;
  const { summary, description, tags } = operation;
  const { parameters, contentType, ...body } = inputsOf(document, operation, route, note);
  const server = serverOf(operation, source);
  const headers = Object.entries({ ...operation["x-headers"], ...(contentType && { "Content-Type": contentType }) });
  const secrets = headers.filter(([name, value]) => !isExpression(value) && isSecret(name, value));
  for (const [name] of operation["x-pincer"] ? [] : secrets)
    note(`the header ${name} was dropped, as it may be a secret`);
  const fallback = `${method.toLowerCase()} ${path}`;
  return {
    id: idFrom(operation.operationId ?? "", fallback),
    name: shortDescription(summary) || undefined,
    description: shortDescription(summary, description) || `${method} ${path}`,
    version: document.info.version,
    api: {
      method,
      baseUrl: server.baseUrl,
      // A fragment only tells apart several operations at one address.
      path: server.prefix + path.replace(/#.*/, ""),
      headers: Object.fromEntries(headers.filter((header) => !secrets.includes(header))),
      timeout: operation["x-timeout"],
      auth: authOf(document, operation, owner, note),
      paging: method === "GET" && !operation["x-pincer"]?.api ? pagingOf(parameters, note) : undefined,
      ...withoutUndefined(body),
    },
    parameters,
    response: { type: responseTypeOf(document, operation), extractors: operation["x-extractors"] },
    meta: {
      category: operation["x-category"] ?? tags?.[0],
      tags: operation["x-tags"] ?? tags,
      riskLevel: operation["x-riskLevel"],
      requireConfirm: operation["x-requireConfirm"],
    },
    binding: { hostPatterns: operation["x-hostPatterns"] },
    ...operation["x-pincer"],
  };
}

/**
 * An operation's base address. A server with no host gives only a prefix for the paths, unless `--base-url` has a path.
 */
function serverOf({ servers }: OpenApiOperation, { document, baseUrl }: Source): { baseUrl?: string; prefix: string } {
  const { host, basePath = "", schemes = [] } = document;
  const scheme = schemes.includes("http") && !schemes.includes("https") ? "http" : "https";
  const [server] = servers ?? [];
  const address = (server?.url ?? (host ? `${scheme}://${host}${basePath}` : basePath))
    .replace(/\{([^}]*)\}/g, (whole, name: string) => server?.variables?.[name]?.default ?? whole)
    .replace(/^\/\/|^(?=[\w-]+(\.[\w-]+)*\.[a-z]{2,}([:/]|$))/i, "https://")
    .replace(/\/+$/, "");
  if (/^https?:/i.test(address)) return { baseUrl: /[{}]/.test(address) ? undefined : address, prefix: "" };
  return { prefix: address.startsWith("/") && (!baseUrl || new URL(baseUrl).pathname === "/") ? address : "" };
}

function responseTypeOf(
  document: Document,
  { responses, produces }: OpenApiOperation,
): "json" | "csv" | "text" | "blob" {
  const [, success] = Object.entries(responses).find(([status]) => status.startsWith("2")) ?? [];
  const { content } =
    isRecord(success) && String(success.$ref ?? "#").startsWith("#") ? resolve(document, success) : {};
  const types = (isRecord(content) ? Object.keys(content) : (produces ?? document.produces ?? [])).join(" ");
  if (types === "" || /json|\*\/\*/.test(types)) return "json";
  return types.includes("csv") ? "csv" : /text\/|[/+]xml\b/.test(types) ? "text" : "blob";
}
