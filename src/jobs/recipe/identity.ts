import { maskField } from "../../config/mask.ts";
import { isRecord } from "../../expressions/index.ts";
import type { Values } from "../job.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { templateOf } from "./arguments.ts";
import type { Change } from "./change.ts";
import { numberOf, sameValue } from "./values.ts";

const MOST_MARKS = 4;
const LONGEST_MARK = 120;
const NAMING = /^(.*_|.*[a-z](?=[A-Z]))?(title|name|sku|slug|handle|label|subject|e?mail)$/i;
const CHANGING = /etag|version|revision|updated|modified|url|link|href|status|state|hash|checksum/i;

/** The texts that tell a record from another store's with the same id: its names, or else its first other texts. */
export function marksOf({ recipe }: Change, record: unknown): Values {
  const texts = Object.entries(isRecord(record) ? record : {}).filter(
    ([name, value]) =>
      typeof value === "string" && value !== "" && value.length <= LONGEST_MARK && !CHANGING.test(name),
  );
  const isMark = ([name, value]: [string, unknown]): boolean =>
    !/^\d{4}-\d\d-\d\d/.test(String(value)) && maskField(name, value) === value;
  const names = texts.filter(([name]) => NAMING.test(name)).filter(isMark);
  if (names.length > 0) return Object.fromEntries(names.slice(0, MOST_MARKS));
  // What the write carries over is expected to change meanwhile.
  const carried = JSON.stringify(recipe.action ? templateOf(recipe.action) : "");
  const others = texts.filter(([name, value]) => numberOf(value) === undefined && !carried.includes(name));
  return Object.fromEntries(others.filter(isMark).slice(0, MOST_MARKS));
}

/**
 * What a record is called now, if that shows it to be another thing than the row was planned from, as it is when the
 * browser is signed in to another store. The job's own fields do not count: they have checks of their own.
 */
export async function otherName(change: Change, row: PlannedRow, fresh: unknown): Promise<string | undefined> {
  const { basis } = row;
  if (!isRecord(basis.record) || !isRecord(fresh)) return undefined;
  const { record } = basis;
  if (Object.keys(record).every((name) => name in row.after || record[name] === fresh[name])) return undefined;
  const own = row.op === "delete" ? {} : row.after;
  const then = change.withPossibleValues(basis.record, own);
  const now = change.withPossibleValues({ ...basis.record, ...fresh }, own);
  const label = await change.labelOf({ ...basis, record: then });
  if (label !== undefined && (await change.labelOf({ ...basis, record: fresh })) !== undefined) {
    const freshLabel = await change.labelOf({ ...basis, record: now });
    if (freshLabel !== undefined && !isSameLabel(label, freshLabel)) return freshLabel;
    if (label !== row.key) return undefined;
  }
  const marks = Object.entries(marksOf(change, then));
  const valueNow = (name: string): unknown => (now as Values)[name];
  const other = marks.filter(([name, value]) => !isRecord(valueNow(name)) && !sameValue(value, valueNow(name)));
  const [first] = other;
  return first && (NAMING.test(first[0]) || other.length * 2 > marks.length) ? String(valueNow(first[0])) : undefined;
}

/** A list may shorten a label, and a page may space it differently. */
function isSameLabel(listed: string, read: string): boolean {
  const [one = "", other = ""] = [listed, read].map((label) => label.normalize().replace(/\s+/g, " ").trim());
  const start = /^(.+?) ?(…|\.\.\.)$/.exec(one)?.[1];
  return one === other || (start !== undefined && other.startsWith(start));
}
