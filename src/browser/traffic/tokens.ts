import type { Exchange, TokenSource } from "./exchange.ts";
import type { PageValue } from "./page-values.ts";

/** Anything shorter would match by chance. */
const SHORTEST_TOKEN = 8;
const MOST_FIELDS_TRACED = 20;
const SCHEME = /^[A-Za-z-]+ /;

const BROWSER_HEADER =
  /^(accept(-.*)?|content-(type|length)|cookie|origin|referer|user-agent|host|connection|cache-control|pragma|priority|dnt|te|if-.*|sec-.*|:.*)$/;

/** Whether the page's own script chose this header, and not the browser. */
export function isScriptHeader(name: string): boolean {
  return !BROWSER_HEADER.test(name);
}

/** Long, in one word, and with the digits that any random value has. A date is none. */
export function looksLikeToken(value: string): boolean {
  return /^(?!\d{4}-\d\d-)(?=\D*\d)[\w+/=:.-]{8,}$/.test(value);
}

/** The fields of a request's query and body that could be tokens, in whatever encoding. */
export function tokenFieldsOf({ url, requestBody = "" }: Exchange): [name: string, value: string][] {
  const named = [/name="([^"]+)"\r\n\r\n(.*)\r\n/g, /"([^"\\]+)":\s*"([^"\\]+)"/g].flatMap((pattern) =>
    [...requestBody.matchAll(pattern)].map(([, name = "", value = ""]): [string, string] => [name, value]),
  );
  const fields = [...(URL.parse(url)?.searchParams ?? []), ...new URLSearchParams(requestBody), ...named];
  return fields.filter(([, value]) => looksLikeToken(value)).slice(0, MOST_FIELDS_TRACED);
}

/** Finds the place that holds a header's value: whole, after a scheme such as `Bearer`, or inside JSON. */
export function findToken(header: string, places: PageValue[]): TokenSource | undefined {
  const prefix = header.match(SCHEME)?.[0];
  const token = header.slice(prefix?.length ?? 0);
  if (token.length < SHORTEST_TOKEN) return undefined;
  for (const [source, value] of places) {
    if (value.trim() === header) return source;
    if (!value.includes(token)) continue;
    if (value.trim() === token) return { ...source, prefix };
    const path = pathInJson(value, token);
    if (path) return { ...source, path, ...(prefix && { prefix }) };
  }
  return undefined;
}

function pathInJson(text: string, token: string): string | undefined {
  try {
    return pathTo(JSON.parse(text), token, "$");
  } catch {
    return undefined;
  }
}

function pathTo(value: unknown, token: string, path: string): string | undefined {
  if (value === token) return path;
  if (typeof value !== "object" || value === null) return undefined;
  for (const [key, part] of Object.entries(value)) {
    const found = pathTo(part, token, `${path}[${Array.isArray(value) ? key : JSON.stringify(key)}]`);
    if (found) return found;
  }
  return undefined;
}
