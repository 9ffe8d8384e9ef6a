import type { Clock } from "../clock.ts";
import type { Log } from "../config/log.ts";
import { mask } from "../config/mask.ts";
import type { Db } from "../db/index.ts";
import type { Language, Text } from "../messages/index.ts";
import { extract, type Ok, type SiteOptions, type Sites, type Skill } from "../skills/index.ts";
import type { JobContext } from "./context.ts";
import { Controls, EXPIRED, PLAN_LIFETIME } from "./controls.ts";
import type { Events } from "./events.ts";
import type { Job, Preview, Row, Values } from "./job.ts";
import { type JobQuery, Journal, numberOfJob, type Totals } from "./journal/journal.ts";
import { jobCsv, jobJson } from "./journal/record.ts";
import { publicRow, type RowQuery } from "./journal/rows.ts";
import { type Offer, offersOf, requireOffer } from "./offers.ts";
import { waitingBefore } from "./outage.ts";
import { Requests } from "./pace/requests.ts";
import { type Choice, chooseRows } from "./plan/choosing.ts";
import { recentLabels } from "./plan/known-rows.ts";
import { overlap, repeatWarning } from "./plan/overlap.ts";
import {
  type CallRequest,
  type FollowUpRequest,
  Planner,
  type PlanRequest,
  type QueueRequest,
} from "./plan/planner.ts";
import { hasMendableWarning, previewOf } from "./plan/preview.ts";
import { addWarning } from "./plan/warnings.ts";
import type { Bundle } from "./recipe/bundle.ts";
import { operationOf } from "./recipe/operation.ts";
import { afterRestore, guardFollowUp } from "./restore.ts";
import { Runner } from "./run/runner.ts";
import type { AskModel } from "./texts/row-texts.ts";
import { TimedChanges } from "./timed/timed-changes.ts";

interface Parts {
  db: Db;
  sites: Sites;
  events: Events;
  clock: Clock;
  timezone: string;
  log: Log;
  askModel?: AskModel;
}

/** The one way to write to a site: plan, approve, run, report, undo. */
export class Jobs {
  readonly timed: TimedChanges;
  readonly #context: JobContext;
  readonly #journal: Journal;
  readonly #clock: Clock;
  readonly #planner: Planner;
  readonly #runner: Runner;
  readonly #controls: Controls;
  readonly #stop = new AbortController();
  readonly #planning = new Set<Promise<unknown>>();

  constructor({ db, sites, events, clock, timezone, log, askModel }: Parts) {
    const byProfile = new Map<string, Requests>();
    const requests = (profile: string): Requests => {
      const made = byProfile.get(profile) ?? new Requests(sites, clock, profile);
      byProfile.set(profile, made);
      return made;
    };
    const context: JobContext = {
      journal: new Journal(db, events),
      events,
      clock,
      timezone,
      log,
      requests,
      askModel,
      unplannedTexts: new Map(),
    };
    this.#context = context;
    this.#journal = context.journal;
    this.#clock = clock;
    this.#planner = new Planner(context);
    this.#runner = new Runner(context);
    this.#controls = new Controls(context, this.#runner);
    this.timed = new TimedChanges(context, { controls: this.#controls, planner: this.#planner, runner: this.#runner });
  }

  /** Makes a read that is no part of a job. It keeps to the site's pace and `Retry-After`, as jobs do. */
  read(skill: Skill, args: Values, { profile, site, signal }: SiteOptions): Promise<Ok> {
    return this.#context.requests(profile).readForPerson(skill, args, site, signal);
  }

  /** The job is `planned`, or `done` at once where there is nothing to write. */
  plan(request: PlanRequest, signal?: AbortSignal): Promise<Job> {
    return this.#track(async (either) => {
      const job = await this.#planner.plan(request, either);
      if (job.state === "planned") addWarning(this.#journal, job, repeatWarning(this.#context, job));
      return job;
    }, signal);
  }

  planCall(request: CallRequest): Promise<Job> {
    return this.#track(() => this.#planner.planCall(request));
  }

  /** Joins the caller's transaction. The job plans when its site's turn comes. */
  enqueue(request: QueueRequest): Job {
    const job = this.#planner.enqueue(request);
    this.#runner.wake(job);
    return job;
  }

  undo(id: string, by: FollowUpRequest): Promise<Job> {
    return this.#track((signal) => this.#followUp("undo", id, by, signal));
  }

  retry(id: string, by: FollowUpRequest, signal?: AbortSignal): Promise<Job> {
    return this.#track((either) => this.#followUp("retry", id, by, either), signal);
  }

  /** Rows can be left out but never put back, so `shownRows` names the plan that the approver saw. */
  approve(id: string, approver: string, shownRows?: number): Job {
    return this.#controls.approve(this.get(id), approver, shownRows);
  }

  /** A running job stays `running`, and `halting`, until its rows in flight have ended. So too on `cancel`. */
  pause(id: string): Job {
    return this.#controls.pause(this.get(id));
  }

  resume(id: string): Job {
    const job = this.require(id, "resume");
    for (const earlier of waitingBefore(this.#journal, job)) this.#controls.resume(earlier);
    return this.#controls.resume(job);
  }

  /** Resumes a job unasked, to see whether the cause of its pause has passed. */
  tryAgain(id: string): Job {
    const job = this.get(id);
    return this.#controls.resume(job, { pausedFor: job.pausedFor, pending: job.counts.pending });
  }

  /** With `asks`, the run will ask for that reason once it is planned. */
  hold(id: string, asks?: Text): void {
    this.#controls.hold(this.get(id), asks);
  }

  /** Lets the held runs of a schedule or hook go on, in their order. */
  release(trigger: string): void {
    const held = this.list({ trigger, states: ["paused"] }).filter(({ pausedFor }) => pausedFor === "held");
    for (const job of held.reverse()) this.#controls.resume(job);
  }

  /** Labels by key, from the last day's latest dry run or run of a recipe. */
  recentLabels(work: { bundle: Bundle; profile: string }): Record<string, string> | undefined {
    return recentLabels(this.#journal, work, this.#clock.now() - PLAN_LIFETIME);
  }

  cancel(id: string, reason?: Text): Job {
    return this.#controls.cancel(this.get(id), reason);
  }

  /** The keys of some rows of an open plan, for `leaveOut`. */
  choose(id: string, choice: Choice, signal: AbortSignal): Promise<string[]> {
    return chooseRows(this.#context, this.require(id, "leaveOut"), choice, signal);
  }

  leaveOut(id: string, keys: readonly string[]): Job {
    this.#controls.leaveOut(this.get(id), keys);
    return this.get(id);
  }

  /** A person has looked at an `unknown` row on the site, and says what became of it. */
  settle(id: string, key: string, state: "done" | "failed", person: string): Job {
    this.#controls.settle(this.get(id), key, state, person);
    return this.get(id);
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

  /** Newest first. */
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

  /** How many lines of its table matched no row. */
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
    const { skills } = bundle;
    if (!operationOf(bundle).action) {
      const pages = this.#journal.rows.pages(numberOfJob(id), "done");
      return [...pages.flatMap((page) => page.map(({ basis }) => mask(basis.record))).take(limit)];
    }
    const reply = this.#journal.part(id, "reply");
    return reply === undefined || !skills[0] ? undefined : mask(extract(skills[0], mask(reply)));
  }

  /** Waits until the job is planned, paused or ended, with no row in flight and its screenshot taken. */
  async settled(id: string, signal?: AbortSignal): Promise<Job> {
    await this.#runner.rested(this.get(id).id, signal);
    return this.get(id);
  }

  /** Joins the caller's transaction, which must come before `start`. */
  afterRestore(): void {
    afterRestore(this.#context);
  }

  /** Goes on with the jobs that were running or queued when the gateway last ended. */
  start(): void {
    for (const state of ["running", "queued", "paused"] as const) {
      for (const job of this.#journal.list({ states: [state] }).reverse()) {
        if (job.halting || state !== "paused") this.#runner.wake(job);
      }
    }
  }

  /** Resumes the jobs that paused because the profile's browser was lost. */
  browserBack(profile: string): void {
    for (const job of this.list({ states: ["paused"] }).reverse()) {
      if (job.profile === profile && job.pausedFor === "browser" && !job.halting) this.#controls.resume(job);
    }
  }

  busy(): boolean {
    return this.#runner.busy || this.#planning.size > 0;
  }

  /** Finishes the rows in flight. A running job goes on at the next `start`. */
  async stop(): Promise<void> {
    this.timed.stop();
    this.#stop.abort();
    await Promise.allSettled([this.#runner.stop(), ...this.#planning]);
  }

  /** Cancels plans that nobody answered, and removes old dry runs. Journals stay. */
  sweep(): void {
    const oldest = this.#clock.now() - PLAN_LIFETIME;
    for (const job of this.list({ states: ["planned"] })) {
      if ((job.plannedAt ?? 0) <= oldest) this.#controls.cancel(job, EXPIRED);
    }
    this.#journal.removeDraftsBefore(oldest);
  }

  async #followUp(kind: "undo" | "retry", id: string, by: FollowUpRequest, signal: AbortSignal): Promise<Job> {
    const parent = this.require(id, kind);
    return guardFollowUp(this.#journal, await this.#planner.followUp(kind, parent, by, signal), parent);
  }

  #shown(job: Job): Job {
    const pause = this.#runner.unsavedPause(job.id);
    return pause ? Object.assign(job, { state: "paused" }, pause) : job;
  }

  async #track(plan: (signal: AbortSignal) => Promise<Job>, signal?: AbortSignal): Promise<Job> {
    const planning = plan(signal ? AbortSignal.any([signal, this.#stop.signal]) : this.#stop.signal);
    this.#planning.add(planning);
    return await planning.finally(() => this.#planning.delete(planning));
  }
}
