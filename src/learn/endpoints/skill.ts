import type { Exchange } from "../../browser/traffic/index.ts";
import type { Parameter } from "../../skills/format/parameter.ts";
import { type Skill, skillSchema } from "../../skills/format/skill.ts";
import { isFieldName, wordsOf } from "../../skills/names.ts";
import type { Call } from "../calls/call.ts";
import { pageOf } from "../calls/noise.ts";
import { generalPath } from "../calls/route.ts";
import { isScalar, withValueAt } from "../values.ts";
import type { Endpoint } from "./endpoint.ts";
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
  const skill = skillSchema.parse({
    id,
    name: title,
    description: describe(endpoint),
    api: {
      method,
      baseUrl: route.origin,
      path: route.path,
      page: (page.origin === route.origin ? "" : page.origin) + generalPath(page),
      encoding,
      headers: { ...headers, ...mend.headers },
      auth,
      body: bodyTemplate(sample, slots),
      paging: mend.paging === undefined ? paging : (mend.paging ?? undefined),
    },
    parameters: slots.map((slot) => parameterOf(slot, endpoint)),
    response: { records: mend.records ?? records?.path, ...failuresOf(sample) },
    meta: { tags: ["learned"], riskLevel: riskOf(endpoint) },
    binding: { hostPatterns: [new URL(route.origin).hostname, page.hostname] },
  });
  const secrets = endpoint.slots.filter(({ role }) => role === "secret");
  const notes = [
    ...(problem && !mend.paging ? [problem] : []),
    ...(mend.paging === null ? ["reads one page only"] : []),
    ...lost.map((name) => `lacks the ${name} header, whose source in the page was not found: add it under api.auth`),
    ...secrets.map(({ name, location }) => `lacks ${name} in its ${location}: a token can only be sent as a header`),
  ];
  return { skill, notes: notes.map((note) => `${id} ${note}.`) };
}

function riskOf({ title, sample: { effect, method, route, exchange } }: Endpoint): Skill["meta"]["riskLevel"] {
  if (effect !== "write") return "safe";
  const words = wordsOf(`${method} ${title} ${route.path} ${exchange.requestHeaders["x-http-method-override"]}`);
  return words.some((word) => /^(delete|destroy|remove|trash|refund|cancel)$/.test(word)) ? "dangerous" : "moderate";
}

function describe({ title, sample: { records, effect } }: Endpoint): string {
  const fields = Object.keys(records?.rows[0] ?? {}).filter(isFieldName);
  if (effect === "write" || fields.length === 0) return `${title}.`;
  return `${title}. Gives ${fields.slice(0, MOST_FIELDS_NAMED).join(", ")}.`;
}

function bodyTemplate({ operation }: Call, slots: Slot[]): unknown {
  const inBody = slots.filter(({ location }) => location === "body");
  if (!operation && inBody.every(({ at, name }) => at.length === 1 && at[0] === name)) return undefined;
  const filled = inBody.reduce<unknown>((body, { at, name }) => withValueAt(body, at, `{% $${name} %}`), {});
  return operation ? { ...operation.envelope, variables: filled } : filled;
}

function parameterOf(slot: Slot, { calls, pageSize }: Endpoint): Parameter {
  const { name, location, required, role, at } = slot;
  const values = calls.map((call) => sentIn(slot, call)).filter((value) => value !== undefined);
  const fullest = values.toSorted((a, b) => JSON.stringify(b).length - JSON.stringify(a).length)[0];
  const parameter: Parameter = { name, location, required, ...shapeOf(values) };
  if (location === "query" && at[0] !== name) parameter.sentAs = String(at[0]);
  if (location === "query" && Array.isArray(fullest)) parameter.repeat = true;
  if (!isScalar(fullest) && Object.keys(fullest ?? {}).length > 0)
    parameter.description = `Shaped like ${JSON.stringify(outlineOf(fullest))}`;
  if (role === "setting") parameter.default = values.at(-1);
  if (role === "size" && values.length > 0) parameter.default = pageSize ?? Math.max(...values.map(Number));
  if (location === "query" && (role === "size" || role === "page" || role === "offset")) parameter.type = "number";
  return parameter;
}
