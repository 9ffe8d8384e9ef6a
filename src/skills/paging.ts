import { InputError, PincerError } from "../errors.ts";
import { queryPath, selectPath } from "../expressions/index.ts";
import { boundUrl } from "./binding.ts";
import { declaredTotal, nextLink, totalOf } from "./extent.ts";
import { type Paging, pagingParameter } from "./format/api.ts";
import type { Skill } from "./format/skill.ts";
import { recordsOf } from "./reply/records.ts";
import type { Arguments } from "./request/arguments.ts";
import { type Ok, SiteError } from "./sites.ts";

interface PageCall {
  skill: Skill;
  args: Arguments;
}

/** Makes one read of a site. It waits out throttling, and throws on any other failure. */
export type Read = (skill: Skill, args: Arguments) => Promise<Ok>;

export interface PageOptions {
  path?: string;
  limit?: number;
  /** How many pages may be on their way at once, where the site says its total. */
  concurrency?: number;
}

export interface Page {
  records: unknown[];
  reply: Ok;
  /** The items on this page and those before it, as the site counts them. */
  counted: number;
  /** The site's count of all items, where the skill declares one and the reading began at the first. */
  expected?: number;
}

/** The records of a listing, a page at a time. `Listing` also sees to it that they are the whole list. */
export async function* readPages(
  skill: Skill,
  args: Arguments,
  read: Read,
  options: PageOptions = {},
): AsyncGenerator<unknown[]> {
  let last: Page | undefined;
  let left = options.limit ?? Infinity;
  for await (const page of pagesOf(skill, args, read, options)) {
    yield page.records.slice(0, left);
    left -= page.records.length;
    if (left <= 0) return;
    last = page;
  }
  if (last?.expected !== undefined && last.counted !== last.expected) throw miscounted(skill, last);
}

/** The error for a list whose pages do not add up to the site's total. */
export function miscounted({ id }: Skill, { counted, expected }: Page): PincerError {
  return new PincerError(
    `${id}: the site counts ${expected} items, but its pages held ${counted}. ` +
      "If the list changed meanwhile, try again; otherwise check the skill's api.paging.",
  );
}

/** Reads a list once, from its first page to its last. An empty list has one page. */
export async function* pagesOf(
  skill: Skill,
  args: Arguments,
  read: Read,
  { path, limit = Infinity, concurrency = 1 }: PageOptions,
): AsyncGenerator<Page> {
  const { paging } = skill.api;
  const seen = new Set<number | bigint>();
  const started = new Map<string, Promise<Ok>>();
  const start = (call: PageCall): Promise<Ok> => {
    const reply = started.get(requestKeyOf(call)) ?? read(call.skill, call.args);
    started.set(requestKeyOf(call), reply);
    // A page that was asked for ahead may never be needed.
    reply.catch(() => {});
    return reply;
  };
  let call: PageCall | undefined = { skill, args: firstArguments(skill, args) };
  let left = limit;
  let counted = 0;
  let total: number | undefined;
  while (call) {
    // Some sites answer a page past the last with a refusal, or with the last page again.
    const complete = counted === total;
    // A web page need not say which is the last, so its list ends when no new row comes.
    const isOpenEnded = skill.html !== undefined && seen.size > 0 && paging?.type !== "link";
    const reply: Ok | undefined = await start(call).catch((error: unknown) => {
      const refusal = error instanceof SiteError && error.outcome.kind === "refused" ? error.outcome : undefined;
      if (refusal && (complete || (isOpenEnded && refusal.status === 404))) return undefined;
      throw error;
    });
    started.delete(requestKeyOf(call));
    if (!reply) return;
    const records = recordsOf(skill, reply.data, path);
    const items: unknown[] = paging ? itemsOf(skill, paging, reply.data, path) : records;
    if (seen.size === 0 && records.length === 0) checkRecordsPath(skill, reply.data, path ?? skill.response.records);
    if (seen.size === 0 && items.length === 0) checkRecordsPath(skill, reply.data, paging?.items);
    if (items.length === 0 && seen.size > 0) return;
    total = declaredTotal(skill, reply.data);

    const fingerprint = Bun.hash(JSON.stringify(items));
    if (seen.has(fingerprint)) {
      if (complete || isOpenEnded) return;
      throw new PincerError(`${skill.id}: page ${seen.size + 1} repeats an earlier page. Check its api.paging.`);
    }
    seen.add(fingerprint);
    counted += items.length;
    left -= records.length;
    const goesOn = left > 0 && items.length > 0 && counted <= (total ?? Infinity);
    call = paging && goesOn ? nextPage(call, paging, reply, items.length) : undefined;
    if (call) {
      const toCome = Math.min((totalOf(skill, reply)?.count ?? 0) - counted, left);
      const pages = Math.min(concurrency, Math.ceil(toCome / items.length));
      for (const later of [call, ...pagesAfter(call, items.length, pages - 1)]) start(later);
    }
    yield { records, reply, counted, expected: startsMidway(skill, args) ? undefined : total };
  }
}

function requestKeyOf({ skill, args }: PageCall): string {
  return JSON.stringify([skill.api.path, args]);
}

/** The calls that will follow this one if every page has `size` items. A cursor cannot be foreseen. */
function pagesAfter({ skill, args }: PageCall, size: number, count: number): PageCall[] {
  const { paging, path } = skill.api;
  const name = (paging && pagingParameter(paging)) ?? "";
  return Array.from({ length: Math.max(0, count) }, (_, at) => at + 1).flatMap((steps) => {
    if (paging?.type === "cursor") return [];
    const move = paging?.type === "offset" ? steps * size : steps;
    if (paging?.type !== "link") return { skill, args: { ...args, [name]: Number(args[name]) + move } };
    const later = path.replace(/(?<=[?&]page=)\d+(?=&|$)/, (number) => String(Number(number) + move));
    return later === path ? [] : { skill: { ...skill, api: { ...skill.api, path: later } }, args };
  });
}

/** What the site counts on a page. A recipe's own `path` may choose fewer records than that, or more. */
function itemsOf(skill: Skill, paging: Paging, data: unknown, path?: string): unknown[] {
  const counted = paging.items ?? skill.response.records ?? path ?? "$";
  const items = recordsOf(skill, data, counted);
  const outer = paging.items ? undefined : listAround(data, counted);
  if (!outer || outer.length === items.length) return items;
  // Counting the records instead would skip rows, or end the listing early.
  if (paging.type !== "offset" && !paging.total && items.length > 0) return items;
  throw new InputError(
    `${skill.id}: the records at ${counted} are not what the site counts. Set api.paging.items, perhaps to ${outer.path}.`,
  );
}

/** The first list that a path goes through, on its way to something inside each element. */
function listAround(data: unknown, path: string): { path: string; length: number } | undefined {
  const names = /^\$(\.[\w$]+)*/.exec(path)?.[0].split(".") ?? [];
  for (let depth = 1; depth <= names.length; depth++) {
    const start = names.slice(0, depth).join(".");
    const list = selectPath(data, start);
    if (!Array.isArray(list)) continue;
    return /^(\[\*\]|\.\*|\[\d+\].*)?$/.test(path.slice(start.length))
      ? undefined
      : { path: start, length: list.length };
  }
  return undefined;
}

function firstArguments({ api: { paging } }: Skill, args: Arguments): Arguments {
  const name = paging && pagingParameter(paging);
  if (!name || paging.type === "cursor" || args[name] !== undefined) return args;
  return { ...args, [name]: firstNumber(paging) };
}

/** Whether the arguments ask for a page after the first. */
export function startsMidway({ api: { paging } }: Skill, args: Arguments): boolean {
  const start = paging && args[pagingParameter(paging) ?? ""];
  return paging?.type === "cursor" ? Boolean(start) : Number(start) > firstNumber(paging);
}

function firstNumber(paging: Paging | undefined): number {
  return paging?.type === "page" ? (paging.first ?? 1) : 0;
}

function nextPage({ skill, args }: PageCall, paging: Paging, reply: Ok, count: number): PageCall | undefined {
  const name = pagingParameter(paging) ?? "";
  const next = paging.next ? queryPath(reply.data, paging.next).at(-1) : nextLink(reply.headers.link);
  const hasNext = next !== undefined && next !== null && next !== "" && next !== false;
  switch (paging.type) {
    case "page":
      return { skill, args: { ...args, [name]: Number(args[name]) + 1 } };
    case "offset":
      return { skill, args: { ...args, [name]: Number(args[name]) + count } };
    case "cursor":
      return hasNext ? { skill, args: { ...args, [name]: next } } : undefined;
    case "link":
      return hasNext ? pageAt(String(next), reply.url, { skill, args }) : undefined;
  }
}

/** The same call at an address that the site gave, which holds the whole path and query. */
function pageAt(link: string, from: string | undefined, { skill, args }: PageCall): PageCall {
  const url = boundUrl(skill, link, from ?? skill.api.baseUrl);
  const path = (url.pathname + url.search).replace(/[{}]/g, encodeURIComponent);
  const parameters = skill.parameters.filter(({ location }) => location === "body" || location === "header");
  return {
    skill: { ...skill, parameters, api: { ...skill.api, baseUrl: url.origin, path } },
    args: Object.fromEntries(parameters.map(({ name }) => [name, args[name]])),
  };
}

/**
 * Refuses a path that finds nothing in a reply that has rows elsewhere, so that a misspelling is not taken for an empty
 * list.
 */
function checkRecordsPath(skill: Skill, data: unknown, path: string | undefined): void {
  const named = path?.match(/^\$(\.[\w$]+)+/)?.[0];
  if (!named || queryPath(data, named).length > 0) return;
  const holdsRows = queryPath(data, "$..[0]").some((item) => typeof item === "object");
  if (!holdsRows) return;
  const keys = Object.keys(data ?? {}).slice(0, 20);
  throw new InputError(`${skill.id}: the reply has nothing at ${path}; its keys are ${keys.join(", ")}.`);
}
