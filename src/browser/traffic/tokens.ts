import type { TokenSource } from "./exchange.ts";
import type { PageValue } from "./page-values.ts";

/** Anything shorter would match by chance. */
const SHORTEST_TOKEN = 8;
const SCHEME = /^[A-Za-z-]+ /;

const BROWSER_HEADER =
  /^(accept(-.*)?|content-(type|length)|cookie|origin|referer|user-agent|host|connection|cache-control|pragma|priority|dnt|te|if-.*|sec-.*|:.*)$/;

/** Whether the page's own script chose this header, and not the browser. */
export function isScriptHeader(name: string): boolean {
  return !BROWSER_HEADER.test(name);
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
