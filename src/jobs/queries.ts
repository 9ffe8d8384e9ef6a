import type { Clock } from "../clock.ts";
import { mask } from "../config/mask.ts";
import type { Language } from "../messages/index.ts";
import { extract } from "../skills/index.ts";
import { PLAN_LIFETIME } from "./controls.ts";
import type { Job, Preview, Row } from "./job.ts";
import { jobCsv, jobJson } from "./journal/export.ts";
import { type JobQuery, type Journal, numberOfJob, type Totals } from "./journal/journal.ts";
import { publicRow, type RowQuery } from "./journal/rows.ts";
import { type Offer, offersOf, requireOffer } from "./offers.ts";
import { recentLabels } from "./plan/known-rows.ts";
import { overlap } from "./plan/overlap.ts";
import { hasMendableWarning, previewOf } from "./plan/preview.ts";
import type { Bundle } from "./recipe/bundle.ts";
import { operationOf } from "./recipe/operation.ts";
import type { Runner } from "./run/runner.ts";

/** The half of `Jobs` that only reads the journal. It changes no job, and asks no site. */
export class JobQueries {
  readonly #journal: Journal;
  readonly #clock: Clock;
  readonly #runner: Pick<Runner, "unsavedPause">;

  constructor(journal: Journal, clock: Clock, runner: Pick<Runner, "unsavedPause">) {
    this.#journal = journal;
    this.#clock = clock;
    this.#runner = runner;
  }

  get(id: string, language?: Language): Job {
    return this.#shown(this.#journal.get(id, language));
  }

  /** What a person can ask of the job now. */
  offers(id: string): Offer[] {
    return offersOf(this.#journal, this.get(id));
  }

  /** Gives the job if it allows this now, and otherwise throws the reason. */
  require(id: string, offer: Offer): Job {
    const job = this.get(id);
    requireOffer(this.#journal, job, offer);
    return job;
  }

  /** Whether two plans would change the same field of the same row. */
  overlap(newer: string, older: string): boolean {
    return overlap(this.#journal, this.get(newer), this.get(older));
  }

  /** Lists jobs, newest first. */
  list(query?: JobQuery, language?: Language): Job[] {
    return this.#journal.list(query, language).map((job) => this.#shown(job));
  }

  totals(): Totals {
    return this.#journal.totals();
  }

  rows(id: string, query: RowQuery = {}, language?: Language): Row[] {
    return this.#journal.rows.list(numberOfJob(this.get(id).id), query).map((row) => publicRow(row, language));
  }

  countRows(id: string, query: Pick<RowQuery, "states" | "search"> = {}): number {
    return this.#journal.rows.countMatching(numberOfJob(this.get(id).id), query);
  }

  /** How many lines of the job's table matched no row. */
  countUnmatched(id: string): number {
    return this.#journal.part(id, "unmatched")?.length ?? 0;
  }

  json(id: string, { rows }: { rows: boolean }): Record<string, unknown> {
    return { ...jobJson(this.#journal, this.get(id), rows), offers: this.offers(id) };
  }

  csv(id: string): Iterable<string> {
    return jobCsv(this.#journal, this.get(id));
  }

  preview(id: string, language?: Language): Preview {
    return previewOf(this.#journal, this.get(id), language);
  }

  hasMendableWarning(id: string): boolean {
    return hasMendableWarning(this.#journal, this.get(id));
  }

  /** The reply to a single call, or the first rows of a recipe that only reads, with their `set` fields. */
  result(id: string, limit = Infinity): unknown {
    const { bundle } = this.get(id);
    const [skill] = bundle.skills;
    if (!operationOf(bundle).action) {
      const pages = this.#journal.rows.pages(numberOfJob(id), "done");
      return [...pages.flatMap((page) => page.map(({ basis }) => mask(basis.record))).take(limit)];
    }
    const reply = this.#journal.part(id, "reply");
    return reply === undefined || !skill ? undefined : mask(extract(skill, mask(reply)));
  }

  /** The rows' labels by key, from a recipe's latest run or dry run within the last day. */
  recentLabels(work: { bundle: Bundle; profile: string }): Record<string, string> | undefined {
    return recentLabels(this.#journal, work, this.#clock.now() - PLAN_LIFETIME);
  }

  /** A full disk can keep a pause out of the journal. The job is shown as paused all the same. */
  #shown(job: Job): Job {
    const pause = this.#runner.unsavedPause(job.id);
    return pause ? Object.assign(job, { state: "paused" }, pause) : job;
  }
}
