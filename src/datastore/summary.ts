import { isRecord } from "../expressions/index.ts";
import { recordLists, shorten } from "./records.ts";
import { shapeOf } from "./shape.ts";
import { isSheet } from "./sheets/sheet.ts";
import { recordsOfSheet } from "./sheets/table.ts";

const BUDGET = 1200;
const SHAPE_BUDGET = 650;
const MOST_SAMPLES = 2;
const UNDECODED =
  "Some of its text is not UTF-8. Plan as usual, and state no encoding: the person is asked if it matters.";

/** What the model sees in place of a large value. Its length does not depend on the number of records. */
export function summarise(pointer: string, stored: unknown): string {
  if (typeof stored === "string") {
    const about = `Stored as ${pointer}: a text of ${stored.length} characters. Read on with query_stored_data and an offset.`;
    return `${about}\nIt starts: ${shorten(stored, BUDGET - about.length - 20)}`;
  }
  const value = isSheet(stored) ? recordsOfSheet(stored) : stored;
  const [list] = recordLists(value);
  const source = isSheet(stored) ? `the table ${JSON.stringify(shorten(stored.name, 60))}, with ` : "";
  const contents = list ? `${list.records.length} records at ${shorten(list.path, 120)}` : "one value";
  const head = [
    `Stored as ${pointer}: ${source}${contents}. Look closer with query_stored_data, or pass the pointer as an argument.`,
    ...(isSheet(stored) && stored.original?.decoded === false ? [UNDECODED] : []),
    `Shape: ${shapeOf(value, SHAPE_BUDGET)}`,
    "Sample: ",
  ].join("\n");
  return head + sampleOf(list ? list.records : [value], BUDGET - head.length);
}

function sampleOf(records: unknown[], budget: number): string {
  const samples = records.slice(0, MOST_SAMPLES).map((record) => JSON.stringify(record, abridge));
  const all = samples.join("\n");
  return all.length <= budget ? all : shorten(samples[0] ?? "", budget);
}

function abridge(_key: string, value: unknown): unknown {
  if (typeof value === "string") return shorten(value, 60);
  if (!Array.isArray(value)) return value;
  const shown = isRecord(value[0]) ? 1 : 4;
  return value.length > shown ? [...value.slice(0, shown), `… ${value.length - shown} more`] : value;
}
