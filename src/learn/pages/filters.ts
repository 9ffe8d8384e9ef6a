import { looksLikeToken } from "../../browser/traffic/index.ts";
import type { ListFormat } from "../../skills/format/html.ts";
import { listPath } from "../../skills/html/pager.ts";
import { isSecretName, plain } from "../../skills/names.ts";
import { addressOf, type FoundList, MOST_PAGES_WALKED, walk } from "./list.ts";
import type { Site } from "./site.ts";

const MOST_QUERIES = 3;
const MOST_PARAMETERS = 12;
const MOST_OFFERED = 6;

export type Query = [name: string, value: string][];

export interface Filter {
  name: string;
  /** The person used it, and did not only have it on the page. */
  shown: boolean;
  /** The site remembers it, so it is sent empty when it is not wanted. */
  sticky?: boolean;
  /** The values that the page offers, with their labels. */
  choices?: [value: string, label: string][];
}

export interface Filters {
  /** What every request for the list must carry. */
  fixed: Query;
  filters: Filter[];
}

interface Sight {
  keys: unknown[];
  /** The number of rows, with a half added where the list goes on past what was read. */
  count: number;
}

export function withQuery(path: string, query: Query): string {
  return query.length > 0 ? `${path}?${new URLSearchParams(query)}` : path;
}

function isAmong(pair: Query[number], query: Query = []): boolean {
  return query.some((one) => Bun.deepEquals(one, pair));
}

/** The different queries with which the person loaded the list, without their pages and tokens. */
export function queriesOf({ loads, format, scope }: FoundList): Query[] {
  const queries = loads.map(({ url }) =>
    [...new URL(url).searchParams].filter(
      ([name, value]) =>
        (value || isAmong([name, value], scope)) &&
        name !== format.pageParam &&
        !isSecretName(name) &&
        !/refer/i.test(name),
    ),
  );
  return [...new Map(queries.map((query) => [JSON.stringify(query.toSorted()), query])).values()].slice(-MOST_QUERIES);
}

/**
 * Finds out what each parameter of the list does, by loading it with and without. A site ignores a filter that it does
 * not understand, so only one that was seen to narrow the list is kept. `fields` are the names of the form's controls.
 */
export async function findFilters(site: Site, list: FoundList, format: ListFormat, fields: string[]): Promise<Filters> {
  const path = addressOf(list);
  const look = async (query: Query, pages = format.total ? 1 : undefined): Promise<Sight | undefined> => {
    const walked = await walk(site, format, withQuery(path, query), pages).catch(() => undefined);
    return (
      walked && {
        keys: walked.rows.map(({ id }) => id),
        count: walked.total ?? walked.rows.length + (walked.ended ? 0 : 0.5),
      }
    );
  };
  const isOtherList = (a?: Sight, b?: Sight): boolean =>
    a?.count !== b?.count || (!Number.isInteger(a?.count) && !Bun.deepEquals(a?.keys, b?.keys));
  // Without a parameter that picks the kind of record, the list fails or has other rows, and not merely more.
  const picksKind = async (whole: Sight | undefined, rest: Query): Promise<boolean> => {
    const other = await look(rest, MOST_PAGES_WALKED);
    if (!other || other.count < (whole?.count ?? 0)) return true;
    return other.keys.length >= other.count && !other.keys.some((key) => whole?.keys.includes(key));
  };
  const queries = queriesOf(list);
  const scope = list.scope?.filter((pair) => isAmong(pair, queries.flat())) ?? [];
  const fixed = Map.groupBy(scope, ([name]) => name);
  const idle = new Map<string, Query>();
  const tried = new Map<string, Filter & { query: Query }>();

  for (const query of queries) {
    for (const [name, own] of [...Map.groupBy(query, ([one]) => one)].slice(0, MOST_PARAMETERS)) {
      if (fixed.has(name) || tried.has(name)) continue;
      const rest = query.filter(([other]) => other !== name);
      const always = queries.every((one) => one.some((pair) => Bun.deepEquals(pair, own[0])));
      const [whole, without] = [await look(query), await look(rest)];
      if (always && (await picksKind(whole, rest))) fixed.set(name, own);
      else if (isOtherList(whole, without)) tried.set(name, { name, shown: true, query: own });
      else if (((await look([...rest, [name, ""]]))?.count ?? 0) > (whole?.count ?? 0))
        tried.set(name, { name, shown: true, sticky: true, query: own });
      else idle.set(name, own);
    }
  }

  const base = (): Query => [...fixed.values()].flat();
  const cleared = (except?: string): Query =>
    [...tried.values()].flatMap(({ name, sticky }): Query => (sticky && name !== except ? [[name, ""]] : []));
  // A site that remembers the last filter needs whatever told it that a new one was coming.
  const filtered = queries.findLast((query) => query.some(([name]) => tried.has(name)));
  if (filtered && idle.size > 0) {
    await look(filtered);
    const [bare, told] = [
      await look([...base(), ...cleared()]),
      await look([...base(), ...cleared(), ...[...idle.values()].flat()]),
    ];
    if ((told?.count ?? 0) > (bare?.count ?? 0))
      for (const [name, own] of idle) if (own.every(([, value]) => !looksLikeToken(value))) fixed.set(name, own);
  }

  const offered = await offeredFilters(site, list, fields);
  for (const [name, choices] of [...offered].slice(0, MOST_OFFERED)) {
    const [value] = choices.at(-1) ?? [];
    if (value && !tried.has(name) && !fixed.has(name)) tried.set(name, { name, shown: false, query: [[name, value]] });
  }
  const filters: Filter[] = [];
  const all = await look([...base(), ...cleared()]);
  for (const { query, ...filter } of tried.values()) {
    const alone = await look([...base(), ...cleared(filter.name), ...query]);
    const after = await look([...base(), ...cleared()]);
    const works = alone && isOtherList(alone, all) && (filter.shown || alone.count < (all?.count ?? 0));
    if (works && !isOtherList(after, all)) filters.push({ ...filter, choices: offered.get(filter.name) });
    else if (isOtherList(after, all) && !isOtherList(await look([...base(), ...cleared(), [filter.name, ""]]), all)) {
      filters.push({ ...filter, sticky: true, choices: offered.get(filter.name) });
    }
  }
  return { fixed: base(), filters };
}

/** Whether a filter's name speaks of a field: `status__exact` and `post_status` of `status`. */
export function isAbout(filter: string, field: string): boolean {
  const stem = plain(field).replace(/ids?$/, "");
  return stem.length > 2 && plain(filter).includes(stem);
}

/**
 * The filters that the list's page offers as links or selects. A link could also act, so only those that are named after
 * a field of the form, and that come with several values, are ever tried.
 */
async function offeredFilters(site: Site, list: FoundList, fields: string[]): Promise<Map<string, [string, string][]>> {
  const [load] = list.loads;
  if (!load) return new Map();
  const here = new URL(load.url);
  const linked = (await site.outline(load)).links.flatMap(({ href, text }): [string, string, string][] => {
    const url = new URL(href);
    const added = [...url.searchParams].filter(([name, value]) => here.searchParams.get(name) !== value);
    const [only, another] = added;
    return only && !another && url.origin === here.origin && listPath(url) === listPath(here) ? [[...only, text]] : [];
  });
  const selects = (await site.forms(load)).filter(({ method }) => method === "GET").flatMap(({ controls }) => controls);
  const listed = selects.flatMap(({ name, options = [] }) =>
    options.map(({ value, label }): [string, string, string] => [name, value, label]),
  );
  const isFilter = ([name, value]: [string, string, string]): boolean =>
    value !== "" &&
    !/^(set|toggle|mark|make|change|new|delete|remove|sort|order)/i.test(name) &&
    fields.some((field) => isAbout(name, field));
  const groups = [...Map.groupBy([...linked, ...listed].filter(isFilter), ([name]) => name)];
  const choices = groups.map(([name, all]): [string, [string, string][]] => [
    name,
    [...new Map(all.map(([, value, label]) => [value, label]))],
  ]);
  return new Map(choices.filter(([, values]) => values.length > 1));
}
