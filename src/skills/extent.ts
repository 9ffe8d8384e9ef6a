import { isRecord, jsonPath, queryPath } from "../expressions/index.ts";
import type { Skill } from "./format/skill.ts";
import { plain } from "./names.ts";
import type { Ok } from "./sites.ts";

/**
 * The usual names of a list's total, the most trusted first: a filtered count beats a total, and `count` may be one
 * page's.
 */
const TOTALS = [
  /^(recordsfiltered|filtered(count|total))$/,
  /^(total(count|items|results|records|elements|entries|rows|hits|size)?|(item|record|result)s?total|odatacount|numfound)$/,
  /^count$/,
];
const TOTAL_HEADERS = ["x-total-count", "x-wp-total", "x-total", "total-count", "x-pagination-total-count"];
const HAS_MORE = /^(has(more|next)(page|results|items)?|more)$/;
const NEXT = /^(next(cursor|token|pagetoken|page|url|pageurl|link|offset)?|odatanextlink|continuationtoken)$/;
const PAGE_COUNT = /^(totalpages|pagecount|lastpage|numpages)$/;
const DEEPEST = 5;

interface MetadataField {
  name: string;
  at: string[];
  value: unknown;
}

/** The fields of a reply outside its records. An object with an id is a record, whose `total` may be a sum of money. */
function metadataOf(value: unknown, at: string[] = []): MetadataField[] {
  if (!isRecord(value) || at.length === DEEPEST || Object.hasOwn(value, "id")) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const field = { name: plain(key), at: [...at, key], value: inner };
    return [field, ...metadataOf(inner, field.at)];
  });
}

const countIn = (value: unknown): number | undefined => (/^\d+$/.test(String(value)) ? Number(value) : undefined);

/** The number of items on all pages, at the skill's `paging.total`. */
export function declaredTotal({ api: { paging } }: Skill, data: unknown): number | undefined {
  return paging?.total ? countIn(queryPath(data, paging.total)[0]) : undefined;
}

/** The number of items on all pages, where the skill declares it or the reply has it under a usual name. */
export function totalOf(skill: Skill, { data, headers }: Ok): { count: number; path?: string } | undefined {
  const declared = declaredTotal(skill, data);
  if (declared !== undefined) return { count: declared };
  const counts = metadataOf(data).filter(({ value }) => !Array.isArray(value) && countIn(value) !== undefined);
  const [field] = TOTALS.flatMap((pattern) => counts.filter(({ name }) => pattern.test(name)));
  const [count] = TOTAL_HEADERS.flatMap((name) => countIn(headers[name]) ?? []);
  if (count !== undefined) return { count };
  return field && { count: Number(field.value), path: jsonPath(field.at) };
}

/** The address of the next page in a `Link` header. */
export function nextLink(header = ""): string | undefined {
  const links = [...header.matchAll(/<([^>]*)>([^<]*)/g)];
  return links.find(([, , attributes = ""]) => /\brel\s*=\s*("([^"]*\s)?)?next(?![\w-])/i.test(attributes))?.[1];
}

/** Whether the reply points to a later page, in any of the usual ways. */
export function pointsOnward({ data, headers }: Ok): boolean {
  if (nextLink(headers.link)) return true;
  const metadata = metadataOf(data);
  const stated = metadata.find(({ name, value }) => HAS_MORE.test(name) && typeof value === "boolean");
  if (stated) return stated.value === true;
  return metadata.some(({ name, value }) => (NEXT.test(name) && value) || (PAGE_COUNT.test(name) && Number(value) > 1));
}

/** How many items the reply holds, as the site would count them. A recipe's `path` may choose fewer. */
export function itemCount(data: unknown, records: unknown[]): number {
  const lists = [data, ...metadataOf(data).map(({ value }) => value)].filter(Array.isArray);
  return lists.reduce((most, { length }) => Math.max(most, length), records.length);
}
