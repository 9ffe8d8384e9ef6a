import type { Db } from "../db/index.ts";
import type { Text } from "../messages/index.ts";
import type { Ok, SiteOptions, Sites, Skill } from "../skills/index.ts";
import type { JobContext } from "./context.ts";
import { Controls, EXPIRED, PLAN_LIFETIME } from "./controls.ts";
import type { Job, Values } from "./job.ts";
import { Journal } from "./journal/journal.ts";
import { waitingBefore } from "./outage.ts";
import { Requests } from "./pace/requests.ts";
import { type Choice, chooseRows } from "./plan/choose-rows.ts";
import type { FollowUp } from "./plan/free-keys.ts";
import { repeatWarning } from "./plan/overlap.ts";
import {
  type CallRequest,
  type FollowUpRequest,
  Planner,
  type PlanRequest,
  type QueueRequest,
} from "./plan/planner.ts";
import { addWarning } from "./plan/warnings.ts";
import { JobQueries } from "./queries.ts";
import { afterRestore, guardFollowUp } from "./restore.ts";
import { Runner } from "./run/runner.ts";
import { TimedChanges } from "./timed/timed-changes.ts";

interface JobsParts extends Pick<JobContext, "events" | "clock" | "timezone" | "log" | "askModel"> {
  db: Db;
  sites: Sites;
}

/** The one way to write to a site: plan, approve, run, report, undo. */
export class Jobs extends JobQueries {
  readonly timed: TimedChanges;
  readonly #context: JobContext;
  readonly #journal: Journal;
  readonly #planner: Planner;
  readonly #runner: Runner;
  readonly #controls: Controls;
  readonly #stop = new AbortController();
  readonly #planning = new Set<Promise<unknown>>();

  constructor({ db, sites, events, clock, timezone, log, askModel }: JobsParts) {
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
    const runner = new Runner(context);
    super(context.journal, clock, runner);
    this.#context = context;
    this.#journal = context.journal;
    this.#planner = new Planner(context);
    this.#runner = runner;
    this.#controls = new Controls(context, this.#runner);
    this.timed = new TimedChanges(context, { controls: this.#controls, planner: this.#planner, runner: this.#runner });
  }

  /** Makes a read that is no part of a job. It keeps to the site's pace and `Retry-After`, as jobs do. */
  read(skill: Skill, args: Values, { profile, site, signal }: SiteOptions): Promise<Ok> {
    return this.#context.requests(profile).readForPerson(skill, args, site, signal);
  }

  /** Plans a recipe. The job is `planned`, or `done` at once where there is nothing to write. */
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

  /** Queues an unattended job, in the caller's transaction. It is planned when its site's turn comes. */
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

  /** After `pause` or `cancel`, a running job stays `running`, and `halting`, until its rows in flight have ended. */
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

  /** Holds a run whose schedule or hook is paused. With `asks`, its plan will wait for a person, for that reason. */
  hold(id: string, asks?: Text): void {
    this.#controls.hold(this.get(id), asks);
  }

  /** Lets the held runs of a schedule or hook go on, in their order. */
  release(trigger: string): void {
    const held = this.list({ trigger, states: ["paused"] }).filter(({ pausedFor }) => pausedFor === "held");
    for (const job of held.reverse()) this.#controls.resume(job);
  }

  cancel(id: string, reason?: Text): Job {
    return this.#controls.cancel(this.get(id), reason);
  }

  /** Finds the keys of some rows of an open plan, for `leaveOut`. */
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

  /** Waits until the job is planned, paused or ended, with no row in flight and its screenshot taken. */
  async settled(id: string, signal?: AbortSignal): Promise<Job> {
    await this.#runner.rested(this.get(id).id, signal);
    return this.get(id);
  }

  /** Makes a restored backup's jobs safe, in the caller's transaction. It must come before `start`. */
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
    const oldest = this.#context.clock.now() - PLAN_LIFETIME;
    for (const job of this.list({ states: ["planned"] })) {
      if ((job.plannedAt ?? 0) <= oldest) this.#controls.cancel(job, EXPIRED);
    }
    this.#journal.removeDraftsBefore(oldest);
  }

  async #followUp(kind: FollowUp, id: string, by: FollowUpRequest, signal: AbortSignal): Promise<Job> {
    const parent = this.require(id, kind);
    return guardFollowUp(this.#journal, await this.#planner.followUp(kind, parent, by, signal), parent);
  }

  /** Runs some planning, which `stop` aborts and then waits for. */
  async #track(plan: (signal: AbortSignal) => Promise<Job>, signal?: AbortSignal): Promise<Job> {
    const planning = plan(signal ? AbortSignal.any([signal, this.#stop.signal]) : this.#stop.signal);
    this.#planning.add(planning);
    return await planning.finally(() => this.#planning.delete(planning));
  }
}
