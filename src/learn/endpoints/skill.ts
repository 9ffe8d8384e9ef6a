import type { Exchange } from "../../browser/traffic/index.ts";
import type { Auth } from "../../skills/format/api.ts";
import type { Parameter } from "../../skills/format/parameter.ts";
import { type Skill, skillSchema } from "../../skills/format/skill.ts";
import { isFieldName, wordsOf } from "../../skills/names.ts";
import type { Call } from "../calls/call.ts";
import { pageOf } from "../calls/noise.ts";
import { generalPage } from "../calls/route.ts";
import { isScalar, lastName, withValueAt } from "../values.ts";
import { argumentsIn, templateOf } from "./conditions.ts";
import { type Endpoint, isDeleting } from "./endpoint.ts";
import { failuresOf } from "./failures.ts";
import { headersOf } from "./headers.ts";
import { pagingOf } from "./paging.ts";
import { outlineOf, shapeOf } from "./shapes.ts";
import { type Slot, sentIn } from "./slots.ts";

const MOST_FIELDS_NAMED = 25;

export function draftSkill(endpoint: Endpoint, recording: Exchange[]): { skill: Skill; notes: string[] } {
  const { id, title, calls, sample, mend = {} } = endpoint;
  const { method, route, encoding, exchange, records } = sample;
  const slots = endpoint.slots.filter(({ role }) => role !== "secret");
  const { headers, auth, lost } = headersOf(exchange, recording);
  const { paging, problem } = pagingOf(calls, slots);
  const page = pageOf(exchange) ?? new URL(route.origin);
  const untraced: Slot[] = [];
  const tokens: Record<string, Auth> = {};
  for (const slot of endpoint.slots.filter(({ role }) => role === "secret")) {
    const source = slot.at.length === 1 ? exchange.fieldTokens?.[lastName(slot.at)] : undefined;
    if (source && slot.location !== "path") tokens[lastName(slot.at)] = { ...source, in: slot.location };
    else if (sentIn(slot, sample)) untraced.push(slot);
  }
  const isPage = sample.reply === undefined && exchange.responseHeaders["content-type"]?.includes("html");
  const skill = skillSchema.parse({
    id,
    name: title,
    description: describe(endpoint),
    api: {
      method,
      baseUrl: route.origin,
      path: route.path,
      page: endpoint.page ?? (page.origin === route.origin ? "" : page.origin) + generalPage(page),
      encoding,
      headers: { ...headers, ...mend.headers },
      auth: { ...auth, ...tokens },
      body: bodyTemplate(sample, slots),
      paging: mend.paging === undefined ? paging : (mend.paging ?? undefined),
    },
    parameters: slots.flatMap((slot) => (slot.role === "action" ? [] : parametersOf(slot, endpoint))),
    response: { type: isPage ? "html" : "json", records: mend.records ?? records?.path, ...failuresOf(sample) },
    meta: { tags: ["learned"], riskLevel: riskOf(endpoint) },
    binding: { hostPatterns: [new URL(route.origin).hostname, page.hostname] },
  });
  const notes = [
    ...(problem && !mend.paging ? [problem] : []),
    ...(mend.paging === null ? ["reads one page only"] : []),
    ...lost.map((name) => `lacks the ${name} header, whose source in the page was not found: add it under api.auth`),
    ...untraced.map(({ name, location }) => `lacks ${name} in its ${location}, whose source in the page was not found`),
  ];
  return { skill, notes: notes.map((note) => `${id} ${note}.`) };
}

function riskOf(endpoint: Endpoint): Skill["meta"]["riskLevel"] {
  const { title, sample } = endpoint;
  if (sample.effect !== "write") return "safe";
  const isFinal = wordsOf(`${title} ${sample.route.path}`).some((word) => /^(refund|cancel)$/.test(word));
  return isFinal || isDeleting(endpoint) ? "dangerous" : "moderate";
}

function describe({ title, sample: { records, effect } }: Endpoint): string {
  const fields = Object.keys(records?.rows[0] ?? {}).filter(isFieldName);
  if (effect === "write" || fields.length === 0) return `${title}.`;
  return `${title}. Gives ${fields.slice(0, MOST_FIELDS_NAMED).join(", ")}.`;
}

function bodyTemplate({ operation, action }: Call, slots: Slot[]): unknown {
  const inBody = slots.filter(({ location }) => location === "body");
  if (!operation && !action && inBody.every(({ at, name, parts }) => at.length === 1 && at[0] === name && !parts))
    return undefined;
  const filled = inBody.reduce<unknown>(
    (body, slot) => withValueAt(body, slot.at, slot.role === "action" ? action?.[1] : templateOf(slot)),
    {},
  );
  return operation ? { ...operation.envelope, variables: filled } : filled;
}

function parametersOf(slot: Slot, endpoint: Endpoint): Parameter[] {
  const { parts, location } = slot;
  if (!parts) return [parameterOf(slot, endpoint)];
  const given = endpoint.calls.map((call) => argumentsIn(slot, call));
  const required = slot.required && parts.length === 1;
  return parts.map(({ name }) => ({ name, location, required, ...shapeOf(given.map((args) => args[name])) }));
}

function parameterOf(slot: Slot, { calls, pageSize }: Endpoint): Parameter {
  const { name, location, required, role, at } = slot;
  const values = calls.map((call) => sentIn(slot, call)).filter((value) => value !== undefined);
  const fullest = values.toSorted((a, b) => JSON.stringify(b).length - JSON.stringify(a).length)[0];
  const parameter: Parameter = { name, location, required, ...shapeOf(values) };
  if (location === "query" && at[0] !== name) parameter.sentAs = String(at[0]);
  if (location === "query" && Array.isArray(fullest)) parameter.repeat = true;
  // A form sends every value as text, so the type that was seen there says nothing.
  if (location === "body" && calls[0]?.encoding !== "json" && parameter.type === "string") delete parameter.type;
  if (!isScalar(fullest) && Object.keys(fullest ?? {}).length > 0)
    parameter.description = `Shaped like ${JSON.stringify(outlineOf(fullest))}`;
  if (role === "setting") parameter.default = values.at(-1);
  if (role === "size" && values.length > 0) parameter.default = pageSize ?? Math.max(...values.map(Number));
  if (location === "query" && (role === "size" || role === "page" || role === "offset")) parameter.type = "number";
  return parameter;
}
