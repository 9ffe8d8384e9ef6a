import { atomically } from "../../db/index.ts";
import { changeOf, findingsOf, type JobContext } from "../context.ts";
import type { Job } from "../job.ts";
import { type Journal, numberOfJob, type Observed } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { Reader } from "../read/reader.ts";
import type { ReadingParts } from "../read/sighting.ts";
import { isRepeatable } from "../recipe/safety.ts";
import { Slimmer } from "../recipe/slim.ts";
import type { Step } from "../recipe/steps.ts";
import { isOpen } from "./attempt.ts";
import type { SideEffects } from "./side-effects.ts";

const MOST_FIELDS_NAMED = 50;

/** What the parts of one run of a job share. */
export interface Run extends ReadingParts {
  context: JobContext;
  job: Job;
  number: number;
  reader: Reader;
  observations: Observations;
  /** The browser never repeats a write by itself. */
  sendsOnce: boolean;
  isRepeatable(step: Step, shared: boolean): boolean;
  /** Saves the rows in one transaction, with what they have shown. */
  save(rows: readonly PlannedRow[]): void;
}

export function runOf(context: JobContext, job: Job): Run {
  const { journal, clock, timezone } = context;
  const { scope, fixedDifference } = findingsOf(journal, job);
  const change = changeOf(job, scope, timezone);
  const requests = context.requests(job.profile);
  const number = numberOfJob(job.id);
  const slimmer = new Slimmer(change);
  const observations = new Observations(journal, job);
  const stored = ({ basis, ...row }: PlannedRow): Parameters<Journal["rows"]["save"]>[1] => {
    if (job.origin === "call" || (isOpen(row) && !row.waiting)) return row;
    return { ...row, basis: isOpen(row) ? slimmer.open(basis) : slimmer.ended(basis) };
  };
  return {
    ...{ context, job, number, change, requests, clock, observations },
    reader: new Reader({ change, requests, clock }),
    sendsOnce: requests.sendsOnce,
    isRepeatable: (step, shared) => isRepeatable(change, step, { fixedDifference, shared }),
    save(rows) {
      if (rows.length === 0) return;
      atomically(journal.db, () => {
        journal.rows.save(number, ...rows.map(stored));
        observations.save();
      });
    },
  };
}

/** What the checks have shown about the job as a whole. */
export class Observations {
  readonly #observed: Observed;
  #saved: string;

  constructor(
    private readonly journal: Journal,
    private readonly job: Job,
  ) {
    this.#observed = observedIn(journal, job);
    this.#saved = JSON.stringify(this.#observed);
  }

  get emptied(): readonly string[] {
    return this.#observed.emptied;
  }

  get hasLanded(): boolean {
    return this.#observed.proven.length > 0;
  }

  isProven({ id }: Step): boolean {
    return this.#observed.proven.includes(id);
  }

  note({ lost, changed }: SideEffects, landed?: { step: string; unchecked: boolean }): void {
    const observed = this.#observed;
    const add = (list: string[], names: string[], most = Infinity): void => {
      for (const name of names) if (list.length < most && !list.includes(name)) list.push(name);
    };
    add(observed.emptied, Object.keys(lost));
    add(observed.changed, changed, MOST_FIELDS_NAMED);
    add(observed.proven, landed ? [landed.step] : []);
    if (landed?.unchecked) observed.unchecked = true;
  }

  save(): void {
    const text = JSON.stringify(this.#observed);
    if (text !== this.#saved) this.journal.setPart(this.job.id, "observed", this.#observed);
    this.#saved = text;
  }
}

export function observedIn(journal: Journal, job: Job): Observed {
  const none = { proven: job.counts.done > 0 ? ["update 0"] : [], changed: [], emptied: [] };
  return journal.part(job.id, "observed") ?? none;
}
