import type { Database } from "bun:sqlite";

/** Where a row is in the journal. */
export interface RowPlace {
  job: number;
  position: number;
  key: string;
}

// Each expression is spelt as in the index job_rows_names, so that no query reads a row.
const LABELS = ["label", "entry ->> 'newLabel'"];
const CODES = ["entry ->> 'code'", "basis ->> '$.record.sku'"];
const OTHER_CODES = "entry ->> 'otherCodes'";
// The + keeps SQLite to one pass over the index.
const APPROVED = `+job IN (SELECT id FROM jobs WHERE header ->> 'approvedAt' NOT NULL AND header ->> 'origin' != 'call')`;

const select = (condition: string): string =>
  `SELECT job, position, key FROM job_rows INDEXED BY job_rows_names
   WHERE state IN ('done', 'failed', 'unknown') AND (${condition}) AND ${APPROVED} ORDER BY job DESC, position DESC`;

/** Finds the ended rows of approved jobs, newest job first. */
export class RowSearch {
  constructor(private readonly sql: Database) {}

  /** The rows whose key, label or unique value is the text. With none, those whose label holds it. */
  named(text: string, limit: number): RowPlace[] {
    const { test, pattern, any } = matcherFor(text);
    const equal = ["key = ?1", ...[...LABELS, ...CODES].map((name) => test(name, "?2")), test(OTHER_CODES, "?3")];
    const exact = this.sql
      .query<RowPlace, [string, string, string, number]>(`${select(equal.join(" OR "))} LIMIT ?4`)
      .all(text, pattern, `${any}"${pattern}"${any}`, limit);
    if (exact.length > 0) return exact;
    return this.sql
      .query<RowPlace, [string, number]>(`${select(LABELS.map((name) => test(name, "?1")).join(" OR "))} LIMIT ?2`)
      .all(any + pattern + any, limit);
  }

  /** Reads only as far as it is iterated. */
  *keyed(keys: string[]): Generator<RowPlace> {
    using query = this.sql.prepare<RowPlace, [string]>(select("key IN (SELECT value FROM json_each(?))"));
    yield* query.iterate(JSON.stringify(keys));
  }
}

/** LIKE ignores the case of ASCII letters only. GLOB, which is slower, can be given both cases of any letter. */
function matcherFor(text: string): { test(name: string, parameter: string): string; pattern: string; any: string } {
  const hasCases = (letter: string): boolean => letter.toLowerCase() !== letter.toUpperCase();
  const letters = [...text];
  if (!letters.some((letter) => letter > "\x7f" && hasCases(letter))) {
    const test = (name: string, parameter: string): string => `${name} LIKE ${parameter} ESCAPE '\\'`;
    return { test, pattern: text.replace(/[\\%_]/g, "\\$&"), any: "%" };
  }
  const either = (letter: string): string =>
    hasCases(letter) ? `[${letter.toLowerCase()}${letter.toUpperCase()}]` : letter.replace(/[*?[]/, "[$&]");
  return { test: (name, parameter) => `${name} GLOB ${parameter}`, pattern: letters.map(either).join(""), any: "*" };
}
