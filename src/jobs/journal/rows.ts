import type { Database } from "bun:sqlite";
import type { Db } from "../../db/index.ts";
import { type Language, type Text, worded } from "../../messages/index.ts";
import type { Outcome } from "../../skills/index.ts";
import type { Counts, Row, RowState } from "../job.ts";
import type { Basis } from "../recipe/change.ts";

/** What the site said to a write. */
export interface Answer {
  kind: Exclude<Outcome["kind"], "lost" | "unsent"> | "stale_token";
  message: string;
  at: number;
}

/** All that the journal knows of a row. */
export interface Entry extends Omit<Row, "reason"> {
  reason?: Text;
  position: number;
  /** The differences that the plan fixed. */
  add?: Record<string, number>;
  /** The answer to the latest attempt. A `sending` row without one was in flight at a crash. */
  answer?: Answer;
  /** How many earlier attempts had no clear answer. Any of them may still land. */
  doubts?: number;
}

export interface PlannedRow extends Entry {
  basis: Basis;
}

export interface RowQuery {
  offset?: number;
  limit?: number;
  states?: readonly RowState[];
  /** Part of a key or label. */
  search?: string;
}

interface Stored extends Pick<Entry, "position" | "key" | "label" | "state"> {
  entry: string;
  basis: string;
}

const COLUMNS = "position, key, label, state, entry";
const PAGE = 250;
const MATCHING = `job = ?1 AND (?2 IS NULL OR instr(?2, state))
  AND (?3 = '' OR instr(lower(key), lower(?3)) OR instr(lower(label), lower(?3)))`;

/** The rows of jobs, in SQL that bun:sqlite prepares once: these statements run several times for each row. */
export class RowTable {
  readonly #sql: Database;
  readonly save: (job: number, row: Entry) => void;

  constructor(db: Db) {
    this.#sql = db.$client;
    const stateOf = this.#sql.query<{ state: RowState }, [number, number]>(
      "SELECT state FROM job_rows WHERE job = ? AND position = ?",
    );
    const update = this.#sql.query("UPDATE job_rows SET state = ?, entry = ? WHERE job = ? AND position = ?");
    this.save = this.#sql.transaction((job: number, row: Entry) => {
      const from = stateOf.get(job, row.position)?.state;
      update.run(row.state, entryText(row), job, row.position);
      if (!from || from === row.state) return;
      this.#count(job, from, -1);
      this.#count(job, row.state, 1);
    });
  }

  insert(job: number, rows: readonly PlannedRow[]): void {
    const insert = this.#sql.query(`INSERT INTO job_rows (job, ${COLUMNS}, basis) VALUES (?, ?, ?, ?, ?, ?, ?)`);
    this.#sql.transaction(() => {
      for (const row of rows) {
        insert.run(job, row.position, row.key, row.label, row.state, entryText(row), JSON.stringify(row.basis));
      }
      for (const [state, group] of Map.groupBy(rows, (row) => row.state)) this.#count(job, state, group.length);
    })();
  }

  clear(job: number): void {
    this.#sql.transaction(() => {
      for (const table of ["job_rows", "job_counts"]) this.#sql.run(`DELETE FROM ${table} WHERE job = ?`, [job]);
    })();
  }

  counts(job: number): Counts {
    const stored = this.#sql.query<{ state: RowState; count: number }, [number]>(
      "SELECT state, count FROM job_counts WHERE job = ?",
    );
    return countsOf(stored.all(job));
  }

  find(job: number, key: string): Entry | undefined {
    const query = this.#sql.query<Stored, [number, string]>(
      `SELECT ${COLUMNS} FROM job_rows WHERE job = ? AND key = ?`,
    );
    return query.all(job, key).map(entryOf)[0];
  }

  /** With what it was planned from. */
  planned(job: number, key: string): PlannedRow | undefined {
    const query = this.#sql.query<Stored, [number, string]>(
      `SELECT ${COLUMNS}, basis FROM job_rows WHERE job = ? AND key = ?`,
    );
    return query.all(job, key).map(plannedOf)[0];
  }

  list(job: number, { offset = 0, limit = -1, states, search = "" }: RowQuery): Entry[] {
    const query = this.#sql.query<Stored, [number, string | null, string, number, number]>(
      `SELECT ${COLUMNS} FROM job_rows WHERE ${MATCHING} ORDER BY position LIMIT ?4 OFFSET ?5`,
    );
    return query.all(job, states?.join() ?? null, search, limit, offset).map(entryOf);
  }

  countMatching(job: number, { states, search = "" }: RowQuery): number {
    const query = this.#sql.query<{ count: number }, [number, string | null, string]>(
      `SELECT count(*) AS count FROM job_rows WHERE ${MATCHING}`,
    );
    return query.get(job, states?.join() ?? null, search)?.count ?? 0;
  }

  keys(job: number, states: readonly RowState[]): string[] {
    const query = this.#sql.query<Pick<Stored, "key">, [number, string]>(
      "SELECT key FROM job_rows WHERE job = ? AND state = ?",
    );
    return states.flatMap((state) => query.all(job, state).map(({ key }) => key));
  }

  /** Every row in order, read a page at a time. */
  *entries(job: number): Generator<Entry> {
    const query = this.#sql.query<Stored, [number, number]>(
      `SELECT ${COLUMNS} FROM job_rows WHERE job = ? AND position > ? ORDER BY position LIMIT ${PAGE}`,
    );
    for (const page of paged((after) => query.all(job, after))) yield* page.map(entryOf);
  }

  /** The rows in one state, with what they were planned from. Rows may be saved between pages. */
  *pages(job: number, state: RowState): Generator<PlannedRow[]> {
    const query = this.#sql.query<Stored, [number, string, number]>(
      `SELECT ${COLUMNS}, basis FROM job_rows INDEXED BY job_rows_state
       WHERE job = ? AND state = ? AND position > ? ORDER BY position LIMIT ${PAGE}`,
    );
    for (const page of paged((after) => query.all(job, state, after))) yield page.map(plannedOf);
  }

  saveListed(job: number, records: ReadonlyMap<string, unknown>): void {
    const update = this.#sql.query("UPDATE job_rows SET listed = ? WHERE job = ? AND key = ?");
    this.#sql.transaction(() => {
      for (const [key, record] of records) update.run(JSON.stringify(record), job, key);
    })();
  }

  listed(job: number, key: string): unknown {
    const query = this.#sql.query<{ listed: string | null }, [number, string]>(
      "SELECT listed FROM job_rows WHERE job = ? AND key = ?",
    );
    return JSON.parse(query.get(job, key)?.listed ?? "null");
  }

  #count(job: number, state: RowState, change: number): void {
    this.#sql
      .query("INSERT INTO job_counts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count")
      .run(job, state, change);
  }
}

export function countsOf(byState: { state: RowState; count: number }[]): Counts {
  const counts = { total: 0, pending: 0, done: 0, failed: 0, skipped: 0, unknown: 0 };
  for (const { state, count } of byState) {
    counts[state === "sending" ? "pending" : state] += count;
    counts.total += count;
  }
  return counts;
}

function* paged(read: (after: number) => Stored[]): Generator<Stored[]> {
  for (let page = read(-1); page.length > 0; page = read(page.at(-1)?.position ?? 0)) yield page;
}

function entryText({ before, after, add, args, reason, found, sentAt, answer, doubts, settledBy }: Entry): string {
  return JSON.stringify({ before, after, add, args, reason, found, sentAt, answer, doubts, settledBy });
}

function entryOf({ position, key, label, state, entry }: Stored): Entry {
  return { position, key, label, state, ...JSON.parse(entry) };
}

function plannedOf(stored: Stored): PlannedRow {
  return { ...entryOf(stored), basis: JSON.parse(stored.basis) };
}

/** A row as people and scripts see it. */
export function publicRow(
  { position: _, add: _a, answer: _b, doubts: _c, args, ...entry }: Entry,
  language?: Language,
): Row {
  const row = { ...entry, reason: worded(entry.reason, language) };
  return args && Object.keys(row.after).length === 0 ? { ...row, args } : row;
}
