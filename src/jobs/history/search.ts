import type { Database } from "bun:sqlite";

/** Where a row is in the journal. */
export interface RowPlace {
  job: number;
  position: number;
  key: string;
}

// Each expression is spelt as in the index job_rows_names, so that a search reads no row.
const LABELS = ["label", "entry ->> 'newLabel'"];
const CODES = ["entry ->> 'code'", "basis ->> '$.record.sku'"];
const OTHER_CODES = "entry ->> 'otherCodes'";
const ENDED = "state IN ('done', 'failed', 'unknown')";
const APPROVED = "SELECT id FROM jobs WHERE header ->> 'approvedAt' NOT NULL AND header ->> 'origin' != 'call'";
/** Past this, one pass over the index is quicker than looking for each key in every job. */
const MOST_LOOKUPS = 200_000;

/** A query that makes one pass over the index. The `+` stops SQLite from searching job by job. */
const scan = (condition: string, more = ""): string =>
  `SELECT job, position, key ${more} FROM job_rows INDEXED BY job_rows_names
   WHERE (${condition}) AND ${ENDED} AND +job IN (${APPROVED}) ORDER BY job DESC, position DESC`;

/** Finds the ended rows of approved jobs, newest job first. */
export class RowSearch {
  constructor(private readonly sql: Database) {}

  /** The rows whose key, label or unique value is the text. With none, those whose label holds it. */
  named(text: string, limit: number): RowPlace[] {
    const { is, holds, whole, part } = matcherFor(text);
    const isCode = ["key = $text", ...CODES.map(is), `(${OTHER_CODES} NOT NULL AND ${holds(OTHER_CODES, "$quoted")})`];
    const isExact = [...isCode, ...LABELS.map(is)].join(" OR ");
    const isNear = [...isCode, ...LABELS.map((name) => `(${name} NOT NULL AND ${holds(name, "$part")})`)].join(" OR ");
    const values = { $text: text, $whole: whole, $part: part(""), $quoted: part('"'), $limit: limit };
    const find = (condition: string): (RowPlace & { exact: number | null })[] =>
      this.sql
        .query<RowPlace & { exact: number | null }, typeof values>(
          `${scan(condition, `, ${isExact} AS exact`)} LIMIT $limit`,
        )
        .all(values);
    const near = find(isNear);
    const exact = near.length < limit ? near.filter((row) => row.exact) : find(isExact);
    return exact.length > 0 ? exact : near;
  }

  /** The rows with these keys. The query reads only as far as it is iterated. */
  *keyed(keys: string[]): Generator<RowPlace> {
    const distinct = [...new Set(keys)];
    const hasKey = "key IN (SELECT value FROM json_each(?))";
    const lookUp = `SELECT job, position, key FROM job_rows INDEXED BY job_rows_key
      WHERE job IN (${APPROVED}) AND ${hasKey} AND ${ENDED} ORDER BY job DESC`;
    const jobs = this.sql.query<{ count: number }, []>("SELECT count(*) AS count FROM jobs").get()?.count ?? 0;
    using query = this.sql.prepare<RowPlace, [string]>(distinct.length * jobs > MOST_LOOKUPS ? scan(hasKey) : lookUp);
    yield* query.iterate(JSON.stringify(distinct));
  }
}

/** SQL that compares with a text in any case, and the values of its parameters. */
interface Matcher {
  is(name: string): string;
  holds(name: string, parameter: string): string;
  whole: string;
  part(around: string): string;
}

/** LIKE and NOCASE know the cases of ASCII letters only. GLOB, which is slower, can be given both of any letter. */
function matcherFor(text: string): Matcher {
  const hasCases = (letter: string): boolean => letter.toLowerCase() !== letter.toUpperCase();
  const letters = [...text];
  if (!letters.some((letter) => letter > "\x7f" && hasCases(letter))) {
    return {
      is: (name) => `(${name}) = $whole COLLATE NOCASE`,
      holds: (name, parameter) => `${name} LIKE ${parameter} ESCAPE '\\'`,
      whole: text,
      part: (around) => `%${around}${text.replace(/[\\%_]/g, "\\$&")}${around}%`,
    };
  }
  const either = (letter: string): string =>
    hasCases(letter) ? `[${letter.toLowerCase()}${letter.toUpperCase()}]` : letter.replace(/[*?[]/, "[$&]");
  const whole = letters.map(either).join("");
  return {
    is: (name) => `${name} GLOB $whole`,
    holds: (name, parameter) => `${name} GLOB ${parameter}`,
    whole,
    part: (around) => `*${around}${whole}${around}*`,
  };
}
