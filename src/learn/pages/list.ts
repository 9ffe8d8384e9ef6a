import type { ListFormat } from "../../skills/format/html.ts";
import type { Skill, SkillInput } from "../../skills/format/skill.ts";
import type { ListData } from "../../skills/html/list.ts";
import { isPageParam, listPath } from "../../skills/html/pager.ts";
import { singular, wordsOf } from "../../skills/names.ts";
import type { Fields } from "../values.ts";
import { countOf, type Links, linksTo } from "./addresses.ts";
import type { Leaf } from "./in-page-row-shape.ts";
import type { Query } from "./queries.ts";
import { pathOf, type Site, type Visit } from "./site.ts";

export const MOST_PAGES_WALKED = 12;
const NOT_A_NOUN =
  /^(admin|index|edit|change|update|show|view|details?|form|list|php|html?|aspx?|action|id|part\d+|do|op|cmd|task|where|key)$/;

/** The list that a record was opened from. */
export interface FoundList {
  /** Each time that the person loaded it. */
  loads: Visit[];
  format: ListFormat;
  /** What names the edited record: its key as `id`, and whatever else its link holds. */
  values: Record<string, string>;
  leaves: Leaf[];
  /** The parameters that the records' form depends on. A list that has them too is of other records without them. */
  scope?: Query;
}

/** A list's rows on as many pages as learning reads. */
interface Walk {
  rows: Fields[];
  /** The number of rows on the first page. */
  size: number;
  ended: boolean;
  total?: number;
}

/** Finds the list that links to a record. `keys` are the values that could name it. `opened` is its own page, which links to it too. */
export async function findList(site: Site, keys: string[], opened?: string): Promise<FoundList | undefined> {
  const went = new Set(site.recording.map(({ url }) => url));
  let best: { visit: Visit; links: Links; score: number } | undefined;
  for (const visit of site.visits.filter(({ url }) => url !== opened)) {
    const hrefs = (await site.outline(visit)).links.map(({ href }) => href);
    for (const links of keys.flatMap((key) => linksTo(key, hrefs, new URL(visit.url)))) {
      const count = countOf(links.keys);
      const own = Object.keys(links.keys).filter((href) => links.keys[href] === links.values.id);
      // A menu repeats a link too, with a word in it. A link that the person followed is the one that they meant.
      const isNumbered = /\d/.test(links.values.id ?? "");
      const weight = (own.some((href) => went.has(href)) ? 4 : 1) * (isNumbered ? 100 : 1);
      const isElsewhere = !own.includes(visit.url) && (count > 1 || isNumbered);
      if (isElsewhere && count * weight > (best?.score ?? 0)) best = { visit, links, score: count * weight };
    }
  }
  if (!best) return undefined;
  const { visit, links } = best;
  const shape = await site.rows(visit, { key: links.values.id ?? "", keys: links.keys });
  if (!shape) return undefined;
  const format = { rows: shape.rows, link: links.pattern, anchor: shape.anchor, fields: {} };
  return withLoads(site, visit, { format, values: links.values, leaves: shape.leaves });
}

/** Finds a list whose rows have no link, and hold their key in an attribute. */
export async function findUnlinkedList(site: Site, key: string): Promise<FoundList | undefined> {
  for (const visit of site.visits.toReversed()) {
    const shape = await site.rows(visit, { key });
    if (!shape?.key) continue;
    const { selector, attribute } = shape.key;
    const format = { rows: shape.rows, fields: { id: { selector, attribute } } };
    return withLoads(site, visit, { format, values: { id: key }, leaves: shape.leaves });
  }
  return undefined;
}

/** Adds each time that the person loaded the list, and the parameter that pages it. */
async function withLoads(site: Site, visit: Visit, found: Omit<FoundList, "loads">): Promise<FoundList> {
  const { format } = found;
  const path = listPath(new URL(visit.url));
  const loads: Visit[] = [];
  // On a site with one address for all its pages, only the rows tell which loads were of this list.
  for (const other of site.visits.filter(({ url }) => listPath(new URL(url)) === path)) {
    const landed = site.recording.some(({ method, landedAt }) => method !== "GET" && landedAt === other.url);
    const { rows } = await site.listed(other, format);
    if (other === visit || (rows.length > 0 && !(landed && new URL(other.url).search))) loads.push(other);
  }
  const { links } = await site.outline(visit);
  const numbered = links.flatMap(({ href, text }) =>
    /^\d+$/.test(text) && listPath(new URL(href)) === path ? [new URL(href)] : [],
  );
  const urls = [...loads.map(({ url }) => new URL(url)), ...numbered];
  const names = urls.flatMap((url) => [...url.searchParams.keys()]);
  // A parameter of no usual name pages the list if the person opened it by a link that says 2.
  const opened = (await Promise.all(loads.map((load) => site.outline(load))))
    .flatMap((outline) => outline.links)
    .filter(({ href, text }) => text === "2" && loads.some(({ url }) => url === href));
  const followed = opened
    .flatMap(({ href }) => [...new URL(href).searchParams].filter(([, value]) => /^[12]$/.test(value)))
    .reverse();
  const isNumber = (name: string): boolean => urls.every((url) => /^\d*$/.test(url.searchParams.get(name) ?? ""));
  const pageParam =
    names.find((name) => isPageParam(name) && isNumber(name)) ??
    followed.find(([name]) => !format.link?.includes(`${name}={`))?.[0];
  return { ...found, loads, format: { ...format, pageParam } };
}

/** The list's own address, with no query and no page in its path. */
export function addressOf({ loads }: FoundList): string {
  const [shortest] = loads.map(({ url }) => new URL(url)).sort((a, b) => a.pathname.length - b.pathname.length);
  if (!shortest) return "/";
  return /\/(page|p)[/:-]?\d+\/?$/.test(shortest.pathname) ? listPath(shortest) : shortest.pathname;
}

export function listSkill(site: Site, format: ListFormat, path: string, more: Partial<SkillInput> = {}): Skill {
  return site.skill({ id: "list", html: { list: format }, ...more, api: { method: "GET", path, ...more.api } });
}

/** Follows a list's own links from `path`. Throws what a read throws. */
export async function walk(site: Site, format: ListFormat, path: string, most = MOST_PAGES_WALKED): Promise<Walk> {
  const rows = new Map<unknown, Fields>();
  let [size, total]: [number, number | undefined] = [0, undefined];
  let next: string | undefined = path;
  for (let page = 0; next && page < most; page++) {
    const data = (await site.read(listSkill(site, format, next), {})).data as ListData;
    for (const row of data.rows) rows.set(row.id, row);
    if (page === 0) [size, total] = [rows.size, data.total];
    next = data.next && pathOf(data.next);
  }
  return { rows: [...rows.values()], size, total, ended: !next };
}

/** What the site calls one record: a word for its id, and the list's heading where that is short enough to be a name. */
export async function nounsOf(site: Site, list: FoundList): Promise<{ noun: string; name: string }> {
  const [load] = list.loads;
  const heading = load ? (await site.outline(load)).heading : "";
  const [before = ""] = (list.format.link ?? "").split("{id}");
  const words = [addressOf(list), before.replace(/%[\dA-F]{2}/gi, " ")]
    .flatMap(wordsOf)
    .filter((word) => /^[a-z]{3,}$/.test(word) && !NOT_A_NOUN.test(word));
  const fromHeading = /^[a-z]+( [a-z]+)?s$/i.test(heading)
    ? wordsOf(heading.replace(/^(all|my) /i, "")).join("_")
    : undefined;
  const noun = singular(fromHeading ?? words.at(-1) ?? "record");
  return {
    noun,
    name: /^\p{Script=Han}{1,6}$/u.test(heading)
      ? heading.replace(/列表|管理/, "") || heading
      : noun.replaceAll("_", " "),
  };
}
