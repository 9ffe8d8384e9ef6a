import { z } from "zod";
import { mask } from "../../config/mask.ts";
import type { FieldWords } from "../../tools/wording/index.ts";
import type { Visit } from "../parts.ts";
import type { Listed } from "./listing.ts";

export const TESTS = ["is", "not", "under", "over", "has"] as const;
/** Starts the name of a form field that is a filter of the site's own list. */
export const FILTER = "filter.";

const query = z.object({
  search: z.string().trim().catch(""),
  field: z.string().catch(""),
  test: z.enum(TESTS).catch("is"),
  value: z.string().trim().catch(""),
  page: z.coerce.number().int().min(1).max(1e6).catch(1),
});

/** Which of a resource's records are on show: those that the site's filters list, a search and one condition. */
export type RecordsView = z.output<typeof query> & { filter: Record<string, string> };

export function recordsViewOf(c: Visit): RecordsView {
  const asked = c.req.query();
  const filters = Object.entries(asked).filter(([name, value = ""]) => name.startsWith(FILTER) && value.trim() !== "");
  const filter = Object.fromEntries(filters.map(([name, value = ""]) => [name.slice(FILTER.length), value.trim()]));
  return { ...query.parse(asked), filter };
}

export function addressOfPage(c: Visit, page: number): string {
  const { pathname, searchParams } = new URL(c.req.url);
  searchParams.set("page", String(page));
  return `${pathname}?${searchParams}`;
}

const fold = (value: unknown): string =>
  (typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? ""))
    .normalize("NFKC")
    .toLowerCase();

export function recordsFound(records: Listed[], view: RecordsView, words: FieldWords): Listed[] {
  const sought = fold(view.search).split(/\s+/).filter(Boolean);
  const hasWords = ({ key, label, row }: Listed): boolean => {
    const texts = Object.values(mask(row))
      .flat()
      .filter((value) => typeof value === "string");
    const text = fold([label, ...texts].join("\n"));
    return sought.every((word) => word === fold(key) || text.includes(word));
  };
  return records.filter(
    (record) => (sought.length === 0 || hasWords(record)) && (!view.field || meets(record, view, words)),
  );
}

/** A value may be given as the page shows it, or as the field holds it. A set meets a test if one of its items does. */
function meets({ row }: Listed, { field, test, value }: RecordsView, words: FieldWords): boolean {
  const items = [row[field] ?? []].flat().filter((item) => item !== "");
  const wanted = fold(value);
  const spellings = (item: unknown): string[] => [fold(item), fold(words.typed(field, item) ?? item)];
  const order = (item: unknown): number =>
    typeof item === "number" ? item - Number(value || Number.NaN) : fold(item).localeCompare(wanted);
  const isEqual =
    value === "" ? items.length === 0 : items.some((item) => spellings(item).includes(wanted) || order(item) === 0);
  switch (test) {
    case "is":
      return isEqual;
    case "not":
      return !isEqual;
    case "under":
      return items.some((item) => order(item) < 0);
    case "over":
      return items.some((item) => order(item) > 0);
    case "has":
      return items.some((item) => spellings(item).some((text) => text.includes(wanted)));
  }
}
