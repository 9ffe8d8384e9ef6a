import { listPath } from "../../skills/html/pager.ts";
import { isSecretName } from "../../skills/names.ts";
import type { FoundList } from "./list.ts";
import { ListProbe } from "./list-probe.ts";
import { isAbout, isAmong, type Query } from "./queries.ts";
import type { Site } from "./site.ts";

const MOST_QUERIES = 3;
const MOST_OFFERED = 6;

export interface Filter {
  name: string;
  /** The person used it, and did not only have it on the page. */
  shown: boolean;
  /** The site remembers it, so it is sent empty when it is not wanted. */
  sticky?: boolean;
  /** The values that the page offers, with their labels. */
  choices?: [value: string, label: string][];
  /** The parameters that must go with it, such as its column and its operator. */
  companions?: Query;
}

export interface Filters {
  /** What every request for the list must carry. */
  fixed: Query;
  filters: Filter[];
  /** The queries with which the person narrowed the list, and that those filters cannot repeat. */
  unlearned: Query[];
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
export async function findFilters(site: Site, list: FoundList, fields: string[]): Promise<Filters> {
  const probe = new ListProbe(site, list);
  const queries = queriesOf(list);
  probe.fixed = list.scope?.filter((pair) => isAmong(pair, queries.flat())) ?? [];
  await probe.fixKind(queries);
  const idle = await probe.sortParameters(queries);
  await probe.fixReset(queries, idle);
  const offered = await offeredFilters(site, list, fields);
  for (const [name, choices] of [...offered].slice(0, MOST_OFFERED)) probe.offer(name, choices);

  let filters = await probe.workingAlone();
  const unlearned: Query[] = [];
  for (const query of queries) {
    const needed = await probe.neededOf(query, filters);
    if (needed.length === 0) continue;
    const compounds = await probe.compoundsIn(needed, filters, fields);
    if (!compounds) unlearned.push(needed);
    const parts = (compounds ?? []).flatMap(({ name, companions = [] }) => [name, ...companions.map(([one]) => one)]);
    filters = [...filters.filter(({ name, companions }) => companions || !parts.includes(name)), ...(compounds ?? [])];
  }
  const distinct = new Map(filters.map((filter) => [JSON.stringify([filter.name, filter.companions]), filter]));
  return {
    fixed: probe.fixed,
    filters: [...distinct.values()].map((filter) => ({ ...filter, choices: offered.get(filter.name) })),
    unlearned,
  };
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
