import { and, count, desc, eq, inArray, isNotNull, lt, sql, sum } from "drizzle-orm";
import { atomically, type Db } from "../../db/index.ts";
import { jobCounts, jobParts, jobs } from "../../db/schema/jobs.ts";
import { InputError } from "../../errors.ts";
import { type Language, message, type Text, worded } from "../../messages/index.ts";
import type { SkillRequest } from "../../skills/index.ts";
import type { Events } from "../events.ts";
import type { Counts, Header, Job, JobState, RowState, Trigger, Unmatched, Values } from "../job.ts";
import type { Summary } from "../plan/summary.ts";
import type { Bundle } from "../recipe/bundle.ts";
import { endOf } from "../timed/times.ts";
import { countsOf, RowTable } from "./rows.ts";

/** What planning found out, beside the rows. */
export interface Findings {
  /** The variables that the job needs while it runs, and the time that `$today` stands for. */
  scope: { variables: Values; at: number };
  warnings: Text[];
  /** Fields whose new value makes no difference to the action's arguments. */
  unsent: string[];
  /** An `unsent` field is a number that the action moves all the same, as by sending an input as the difference. */
  fixedDifference?: boolean;
  /** The arguments that are not simply a new value, a key or a field carried over. `same` where every row has it. */
  also?: { name: string; same?: unknown }[];
  /** The ids of the steps that its rows take. Absent in the jobs of release 0.1, which have one. */
  steps?: string[];
  /** The browser may repeat one of its writes, and no read would show that. */
  unseenRepeats?: boolean;
  /** How many lines each fetched table had. */
  feeds: Record<string, number>;
  /** The names of the job's tables. */
  files?: string[];
  /** Of an import: how its lines and columns were matched, and how many lines are new but not to be created. */
  matching?: Text[];
  newLines?: number;
  /** The list changed during every reading, so rows may be missing. */
  shifting?: boolean;
  whyEmpty?: Text;
  call?: { args: Values; request: SkillRequest };
}

/** What the run has found out so far. */
export interface Observed {
  /** The steps that have worked for a row. */
  proven: string[];
  /** Other fields that the site changed along with a write, and those of them that it emptied. */
  changed: string[];
  emptied: string[];
  /** Some row is `done` on the site's word alone. */
  unchecked?: boolean;
}

/** What is stored beside a job's header, each part under its name, and read only when it is needed. */
interface JobParts {
  bundle: Bundle;
  inputs: Values;
  findings: Findings;
  observed: Observed;
  summary: Summary;
  unmatched: Unmatched[];
  reply: unknown;
  /** What the model wrote for `texts`, by a digest of what it was asked. */
  texts: Record<string, string>;
}

export interface JobQuery {
  conversation?: string;
  /** A schedule or hook, or its id. */
  trigger?: string | Pick<Trigger, "id">;
  parent?: string;
  states?: readonly JobState[];
  /** Only timed changes whose end is still to come. */
  ending?: boolean;
  limit?: number;
}

/** The counts of all published jobs and of their rows, by state. */
export interface Totals {
  jobs: Partial<Record<JobState, number>>;
  rows: Counts;
}

/** The number in a job's id: the 7 of `j7`. */
export function numberOfJob(id: string): number {
  return Number(/^j?(\d{1,15})$/i.exec(id)?.[1] ?? 0);
}

/** Jobs on disk. Each change of a job's state appends an event in the same transaction. */
export class Journal {
  readonly rows: RowTable;

  constructor(
    readonly db: Db,
    private readonly events: Events,
  ) {
    this.rows = new RowTable(db);
  }

  /** Stores a new job as a draft, which no list shows until it is published. */
  create(header: Header, bundle: Bundle, inputs: Values): Job {
    const { state, conversation, createdAt, trigger, parent } = header;
    return atomically(this.db, () => {
      const columns = {
        state,
        conversation,
        createdAt,
        trigger: trigger?.id,
        parent: parent ? numberOfJob(parent) : null,
      };
      const stored = this.db
        .insert(jobs)
        .values({ ...columns, header, visible: false })
        .returning()
        .get();
      const job = this.#jobOf(stored);
      this.setPart(job.id, "bundle", bundle);
      this.setPart(job.id, "inputs", inputs);
      return job;
    });
  }

  publish(id: string, changes: Partial<Header> = {}): Job {
    return this.#write(id, changes, true);
  }

  update(id: string, changes: Partial<Header>): Job {
    return this.#write(id, changes, false);
  }

  #write(id: string, changes: Partial<Header>, publish: boolean): Job {
    return atomically(this.db, () => {
      const stored = this.#stored(id);
      if (!stored) throw missing(id);
      const header = { ...(stored.header as Header), ...changes };
      const visible = stored.visible || (publish && !header.dryRun);
      const columns = { state: header.state, visible, trigger: header.trigger?.id, endsAt: endOf(header) ?? null };
      this.db
        .update(jobs)
        .set({ ...columns, header })
        .where(eq(jobs.id, stored.id))
        .run();
      const job = this.#jobOf({ id: stored.id, header });
      const changed = !stored.visible || stored.state !== header.state;
      if (visible && changed) this.events.append({ type: "job", job: job.id, state: header.state });
      return job;
    });
  }

  find(id: string, language?: Language): Job | undefined {
    const stored = this.#stored(id);
    return stored && this.#jobOf(stored, language);
  }

  get(id: string, language?: Language): Job {
    const job = this.find(id, language);
    if (!job) throw missing(id);
    return job;
  }

  /** Lists published jobs, newest first. */
  list(
    { conversation, trigger, parent, states, ending, limit = Number.MAX_SAFE_INTEGER }: JobQuery = {},
    language?: Language,
  ): Job[] {
    const conditions = [
      eq(jobs.visible, true),
      conversation === undefined ? undefined : eq(jobs.conversation, conversation),
      trigger === undefined ? undefined : eq(jobs.trigger, typeof trigger === "string" ? trigger : trigger.id),
      parent === undefined ? undefined : eq(jobs.parent, numberOfJob(parent)),
      // As a subquery, this uses its index although the list is ordered by id.
      ending ? inArray(jobs.id, this.db.select({ id: jobs.id }).from(jobs).where(isNotNull(jobs.endsAt))) : undefined,
      states && inArray(jobs.state, [...states]),
    ];
    const stored = this.db
      .select()
      .from(jobs)
      .where(and(...conditions))
      .orderBy(desc(jobs.id))
      .limit(limit);
    return stored.all().map((job) => this.#jobOf(job, language));
  }

  totals(): Totals {
    const visible = eq(jobs.visible, true);
    const byState = this.db.select({ state: jobs.state, count: count() }).from(jobs).where(visible).groupBy(jobs.state);
    const rows = this.db
      .select({ state: sql<RowState>`${jobCounts.state}`, count: sum(jobCounts.count).mapWith(Number) })
      .from(jobCounts)
      .innerJoin(jobs, eq(jobs.id, jobCounts.job))
      .where(visible)
      .groupBy(jobCounts.state);
    return { jobs: Object.fromEntries(byState.values()), rows: countsOf(rows.all()) };
  }

  part<Name extends keyof JobParts>(id: string, name: Name): JobParts[Name] | undefined {
    const named = and(eq(jobParts.job, numberOfJob(id)), eq(jobParts.name, name));
    return this.db.select().from(jobParts).where(named).get()?.value as JobParts[Name] | undefined;
  }

  setPart<Name extends keyof JobParts>(id: string, name: Name, value: JobParts[Name]): void {
    this.db
      .insert(jobParts)
      .values({ job: numberOfJob(id), name, value })
      .onConflictDoUpdate({ target: [jobParts.job, jobParts.name], set: { value } })
      .run();
  }

  removeDraft(id: string): void {
    this.db
      .delete(jobs)
      .where(and(eq(jobs.visible, false), eq(jobs.id, numberOfJob(id))))
      .run();
  }

  /** Removes old drafts: dry runs, and plans that a crash cut short. */
  removeDraftsBefore(time: number): void {
    this.db
      .delete(jobs)
      .where(and(eq(jobs.visible, false), lt(jobs.createdAt, time)))
      .run();
  }

  #stored(id: string): typeof jobs.$inferSelect | undefined {
    return this.db
      .select()
      .from(jobs)
      .where(eq(jobs.id, numberOfJob(id)))
      .get();
  }

  #jobOf(stored: { id: number; header: unknown }, language?: Language): Job {
    const id = `j${stored.id}`;
    const header = stored.header as Header;
    const job = { id, ...header, reason: worded(header.reason, language), counts: this.rows.counts(stored.id) };
    // An input may be a whole spreadsheet, which showing progress must not read.
    const lazy = (name: "bundle" | "inputs"): PropertyDescriptor => {
      let value: unknown;
      return { get: () => (value ??= this.part(id, name)) };
    };
    return Object.defineProperties(job, { bundle: lazy("bundle"), inputs: lazy("inputs") }) as Job;
  }
}

function missing(id: string): InputError {
  return new InputError(message("notice.noJob", { id }));
}
