import type { ListFormat } from "../../skills/format/html.ts";
import { numbersIn } from "../../skills/html/list.ts";
import type { Outline } from "./in-page-outline.ts";
import { walk } from "./list.ts";
import type { Site } from "./site.ts";

interface Sample {
  outline: Outline;
  fits(total: number): boolean;
}

/** Where the page says how many rows the list has: the one place whose number is right for each of these addresses. */
export async function findTotal(site: Site, format: ListFormat, paths: string[]): Promise<ListFormat["total"]> {
  const samples: Sample[] = [];
  for (const path of paths) {
    const page = await site.fetch(site.origin + path);
    const walked = await walk(site, format, path).catch(() => undefined);
    if (!page || !walked || walked.rows.length === 0) continue;
    const outline = await site.outline(page);
    const { rows, size, ended } = walked;
    const pageOf = (href: string): number => Number(URL.parse(href)?.searchParams.get(format.pageParam ?? ""));
    const last = Math.max(...outline.links.map(({ href }) => pageOf(href) || 0));
    // A list too long to walk is measured by its link to the last page, which counts pages or rows.
    const isNear = (total: number): boolean =>
      total > rows.length && [last * size, last].some((end) => Math.abs(total - end) <= size);
    samples.push({ outline, fits: (total) => (ended ? total === rows.length : isNear(total)) });
  }
  const candidates = (samples[0]?.outline.counts ?? []).flatMap(({ selector, text, isByPager }) => {
    const places = numbersIn(text).map((_, at, all) => at - all.length);
    // In "1-25 of 25" the last is the total. Counted from the start, a number that comes first keeps its place too.
    return [...places.reverse(), 0].map((nth) => ({ selector, nth, isByPager }));
  });
  const right = candidates.filter(({ selector, nth }) =>
    samples.every(({ outline, fits }) => {
      const total = numbersIn(outline.counts.find((count) => count.selector === selector)?.text ?? "").at(nth);
      return total !== undefined && fits(total);
    }),
  );
  // With one list to go by, a number elsewhere may count all records whatever the filter, or be right by chance.
  const best = right.find(({ isByPager }) => isByPager) ?? (samples.length > 1 ? right[0] : undefined);
  return best && { selector: best.selector, nth: best.nth };
}
