import type { Exchange } from "../../browser/traffic/index.ts";
import { METHODS } from "../../skills/format/api.ts";
import { readJson } from "../../skills/json.ts";
import { plain, wordsOf } from "../../skills/names.ts";
import { lastName, placesIn } from "../values.ts";
import { type Body, bodyOf } from "./body.ts";
import { type Operation, operationOf } from "./graphql.ts";
import { noiseReason } from "./noise.ts";
import { findRecords, type Records } from "./records.ts";
import { type Route, routeOf } from "./route.ts";

/** An exchange that is worth a skill, taken apart. */
export interface Call {
  exchange: Exchange;
  method: (typeof METHODS)[number];
  route: Route;
  operation?: Operation;
  encoding: Body["encoding"];
  /** For GraphQL, the variables. */
  body: unknown;
  reply: unknown;
  records?: Records;
  /** A "search" is a POST that only looks like a read, so it is never sent as a test. */
  effect: "read" | "search" | "write";
}

const WRITING_WORDS = new Set(
  `activate add approve archive cancel clear clone confirm copy create deactivate delete destroy disable duplicate edit
  enable mark publish refund remove reset restore save send set toggle trash unpublish update`.split(/\s+/),
);
const PASSWORD = /pass(word|wd|phrase)$|^(pwd|pass|otp)$/;
const SEARCHING_WORD = /^(filter|find|list|query|search)$/;

/** The calls in an exchange (GraphQL may batch several) or, in place of one, the reason why it is of no use. */
export function callsIn(exchange: Exchange): (Call | string)[] {
  const method = METHODS.find((known) => known === exchange.method.toUpperCase());
  if (!method) return ["is not a call that a skill can make"];
  const noise = noiseReason(exchange);
  if (noise) return [noise];
  const sent = bodyOf(exchange);
  if (!sent) return ["sends a body that is neither JSON nor a form without files"];
  const reply = readJson(exchange.responseBody ?? "");
  const parts: [unknown, unknown][] =
    Array.isArray(sent.body) && sent.body.some(operationOf)
      ? sent.body.map((part, at) => [part, Array.isArray(reply) ? reply[at] : undefined])
      : [[sent.body, reply]];
  return parts.map(([body, reply]) => callOf({ exchange, method, encoding: sent.encoding, body, reply }));
}

function callOf(parts: Omit<Call, "route" | "effect">): Call | string {
  const operation = operationOf(parts.body);
  if (operation?.holdsValues) return "has values written into its GraphQL text, where they cannot become parameters";
  const records = findRecords(parts.reply);
  const route = routeOf(new URL(parts.exchange.url), records);
  const effect = operation?.effect ?? effectOf(parts.method, route, records);
  const body = operation ? operation.variables : parts.body;
  const holdsPassword = ([path, value]: [string[], unknown]): boolean =>
    Boolean(value) && PASSWORD.test(plain(lastName(path)));
  if ([body, route.query].some((sent) => placesIn(sent).some(holdsPassword))) return "carries a password";
  if (effect !== "write" && parts.reply === undefined) return "is not answered with JSON";
  return { ...parts, body, route, operation, records, effect };
}

function effectOf(method: Call["method"], { path }: Route, records?: Records): Call["effect"] {
  const [address = "", query = ""] = path.split("?");
  const words = wordsOf(query || (address.split("/").findLast((segment) => /^\w/.test(segment)) ?? ""));
  if (words.some((word) => WRITING_WORDS.has(word))) return "write";
  if (method === "GET") return "read";
  return method === "POST" && records?.many && words.some((word) => SEARCHING_WORD.test(word)) ? "search" : "write";
}
