import { InputError, PincerError } from "../errors.ts";
import { queryPath, selectPath } from "../expressions/index.ts";
import { boundUrl } from "./binding.ts";
import { type Paging, pagingParameter } from "./format/api.ts";
import type { Skill } from "./format/skill.ts";
import { recordsOf } from "./reply/records.ts";
import type { Arguments } from "./request/arguments.ts";
import { type Ok, SiteError } from "./sites.ts";

interface PageCall {
  skill: Skill;
  args: Arguments;
}

/** The records of a listing, a page at a time. `call` does the waiting, and throws on a failure. */
export async function* readPages(
  skill: Skill,
  args: Arguments,
  call: (skill: Skill, args: Arguments) => Promise<Ok>,
  { path, limit = Infinity }: { path?: string; limit?: number } = {},
): AsyncGenerator<unknown[]> {
  const { paging } = skill.api;
  const seen = new Set<number | bigint>();
  let page: PageCall | undefined = { skill, args: firstArguments(skill, args) };
  let left = limit;
  let counted = 0;
  let total: number | undefined;
  while (page) {
    // Some sites answer a page past the last with a refusal, or with the last page again.
    const complete = counted === total;
    const reply: Ok | undefined = await call(page.skill, page.args).catch((error: unknown) => {
      if (complete && error instanceof SiteError && error.outcome.kind === "refused") return undefined;
      throw error;
    });
    if (!reply) return;
    const records = recordsOf(skill, reply.data, path);
    const items: unknown[] = paging ? itemsOf(skill, paging, reply.data, path) : records;
    if (seen.size === 0 && records.length === 0) checkRecordsPath(skill, reply.data, path ?? skill.response.records);
    if (seen.size === 0 && items.length === 0) checkRecordsPath(skill, reply.data, paging?.items);
    if (items.length > 0 || total === undefined) total = totalOf(paging, reply.data);
    if (items.length === 0) break;

    const fingerprint = Bun.hash(JSON.stringify(items));
    if (seen.has(fingerprint)) {
      if (complete) return;
      throw new PincerError(`${skill.id}: page ${seen.size + 1} repeats an earlier page. Check its api.paging.`);
    }
    seen.add(fingerprint);
    counted += items.length;
    yield records.slice(0, left);
    left -= records.length;
    if (left <= 0) return;
    if (counted > (total ?? Infinity)) break;
    page = paging && nextPage(page, paging, reply, items.length);
  }
  if (total !== undefined && counted !== total && !startsMidway(skill, args)) {
    throw new PincerError(
      `${skill.id}: the site counts ${total} items, but its pages held ${counted}. ` +
        "If the list changed meanwhile, try again; otherwise check the skill's api.paging.",
    );
  }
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
  return { ...args, [name]: paging.type === "page" ? 1 : 0 };
}

function startsMidway({ api: { paging } }: Skill, args: Arguments): boolean {
  const start = paging && args[pagingParameter(paging) ?? ""];
  return paging?.type === "cursor" ? Boolean(start) : Number(start) > (paging?.type === "page" ? 1 : 0);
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

function nextLink(header = ""): string | undefined {
  const links = [...header.matchAll(/<([^>]*)>([^<]*)/g)];
  return links.find(([, , attributes = ""]) => /\brel\s*=\s*("([^"]*\s)?)?next(?![\w-])/i.test(attributes))?.[1];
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

function totalOf(paging: Paging | undefined, data: unknown): number | undefined {
  const [total] = paging?.total ? queryPath(data, paging.total) : [];
  return /^\d+$/.test(String(total)) ? Number(total) : undefined;
}

/** A misspelt path must not pass for an empty list. */
function checkRecordsPath(skill: Skill, data: unknown, path: string | undefined): void {
  const named = path?.match(/^\$(\.[\w$]+)+/)?.[0];
  if (!named || queryPath(data, named).length > 0) return;
  const holdsRows = queryPath(data, "$..[0]").some((item) => typeof item === "object");
  if (!holdsRows) return;
  const keys = Object.keys(data ?? {}).slice(0, 20);
  throw new InputError(`${skill.id}: the reply has nothing at ${path}; its keys are ${keys.join(", ")}.`);
}
