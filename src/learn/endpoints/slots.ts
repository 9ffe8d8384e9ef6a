import { isRecord } from "../../expressions/index.ts";
import { claim, isFieldName, variableName } from "../../skills/names.ts";
import type { Call } from "../calls/call.ts";
import { isRecordList, lastName, namesIn, type Path, placesIn, valueAt } from "../values.ts";
import { type Role, roleOf } from "./roles.ts";

/** A place in a request that becomes a parameter. */
export interface Slot {
  name: string;
  location: "path" | "query" | "body";
  at: Path;
  role: Role;
  required: boolean;
  /** For a filter that the site takes as an object: a parameter for each condition that the page used. */
  parts?: { at: string[]; name: string }[];
}

export function sentIn({ location, at }: Pick<Slot, "location" | "at">, call: Call): unknown {
  return valueAt({ path: call.route.values, query: call.route.query, body: call.body }[location], at);
}

/** The slots of all the calls to one endpoint. `tokens` are values that must not be asked of anyone. */
export function slotsOf(calls: Call[], tokens: string[]): Slot[] {
  const slots = new Map<string, Slot>();
  const taken = new Set(["idempotencyKey"]);
  for (const call of calls) {
    for (const [location, at] of placesOf(call)) {
      const id = JSON.stringify([location, at]);
      if (slots.has(id)) continue;
      const value = sentIn({ location, at }, call);
      const names = namesIn(at);
      const kind = { isRead: call.effect !== "write", inQuery: location === "query" };
      const isAction = location === "body" && at.join() === call.action?.[0];
      const role = location === "path" ? "value" : isAction ? "action" : roleOf(lastName(at), value, kind);
      const isToken = tokens.includes(String(value)) || isPageToken(at, call, calls);
      const isDeclaredRequired = call.operation?.declared.some(({ name, required }) => required && name === at.join());
      slots.set(id, {
        name: claim(taken, variableName(lastName(at) || "items"), variableName(location, ...names)),
        location,
        at,
        role: location !== "path" && isToken ? "secret" : role,
        required: location === "path" || lastName(at) === "id" || Boolean(location === "body" && isDeclaredRequired),
      });
    }
  }
  return [...slots.values()];
}

/** A value of no telling name is a token if it is random, and a hidden field of the page holds it under that name. */
function isPageToken(at: Path, { exchange }: Call, calls: Call[]): boolean {
  const name = lastName(at);
  const isOfRecord = calls.some(({ records }) => records?.rows.some((row) => Object.hasOwn(row, name)));
  return at.length === 1 && exchange.fieldTokens?.[name]?.input === name && !isOfRecord && !/(id|key)$/i.test(name);
}

function placesOf(call: Call): [Slot["location"], Path][] {
  const { route, body, operation } = call;
  const inBody = call.effect === "write" ? writtenPlaces(body, [], "id" in route.values) : askedPlaces(body, []);
  const unsent = (operation?.declared ?? []).filter(({ name }) => valueAt(body, [name]) === undefined);
  const places = {
    path: Object.keys(route.values).map((name) => [name]),
    // jQuery's `_` only defeats caches.
    query: Object.keys(route.query).flatMap((name) => (name === "_" ? [] : [[name]])),
    body: [...inBody, ...unsent.map(({ name }) => [name])],
  };
  return (["path", "query", "body"] as const).flatMap((location) =>
    places[location].map((at): [Slot["location"], Path] => [location, at]),
  );
}

/** A read is opened as far as its paging. A filter stays whole, so that any filter the site knows can be given. */
function askedPlaces(value: unknown, at: Path): Path[] {
  if (!isRecord(value)) return at.length > 0 ? [at] : [];
  const pages = placesIn(value).some(([path, inner]) =>
    ["page", "offset", "cursor", "size"].includes(roleOf(lastName(path), inner, { isRead: true, inQuery: false })),
  );
  if (at.length > 0 && !pages) return [at];
  return Object.keys(value)
    .filter(isFieldName)
    .flatMap((name) => askedPlaces(value[name], [...at, name]));
}

/** A write is opened down to its fields. A list of one that stands above the row's id is a batch, and is opened too. */
function writtenPlaces(value: unknown, at: Path, belowId: boolean): Path[] {
  if (!belowId && isRecordList(value) && value.length === 1) return writtenPlaces(value[0], [...at, 0], false);
  if (!isRecord(value)) return value === undefined ? [] : [at];
  const names = Object.keys(value).filter((name) => name !== "__typename");
  if (!names.every(isFieldName)) return [at];
  return names.flatMap((name) => writtenPlaces(value[name], [...at, name], belowId || "id" in value));
}
