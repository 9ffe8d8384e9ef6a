import type { Exchange } from "../../browser/traffic/index.ts";
import { isRecord } from "../../expressions/index.ts";
import { METHODS } from "../../skills/format/api.ts";
import { readJson } from "../../skills/json.ts";
import { plain, wordsOf } from "../../skills/names.ts";
import { lastName, placesIn } from "../values.ts";
import { type Body, bodyOf } from "./body.ts";
import { type Operation, operationOf } from "./graphql.ts";
import { HOUSEKEEPING_ACTION, noiseReason } from "./noise.ts";
import { findRecords, type Records } from "./records.ts";
import { ROUTING_NAME, type Route, routeOf } from "./route.ts";

/** An exchange that is worth a skill, taken apart. */
export interface Call {
  exchange: Exchange;
  method: (typeof METHODS)[number];
  route: Route;
  operation?: Operation;
  /** The field of the body that says what to do, where one address serves several actions. */
  action?: [name: string, value: string];
  encoding: Body["encoding"];
  /** The request's body or, for GraphQL, its variables. */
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
const FETCHING_WORD = /^(get|load|fetch|read|show)$/;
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
  const action = operation ? undefined : actionIn(parts.body);
  if (HOUSEKEEPING_ACTION.test(action?.[1] ?? route.path.split("=")[1] ?? "") && parts.method !== "GET")
    return "is the page's own housekeeping";
  const effect = operation?.effect ?? effectOf(parts.method, route, records, action?.[1]);
  const body = operation ? operation.variables : parts.body;
  const holdsPassword = ([path, value]: [string[], unknown]): boolean =>
    Boolean(value) && PASSWORD.test(plain(lastName(path)));
  if ([body, route.query].some((sent) => placesIn(sent).some(holdsPassword))) return "carries a password";
  if (effect !== "write" && parts.reply === undefined) return "is not answered with JSON";
  return { ...parts, body, route, operation, action, records, effect };
}

function actionIn(body: unknown): Call["action"] {
  const fields = Object.entries(isRecord(body) ? body : {}).map(([name, value]): [string, string] => [
    name,
    String(value),
  ]);
  // A record may have a field called "method" too, but then it has no other reason to look like a procedure call.
  const isCall = ([name]: [string, string]): boolean =>
    name !== "method" || fields.some(([other]) => other === "params");
  return fields.find(
    (field) => ROUTING_NAME.test(field[0]) && /^[a-z][\w./:-]{1,60}$/i.test(field[1]) && isCall(field),
  );
}

function effectOf(method: Call["method"], { path }: Route, records?: Records, action?: string): Call["effect"] {
  const [address = "", query = ""] = path.split("?");
  const words = wordsOf(action ?? (query || (address.split("/").findLast((segment) => /^\w/.test(segment)) ?? "")));
  // A GET that ends in "edit" and gives a record only opens it for editing.
  const opens = method === "GET" && records !== undefined;
  if (words.some((word) => WRITING_WORDS.has(word) && !(opens && word === "edit"))) return "write";
  if (method === "GET") return "read";
  const asks = words.some(
    (word) => (records?.many && SEARCHING_WORD.test(word)) || (action && records && FETCHING_WORD.test(word)),
  );
  return method === "POST" && asks ? "search" : "write";
}
