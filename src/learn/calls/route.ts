import { decoded } from "../../skills/html/links.ts";
import { isPageParam } from "../../skills/html/pager.ts";
import { claim, singular, variableName } from "../../skills/names.ts";
import type { Fields } from "../values.ts";
import { formFields } from "./body.ts";
import { keyNames, type Records } from "./records.ts";

export interface Route {
  origin: string;
  /** With `{name}` for each value, and the part of the query that picks the endpoint. */
  path: string;
  values: Record<string, string>;
  query: Fields;
}

const VERSION = /^(v\d+([._]\d+)*((alpha|beta)\d*)?|\d+\.\d+|\d{4}-\d\d(-\d\d)?|[a-z]+\d{1,2}[a-z]?)$/;
/** What follows one of these names somebody, even where it is a plain word. */
const OWNERS =
  /^(accounts|customers|members|orgs|organi[sz]ations|people|shops|stores|teams|tenants|users|workspaces)$/;
const NOT_AN_OWNER =
  /^(me|self|current|all|list|search|query|count|new|create|update|delete|batch|bulk|api|admin|v\d+)$/;
export const ROUTING_NAME = /^(rest_route|route|r|action|controller|module|op|cmd|method|task|do)$/;

export function routeOf(url: URL, records?: Records): Route {
  const values: Record<string, string> = {};
  const [row] = records?.rows.length === 1 ? records.rows : [];
  const keys = row ? keyNames(row).map((name) => String(row[name])) : [];
  const fields = [...url.searchParams];
  const routing = fields.filter(([name, value]) => ROUTING_NAME.test(name) && /^[\w/.-]+$/.test(value));
  const path = templateOf(url.pathname, keys, values);
  const query = routing.map(
    ([name, value]) => `${name}=${value.includes("/") ? templateOf(value, keys, values) : value}`,
  );
  return {
    origin: url.origin,
    path: query.length > 0 ? `${path}?${query.join("&")}` : path,
    values,
    query: formFields(fields.filter((field) => !routing.includes(field))),
  };
}

/** A page's path up to its first value, so that it names no record and nobody. */
export function generalPath({ pathname }: URL): string {
  return templateOf(pathname, [], {}).replace(/\/\{.*/, "") || "/";
}

/** A page's general address. Where one script serves many pages, its query says which, and so which tokens it holds. */
export function generalPage(url: URL): string {
  const picks = ([name, value]: [string, string]): boolean =>
    (ROUTING_NAME.test(name) || /^(page|view|option)$/.test(name)) && /^[a-z][a-z_/.-]*$/i.test(value);
  const query = [...url.searchParams];
  const isOfRecord =
    generalPath(url) !== url.pathname || query.some(([name, value]) => /^\d+$/.test(value) && !isPageParam(name));
  const kept = isOfRecord ? [] : query.filter(picks);
  return generalPath(url) + (kept.length > 0 ? `?${new URLSearchParams(kept)}` : "");
}

function templateOf(path: string, keys: string[], values: Record<string, string>): string {
  const segments = path.split("/");
  const last = segments.findLastIndex(Boolean);
  const isValue = segments.map((segment, at) => holdsValue(stem(segment), segments[at - 1] ?? "", keys));
  const taken = new Set(Object.keys(values));
  return segments
    .map((segment, at) => {
      if (!isValue[at]) return segment;
      const ofParent = variableName(isValue[at - 1] ? "" : singular(segments[at - 1] ?? ""), "id");
      const name = at === last ? claim(taken, "id", ofParent) : claim(taken, ofParent);
      values[name] = decoded(stem(segment));
      return `{${name}}${segment.slice(stem(segment).length)}`;
    })
    .join("/");
}

function holdsValue(text: string, before: string, keys: string[]): boolean {
  if (!text || (before === "api" && /^\d$/.test(text))) return false;
  if (keys.includes(decoded(text))) return true;
  if (OWNERS.test(before)) return !NOT_AN_OWNER.test(text);
  return /[\d@%]/.test(text) && !VERSION.test(text);
}

function stem(segment: string): string {
  return segment.replace(/\.json$/, "");
}
