import type { Database } from "bun:sqlite";
import { mask } from "../../config/mask.ts";
import type { Db } from "../../db/index.ts";
import { type Language, type Text, worded } from "../../messages/index.ts";
import type { Outcome } from "../../skills/index.ts";
import type { Counts, Row, RowState, Values } from "../job.ts";
import type { Basis } from "../recipe/change.ts";
import { withoutSecrets } from "../recipe/slim.ts";

/** What the site said to a write. */
export interface Answer {
  kind: Exclude<Outcome["kind"], "lost" | "unsent"> | "stale_token";
  message: Text;
  at: number;
  /** The site is unavailable for writes in general, and not only for this one. */
  outage?: true;
}

/** All that the journal knows of a row. */
export interface Entry extends Omit<Row, "reason"> {
  reason?: Text;
  position: number;
  /** What else the history finds the row by: its other unique values, old and new, and its label after the write. */
  otherCodes?: string[];
  newLabel?: string;
  /** The differences that the plan fixed. */
  add?: Record<string, number>;
  /** The answer to the latest attempt. A `sending` row without one was in flight at a crash. */
  answer?: Answer;
  /** How many earlier attempts had no clear answer. Any of them may still land. */
  doubts?: number;
  /** Which of its calls the row is at. Those before it have landed. */
  step?: number;
  /** The row is `sending` only because it is between two calls: the one at `step` has not left. */
  waiting?: boolean;
  /** How many rows the latest request held, where it was more than this one. */
  among?: number;
  /** The places in its request whose expression yielded nothing when it was planned. */
  blank?: string[];
  /** A hash of the latest request's arguments. */
  sent?: string;
  /** While the row is `sending`: its record as read before the write. That of a delete is kept for good. */
  whole?: unknown;
  /** During a create: the keys of like records that were there before, and the latest reply. */
  twins?: string[];
  reply?: unknown;
  /** The row's `key` is that of the record that it created. `stored` is what that record held at the end. */
  created?: boolean;
  stored?: Values;
  /** For a create: the key of the deleted record that it brings back, or else the key that its plan gave it. */
  formerKey?: string;
  /** Another job wrote to the record before this write could be checked. */
  overtaken?: boolean;
  /** In a retry: the fields that an earlier job has already changed. */
  without?: string[];
}

export interface PlannedRow extends Entry {
  basis: Basis;
}

export interface RowQuery {
  offset?: number;
  limit?: number;
  states?: readonly RowState[];
  /** Part of a key, label or code. */
  search?: string;
}

interface Stored extends Pick<Entry, "position" | "key" | "label" | "state"> {
  entry: string;
  basis: string;
}

const COLUMNS = "position, key, label, state, entry";
const PAGE = 250;
const MATCHING = `job = ?1 AND (?2 IS NULL OR instr(?2, state))
  AND (?3 = '' OR instr(lower(key), lower(?3)) OR instr(lower(label), lower(?3))
    OR instr(lower(entry ->> 'code'), lower(?3)))`;

/** The rows of jobs, in SQL that bun:sqlite prepares once: these statements run several times for each row. */
export class RowTable {
  readonly #sql: Database;

  constructor(db: Db) {
    this.#sql = db.$client;
  }

  /** Saves the rows together, each with its basis where it has one. */
  save(job: number, ...rows: (Entry & { basis?: Basis })[]): void {
    const stateOf = this.#sql.query<{ state: RowState }, [number, number]>(
      "SELECT state FROM job_rows WHERE job = ? AND position = ?",
    );
    const update = this.#sql.query(
      "UPDATE job_rows SET key = ?, state = ?, entry = ?, basis = coalesce(?, basis) WHERE job = ? AND position = ?",
    );
    this.#sql.transaction(() => {
      const changes = new Map<RowState, number>();
      for (const row of rows) {
        const from = stateOf.get(job, row.position)?.state ?? row.state;
        update.run(row.key, row.state, entryText(row), row.basis ? JSON.stringify(row.basis) : null, job, row.position);
        changes.set(from, (changes.get(from) ?? 0) - 1).set(row.state, (changes.get(row.state) ?? 0) + 1);
      }
      for (const [state, change] of changes) if (change !== 0) this.#count(job, state, change);
    })();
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

  /** Finds a row by its key, with what it was planned from. */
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

  /** Finds a row by its position, with what it was planned from. */
  at(job: number, position: number): PlannedRow | undefined {
    const query = this.#sql.query<Stored, [number, number]>(
      `SELECT ${COLUMNS}, basis FROM job_rows WHERE job = ? AND position = ?`,
    );
    return query.all(job, position).map(plannedOf)[0];
  }

  formerKeys(job: number): string[] {
    const query = this.#sql.query<{ key: string }, [number]>(
      "SELECT entry ->> 'formerKey' AS key FROM job_rows WHERE job = ? AND entry ->> 'formerKey' NOT NULL",
    );
    return query.all(job).map(({ key }) => key);
  }

  /** The failed rows of which some calls landed. */
  halfDone(job: number): Entry[] {
    const query = this.#sql.query<Stored, [number]>(
      `SELECT ${COLUMNS} FROM job_rows WHERE job = ? AND state = 'failed' AND entry ->> 'step' > 0`,
    );
    return query.all(job).map(entryOf);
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

function entryText({
  position: _,
  key: _k,
  label: _l,
  state: _s,
  basis: _b,
  ...entry
}: Entry & { basis?: Basis }): string {
  // Only a deleted record is kept exactly: nothing else can bring it back.
  const whole = entry.op === "delete" ? entry.whole : withoutSecrets(entry.whole);
  return JSON.stringify({ ...entry, whole, reply: withoutSecrets(entry.reply) });
}

function entryOf({ position, key, label, state, entry }: Stored): Entry {
  return { position, key, label, state, ...JSON.parse(entry) };
}

function plannedOf(stored: Stored): PlannedRow {
  return { ...entryOf(stored), basis: JSON.parse(stored.basis) };
}

/** A row as people and scripts see it, with its secrets masked. */
export function publicRow(entry: Entry, language?: Language): Row {
  const { key, label, code, currency, state, op, before, after, also, detail, lost, found, sentAt, settledBy } = entry;
  // Release 0.1 kept the arguments of every row that it sent.
  const args = op === undefined && Object.keys(after).length === 0 ? entry.args : undefined;
  const reason = worded(mask(entry.reason), language);
  const shown = mask({ label, code, before, after, args, also, reason, detail, lost, found });
  // A key stays exact: people and scripts name the row by it.
  return { key, currency, state, op, ...shown, sentAt, settledBy };
}
