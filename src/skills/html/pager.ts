import type { Link } from "./in-page-rows.ts";

const PAGE_PARAM =
  /^(p|pg|page|paged|pagina|seite|page_?(no|num|number|index)|current_?page|offset|start|limitstart|skip)$|[[_.-]page\]?$/i;
const NEXT_WORDS = /\bnext\b|\bolder\b|下一?页|下一?頁|次へ|weiter|nächste|suivant|siguiente|próxim|volgende/i;
const NEXT_SIGNS = [/^[›>→❯]$/, /^(»|>>)$/];

export function isPageParam(name: string): boolean {
  return PAGE_PARAM.test(name);
}

/** A list's address without the page that its path may end in: `/items/page/2` is still `/items`. */
export function listPath({ pathname }: URL): string {
  return pathname.replace(/\/((page|p)[/:-]?)?\d+\/?$|\/$/i, "");
}

/** The address of the page after `here`, by the links that the page shows. Pages may count from 0, from 1, or in rows. */
export function nextPage(here: URL, links: Link[], pageParam?: string): string | undefined {
  const near = links.flatMap((link) => {
    const url = URL.parse(link.href.replace(/#.*/s, ""));
    const isNear = url?.origin === here.origin && [listPath(here), here.pathname].includes(listPath(url));
    return url && isNear && url.href !== here.href ? [{ ...link, url }] : [];
  });
  const saysNext = near.find(({ text, hints }) => NEXT_WORDS.test(text.length < 25 ? `${text} ${hints}` : hints));
  const param = pageParam ?? near.flatMap(({ url }) => [...url.searchParams.keys()]).find(isPageParam);
  const numbered = near.flatMap((link) => {
    const value = param && link.url.searchParams.get(param);
    return value && /^\d+$/.test(value) ? [{ ...link, number: Number(value) }] : [];
  });
  if (!param || numbered.length === 0) {
    const signed = NEXT_SIGNS.flatMap((sign) => near.filter(({ text }) => sign.test(text)))[0];
    const current = Number(/(\d+)\/?$/.exec(here.pathname.slice(listPath(here).length))?.[1] ?? 1);
    const following = near.find(({ text, url }) => text === String(current + 1) && url.pathname !== here.pathname);
    return (saysNext ?? following ?? signed)?.url.href;
  }

  const current = here.searchParams.get(param);
  const later = numbered.filter(({ number }) => number > Number(current)).sort((a, b) => a.number - b.number);
  // With no number in the address, a link to page 1 leads here on one site, and to the second page on another.
  const second = later.find(({ text }) => text === "2") ?? later.find(({ href }) => href === saysNext?.href);
  const onward = later.filter(({ text, number }) => text !== "1" && (number > 1 || NEXT_SIGNS[0]?.test(text)));
  const next = current === null ? (second ?? onward[0]) : later[0];
  if (!next) return undefined;
  // The page's own links may have dropped a filter.
  const url = new URL(here);
  url.searchParams.set(param, String(next.number));
  return url.href;
}
