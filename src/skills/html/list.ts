import type { ListFormat } from "../format/html.ts";
import type { ListPage, Row } from "./in-page-rows.ts";
import { matchLink } from "./links.ts";
import { nextPage } from "./pager.ts";

/** What a list skill's reply is. */
export interface ListData {
  rows: Record<string, unknown>[];
  total?: number;
  next?: string;
}

/** The whole numbers in a text, with or without marks between their thousands. */
export function numbersIn(text: string): number[] {
  return (text.match(/\d{1,3}(?:[,.' ]\d{3})+(?!\d)|\d+/g) ?? []).map((number) => Number(number.replace(/\D/g, "")));
}

export function listData(page: ListPage, list: ListFormat, url: URL): ListData {
  const records = new Map<string, Record<string, unknown>>();
  for (const [at, row] of page.rows.entries()) {
    const found = recordOf(row, list, url);
    const key = found && list.link ? JSON.stringify(found.key) : String(at);
    if (found && !records.has(key)) records.set(key, found.record);
  }
  const total = list.total && numbersIn(page.totalText ?? "").at(list.total.nth);
  const rowLinks = new Set(
    page.rows.filter((row) => recordOf(row, list, url)).flatMap(({ links }) => links.map(({ href }) => href)),
  );
  const others = page.links.filter(({ href }) => !rowLinks.has(href));
  const next = records.size > 0 ? nextPage(url, others, list.pageParam) : undefined;
  return { rows: [...records.values()], ...(total !== undefined && { total }), ...(next && { next }) };
}

function recordOf(
  { links, cells, fields }: Row,
  { link: pattern }: ListFormat,
  { origin }: URL,
): { key: unknown; record: Record<string, unknown> } | undefined {
  const shown = Object.keys(cells).length > 0 && { cells };
  if (!pattern) return Object.keys(fields).length > 0 ? { key: fields, record: { ...shown, ...fields } } : undefined;
  const matches = links.flatMap(({ href, text }) => {
    const key = href.startsWith(`${origin}/`) && matchLink(pattern, href);
    return key ? [{ key, text }] : [];
  });
  const key = matches[0]?.key;
  if (!key) return undefined;
  // A row may link to its record by its number first, and by its name after that.
  const texts = matches.filter((match) => Bun.deepEquals(match.key, key)).map(({ text }) => text);
  const text = texts.find((one) => /\p{L}/u.test(one)) ?? texts[0];
  return { key, record: { text, ...shown, ...fields, ...key } };
}

/** Whether a page that gave no rows still looks like a full list, so that it is the format that no longer fits. */
export function hasUnreadRows(page: ListPage, list: ListFormat, { total }: ListData): boolean {
  if (total !== undefined) return total > 0;
  if (list.rows && page.rows.filter(({ links }) => links.length > 0).length > 1) return true;
  const { link } = list;
  return (
    Boolean(link) &&
    new Set(page.links.filter(({ href }) => link && matchLink(link, href)).map(({ href }) => href)).size > 5
  );
}
