import type { Db } from "../../db/index.ts";
import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { Resource } from "../../resources/index.ts";
import { findingsOf } from "../context.ts";
import type { Events } from "../events.ts";
import type { Job, Values } from "../job.ts";
import { Journal, numberOfJob } from "../journal/journal.ts";
import { plainInputs } from "../plan/preview.ts";
import { RowSearch } from "./search.ts";
import { type RowHistory, WrittenRows } from "./written.ts";

export type { FieldChange, RowHistory } from "./written.ts";

const LONGEST_TEXT = 200;

export interface Past {
  /** Newest first. */
  rows: RowHistory[];
  /** Older rows were left out. */
  more: boolean;
}

/** Looks things up across the journals of all jobs. */
export class History {
  readonly #journal: Journal;
  readonly #search: RowSearch;

  constructor(
    { db, events }: { db: Db; events: Events },
    private readonly resources: () => Resource[],
  ) {
    this.#journal = new Journal(db, events);
    this.#search = new RowSearch(db.$client);
  }

  /** What jobs did to the records with this key, label or unique value, also under their other names. */
  of(asked: string, limit: number): Past {
    const text = asked.trim().normalize().slice(0, LONGEST_TEXT);
    if (!text) throw new InputError(message("history.sayWhat"));
    const saved = this.resources();
    const jobs = new Map<number, WrittenRows>();
    const rowsOf = (job: number): WrittenRows => {
      const rows = jobs.get(job) ?? new WrittenRows(this.#journal, this.#journal.get(`j${job}`), saved);
      jobs.set(job, rows);
      return rows;
    };
    const named = this.#search.named(text, limit + 1);
    const records = new Set(named.map(({ job, key }) => rowsOf(job).kind + key));
    const rows: RowHistory[] = [];
    for (const { job, position, key } of named.length > 0 ? this.#search.keyed(named.map(({ key }) => key)) : []) {
      const row = records.has(rowsOf(job).kind + key) ? rowsOf(job).at(position) : undefined;
      if (row && rows.push(row) > limit) break;
    }
    const more = rows.length > limit || named.length > limit;
    return { rows: rows.slice(0, limit).sort((one, other) => other.at - one.at), more };
  }

  /** The key of a job's row, and the name of one of its fields, by their numbers: a button has no room for more. */
  rowAt(job: string, position: number, field?: number): { keys: string[]; fields?: string[] } {
    const row = this.#journal.rows.at(numberOfJob(job), position);
    const name = field === undefined ? undefined : Object.keys(row?.after ?? {})[field];
    if (!row || (field !== undefined && name === undefined)) throw new InputError(message("tap.invalid"));
    return { keys: [row.key], fields: name === undefined ? undefined : [name] };
  }

  /** What a job was given, but for its tables. Secrets are masked. */
  inputsOf(job: Job): Values {
    return plainInputs(job, findingsOf(this.#journal, job));
  }

  /** The ids of the jobs, newest first, that have each word in their id, title, site, people, inputs or files. */
  jobsWith(text: string): string[] {
    const fold = (words: string): string => words.normalize("NFKC").toLowerCase();
    const words = fold(text).split(/\s+/).filter(Boolean);
    const jobs = this.#journal.db.$client.query<{ id: string; about: string }, []>(
      `SELECT 'j' || jobs.id AS id, concat_ws(' ', state, trigger, header ->> 'title', header ->> 'site',
         header ->> 'asker', header ->> 'approver', value ->> 'files', value ->> '$.scope.variables',
         (SELECT group_concat(people.name, ' ') FROM people WHERE people.id IN (header ->> 'asker', header ->> 'approver'))
       ) AS about
       FROM jobs LEFT JOIN job_parts ON job = jobs.id AND name = 'findings' WHERE visible ORDER BY jobs.id DESC`,
    );
    const has = (id: string, about: string): boolean => words.every((word) => word === id || about.includes(word));
    return jobs.all().flatMap(({ id, about }) => (has(id, fold(about)) ? id : []));
  }
}

/** One entry for each field, as `--json` prints them. */
export function historyJson({ rows }: Past): Record<string, unknown>[] {
  return rows.flatMap(({ job, at, key, label, code, op, unknown, changes }) =>
    changes.map(({ field, before, after, undoneBy }) => ({
      ...{ job: job.id, at: new Date(at).toISOString(), key, label, field, before, after, approver: job.approver },
      ...{ asker: job.asker, site: job.site, code, op, undoneBy, state: unknown ? "unknown" : "done" },
    })),
  );
}
