import { looksLikeToken } from "../../browser/traffic/index.ts";
import { PLACEHOLDER } from "../../skills/format/api.ts";
import { matchLink } from "../../skills/html/links.ts";
import { isPageParam } from "../../skills/html/pager.ts";
import { isSecretName } from "../../skills/names.ts";
import { ROUTING_NAME } from "../calls/route.ts";

/** A segment of an address's path, or a value of its query. */
interface Part {
  /** The query parameter. Absent in the path. */
  name?: string;
  text: string;
}

/** The links of a list to its records. */
export interface Links {
  /** The address, with `{id}` in the place of the key. */
  pattern: string;
  /** What each placeholder held for the record that the person opened. */
  values: Record<string, string>;
  /** The key in each link, by its address. */
  keys: Record<string, string>;
}

function partsOf(address: string): Part[] {
  const { pathname, searchParams } = new URL(address);
  return [
    ...pathname.split("/").map((text) => ({ text })),
    ...[...searchParams].map(([name, text]) => ({ name, text })),
  ];
}

function patternOf(parts: Part[]): string {
  const path = parts.flatMap(({ name, text }) => (name === undefined ? text : [])).join("/");
  const spelt = (text: string): string =>
    encodeURIComponent(text)
      .replace(/%7B(\w+)%7D/g, "{$1}")
      .replaceAll("%2F", "/");
  const query = parts.flatMap(({ name, text }) => (name === undefined ? [] : `${spelt(name)}=${spelt(text)}`));
  return query.length > 0 ? `${path}?${query.join("&")}` : path;
}

function holds({ name, text }: Part, value: string): boolean {
  if (name !== undefined) return text === value && !isPageParam(name);
  return valueIn({ text }) === value;
}

/** Reads a part's value. A path's segment is percent-encoded, and may end in a file's extension. */
function valueIn({ name, text }: Part): string {
  if (name !== undefined) return text;
  return matchLink("/{value}", `http://site/${text.replace(/\.(html?|php|aspx?)$/, "")}`)?.value ?? "";
}

function withPlaceholder({ name, text }: Part, placeholder: string): Part {
  return { name, text: `{${placeholder}}${name === undefined ? (/\.(html?|php|aspx?)$/.exec(text)?.[0] ?? "") : ""}` };
}

/** The values in an address that could be a record's key, the likeliest first. */
export function keysIn(address: string): string[] {
  const parts = partsOf(address).filter(({ name = "" }) => !isSecretName(name));
  return [...new Set(parts.map(valueIn).reverse())].filter(Boolean);
}

/** Whether a query parameter picks the page, and is no token, way back, or state of the list that was left. */
function picksPage({ name = "", text }: Part, list: URL): boolean {
  if (isSecretName(name) || looksLikeToken(text) || !/^[a-z_][\w./-]{0,40}$/i.test(text)) return false;
  return (
    ROUTING_NAME.test(name) ||
    (!list.searchParams.has(name) && !/return|back|redirect|referr?er|next|filter/i.test(name))
  );
}

/** Each way in which a page's links repeat with `key` in one place. */
export function linksTo(key: string, hrefs: string[], list: URL): Links[] {
  const own = [...new Set(hrefs)].filter((href) => href.startsWith(`${list.origin}/`));
  const keysBy = (parts: Part[]): Links["keys"] => keysOfLinks(patternOf(parts), own);
  const found = own.flatMap((href) =>
    partsOf(href).flatMap((part, at, all) => {
      if (!holds(part, key)) return [];
      let parts = all.flatMap((one, place) =>
        place === at ? withPlaceholder(one, "id") : one.name === undefined || picksPage(one, list) ? one : [],
      );
      // A link may hold more of its record, such as its name or its parent, and then that differs from row to row.
      for (const [place, one] of parts.entries()) {
        if (one.text.includes("{") || one.name !== undefined || !one.text) continue;
        const wider = parts.with(place, withPlaceholder(one, `part${place}`));
        if (countOf(keysBy(wider)) > countOf(keysBy(parts)) && isOneEach(wider, own)) parts = wider;
      }
      const pattern = patternOf(parts);
      return [{ pattern, values: matchLink(pattern, href) ?? {}, keys: keysBy(parts) }];
    }),
  );
  return [...new Map(found.map((links) => [links.pattern, links])).values()];
}

/** The key in each link that fits a pattern, by its address. */
export function keysOfLinks(pattern: string, hrefs: string[]): Links["keys"] {
  const keys = hrefs.map((href) => [href, matchLink(pattern, href)?.id]);
  return Object.fromEntries(keys.filter(([, key]) => key !== undefined));
}

/** Whether each key has one link. If it has several, the pattern has caught other kinds of link, such as a row's actions. */
function isOneEach(parts: Part[], hrefs: string[]): boolean {
  const matches = hrefs.map((href) => matchLink(patternOf(parts), href)).filter((values) => values !== undefined);
  const kinds = new Set(matches.map((values) => JSON.stringify({ ...values, id: "" })));
  const isNumbered = matches.every(({ id = "" }) => /\d/.test(id));
  return (
    isNumbered &&
    kinds.size > 1 &&
    new Set(matches.map((values) => JSON.stringify(values))).size === new Set(matches.map(({ id }) => id)).size
  );
}

export function countOf(keys: Links["keys"]): number {
  return new Set(Object.values(keys)).size;
}

/**
 * The pattern of another address of the same record, such as its form's. `like` is the pattern of the list's links,
 * which says where the key is when it stands in the address twice. With `whole`, the query keeps all but its tokens.
 */
export function patternFor(address: string, values: Links["values"], like: string, whole = false): string | undefined {
  const list = new URL("/", address);
  const parts = partsOf(address);
  const known = partsOf(new URL(like.replace(PLACEHOLDER, "__$1__"), address).href);
  const placed = new Set<number>();
  for (const [placeholder, value] of Object.entries(values)) {
    const places = [...parts.keys()].filter((at) => !placed.has(at) && holds(parts[at] ?? { text: "" }, value));
    const twin = known.findIndex(({ text }) => text.includes(`__${placeholder}__`));
    const at =
      places.find((place) => (parts[place]?.name ? parts[place].name === known[twin]?.name : place === twin)) ??
      places.at(-1);
    const part = at === undefined ? undefined : parts[at];
    if (at === undefined || !part) continue;
    parts[at] = withPlaceholder(part, placeholder);
    placed.add(at);
  }
  const isKept = (part: Part, at: number): boolean =>
    part.name === undefined ||
    placed.has(at) ||
    picksPage(part, list) ||
    (whole && !isSecretName(part.name) && /^[\p{L}\p{N}_ ./-]{0,100}$/u.test(part.text));
  const pattern = patternOf(parts.filter(isKept));
  return pattern.includes("{id}") || Object.keys(values).length === 0 ? pattern : undefined;
}

export function addressFrom(pattern: string, values: Record<string, unknown>, origin: string): string {
  return origin + pattern.replace(PLACEHOLDER, (_, name: string) => encodeURIComponent(String(values[name])));
}
