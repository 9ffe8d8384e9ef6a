import { jsonPath } from "../../expressions/index.ts";
import type { Paging } from "../../skills/format/api.ts";
import { plain } from "../../skills/names.ts";
import type { Call } from "../calls/call.ts";
import { lastName, placesIn } from "../values.ts";
import { type Slot, sentIn } from "./slots.ts";

const TOTAL = /^(total(count|items|results|records|elements|entries|rows)?|recordsfiltered)$/;
const NEXT = /^(next(cursor|token|pagetoken|page|url|pageurl)?|endcursor|cursor|after|continuationtoken)$/;

/** How a list goes on past its first page, or why that could not be told. */
export function pagingOf(calls: Call[], slots: Slot[]): { paging?: Paging; problem?: string } {
  const lists = calls.filter(({ records, effect }) => records?.many && effect !== "write");
  const slot = (role: Slot["role"]): Slot | undefined => slots.find((one) => one.role === role);
  const [page, offset, cursor] = [slot("page"), slot("offset"), slot("cursor")];
  const total = find(lists, isTotal);
  const nextAddress = find(lists, (name, value) => NEXT.test(name) && /^(https?:\/)?\//.test(String(value)));
  const next = find(lists, (name, value) => NEXT.test(name) && typeof value !== "boolean");
  const countsFromZero = page && lists.some((call) => String(sentIn(page, call)) === "0");

  if (lists.length === 0) return {};
  if (lists.some(({ exchange }) => /rel="?(next|prev)/.test(exchange.responseHeaders.link ?? ""))) {
    return { paging: { type: "link" } };
  }
  if (nextAddress) return { paging: { type: "link", next: nextAddress, total } };
  if (cursor && next) return { paging: { type: "cursor", param: cursor.name, next, total } };
  if (offset) return { paging: { type: "offset", param: offset.name, total } };
  if (page) return { paging: { type: "page", param: page.name, total, ...(countsFromZero && { first: 0 }) } };
  if (lists.some(hasMore) || cursor) {
    return { problem: "reads one page only: learn again, and open the list's second page too" };
  }
  return {};
}

type Test = (name: string, value: unknown, call: Call) => boolean;

function find(lists: Call[], test: Test): string | undefined {
  const [path] = lists.flatMap((call) =>
    placesIn(call.reply, 5).flatMap(([at, value]) => (test(plain(lastName(at)), value, call) ? [at] : [])),
  );
  return path && jsonPath(path);
}

/** Whether a value is the list's total. `count` may be the length of this page, unless it is larger. */
const isTotal: Test = (name, value, { records }) =>
  typeof value === "number" && (TOTAL.test(name) || (name === "count" && value > (records?.rows.length ?? 0)));

function hasMore(call: Call): boolean {
  const more: Test = (name, value) =>
    isTotal(name, value, call)
      ? Number(value) > (call.records?.rows.length ?? 0)
      : (NEXT.test(name) || /^has(more|next)/.test(name)) && Boolean(value);
  return find([call], more) !== undefined;
}
