import { changeOf, findingsOf, type JobContext } from "../context.ts";
import type { Job, Values } from "../job.ts";
import { numberOfJob } from "../journal/journal.ts";
import type { Entry, PlannedRow } from "../journal/rows.ts";
import { fieldNames, operationOf } from "../recipe/operation.ts";
import { type Call, listingOf } from "../recipe/schema.ts";
import { numberOf } from "../recipe/values.ts";

/** Another job's write, made while this job's own was still unchecked. */
export interface LaterWrite {
  job: string;
  /** What that job read in this row just before, and when. Absent where it may have been another row. */
  saw?: { values: Values; at: number };
}

/** When a job last moved a number from or to each value, and when it last wrote with nothing to compare. */
type Traces = Map<number | "blind", number>;

/**
 * A paused job gives up its turn, and the next may change the rows that it left open. Then the value that an open row
 * holds says nothing of its own write: the other job may have added the same difference, or taken it away.
 */
export class Overtaking {
  readonly #traces = new Map<string, Traces>();
  /** When this job got its turn. No other comes between a later write and its check. */
  readonly #since: number;
  #others: Job[] | undefined;

  constructor(
    private readonly context: JobContext,
    private readonly job: Job,
  ) {
    this.#since = context.clock.now();
  }

  /** Finds a later job's write that may have changed these fields of the row. One that is not certain comes first. */
  async of(row: PlannedRow, names: string[]): Promise<LaterWrite | undefined> {
    const { sentAt = Infinity } = row;
    if (sentAt >= this.#since) return undefined;
    this.#others ??= this.context.journal.list().filter(({ id, site }) => site === this.job.site && id !== this.job.id);
    const since = this.#others.filter(({ endedAt = Infinity }) => endedAt > sentAt);
    const writes = await Promise.all(since.map((other) => this.#writeBy(other, row, names, sentAt)));
    return writes.filter((write) => write !== undefined).sort((a, b) => (a.saw?.at ?? 0) - (b.saw?.at ?? 0))[0];
  }

  async #writeBy(other: Job, row: PlannedRow, names: string[], sentAt: number): Promise<LaterWrite | undefined> {
    if (this.#namesRowsAlike(other)) {
      const theirs = this.context.journal.rows.planned(numberOfJob(other.id), row.key);
      const at = theirs && mayHaveLanded(theirs) ? (theirs.sentAt ?? 0) : 0;
      if (!theirs || at <= sentAt) return undefined;
      if (Bun.deepEquals(await this.#lookFor(other, theirs), await this.#lookFor(this.job, row))) {
        const shared = Object.entries(theirs.before).filter(([name]) => names.includes(name));
        return shared.length > 0 ? { job: other.id, saw: { values: Object.fromEntries(shared), at } } : undefined;
      }
    }
    // A value that is set is right whoever set it, so a mere chance matters only to a difference.
    const values = names.filter((name) => row.add?.[name] !== undefined).flatMap((name) => numbersOf(row, name));
    if (values.length === 0) return undefined;
    const traces = this.#tracesOf(other);
    return [...values, "blind" as const].some((key) => (traces.get(key) ?? 0) > sentAt) ? { job: other.id } : undefined;
  }

  #namesRowsAlike(other: Job): boolean {
    const [own, theirs] = [operationOf(this.job.bundle), operationOf(other.bundle)];
    const writesAlike = own.resource
      ? other.bundle.resource?.id === this.job.bundle.resource?.id
      : !theirs.resource && theirs.action?.skill === own.action?.skill;
    return seesRows(other) && theirs.key === own.key && writesAlike;
  }

  /** Equal keys may be of two warehouses, or two accounts. A row is the same if the same request reads it. */
  async #lookFor(job: Job, { basis }: PlannedRow): Promise<unknown> {
    const { journal, timezone } = this.context;
    const call = readingCallOf(job);
    const change = changeOf(job, findingsOf(journal, job).scope, timezone);
    const reading = call && change.readArguments(call, change.recipe.read ? basis : { record: {} });
    const args = await reading?.then((request) => request.args).catch(() => job.id);
    return [job.profile, call?.skill, call?.path, args];
  }

  #tracesOf(other: Job): Traces {
    const known = this.#traces.get(other.id);
    if (known) return known;
    const traces: Traces = new Map();
    const sees = seesRows(other);
    for (const row of this.context.journal.rows.entries(numberOfJob(other.id)).filter(mayHaveLanded)) {
      const keys = sees ? Object.keys(row.after).flatMap((name) => numbersOf(row, name)) : ["blind" as const];
      for (const key of keys) traces.set(key, Math.max(traces.get(key) ?? 0, row.sentAt ?? 0));
    }
    this.#traces.set(other.id, traces);
    return traces;
  }
}

function readingCallOf({ bundle }: Job): Call | undefined {
  const operation = operationOf(bundle);
  return operation.read ?? listingOf(operation);
}

/** Whether its journal says what each row held before its write. */
function seesRows(job: Job): boolean {
  return readingCallOf(job) !== undefined && fieldNames(job.bundle.recipe).length > 0;
}

function mayHaveLanded({ state, step = 0 }: Entry): boolean {
  return step > 0 || state === "done" || state === "sending" || state === "unknown";
}

function numbersOf({ before, after }: Entry, name: string): number[] {
  return [before[name], after[name]].flatMap((value) => numberOf(value) ?? []);
}
