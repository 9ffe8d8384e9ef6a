import { DAY } from "../clock.ts";
import { atomically, durably } from "../db/index.ts";
import { InputError, PincerError } from "../errors.ts";
import { message, type Text, worded } from "../messages/index.ts";
import { changeOf, findingsOf, type JobContext } from "./context.ts";
import type { Header, Job, Trigger } from "./job.ts";
import { numberOfJob } from "./journal/journal.ts";
import type { Entry } from "./journal/rows.ts";
import { type Offer, requireOffer } from "./offers.ts";
import { waitsOutOutage } from "./outage.ts";
import { saveSummary } from "./plan/summary.ts";
import { addWarning } from "./plan/warnings.ts";
import { showsRepeats } from "./restore.ts";
import { settled } from "./run/attempt.ts";
import type { Runner } from "./run/runner.ts";
import { skipHeld } from "./timed/holds.ts";
import { endOf, tooLate } from "./timed/times.ts";

export const PLAN_LIFETIME = DAY;
export const LEFT_OUT = worded(message("row.leftOut"));
export const EXPIRED = message("plan.expired");

/** What a person can do to a job. Each takes effect in the journal at once, and the runner follows. */
export class Controls {
  constructor(
    private readonly context: Pick<JobContext, "journal" | "events" | "clock" | "timezone">,
    private readonly runner: Pick<Runner, "wake" | "interrupt" | "unsavedPause">,
  ) {}

  approve(job: Job, approver: string, shownRows = job.counts.pending): Job {
    const now = this.context.clock.now();
    this.#require(job, "approve");
    if (now - (job.plannedAt ?? 0) >= PLAN_LIFETIME) {
      this.cancel(job, EXPIRED);
      throw new PincerError(message("plan.tooOld", { id: job.id }));
    }
    if (this.#isPastItsEnd(job)) {
      this.cancel(job, tooLate(job));
      throw new PincerError(message("timed.over", { id: job.id }));
    }
    if (job.restored && !showsRepeats(job)) {
      this.cancel(job, message("restore.planUnsafe"));
      throw new PincerError(message("restore.planUnsafe"));
    }
    const rows = job.counts.pending;
    if (rows !== shownRows) throw new PincerError(message("plan.changedSince", { id: job.id, rows }));
    if (job.timing) this.#skipHeld(job);
    return this.#proceed(job, { approver, approvedAt: now, reason: undefined });
  }

  /** Starts a scheduled job, whose time has come. */
  begin(job: Job, trigger: Trigger): Job {
    return this.#proceed(job, { trigger });
  }

  pause(job: Job): Job {
    if (job.state === "paused" || job.halting) return job;
    this.#require(job, "pause");
    if (job.state === "running") return this.#halt(job, { halting: "paused" });
    return this.#halt(job, { state: "paused", pausedFor: "person", reason: message("pause.onRequest") });
  }

  /** Resumes a paused job, or takes up one that a crash left `running` or `queued`. */
  resume(job: Job, triedAgain?: Header["triedAgain"]): Job {
    this.#require(job, "resume");
    if (this.#isPastItsEnd(job)) return this.cancel(job, tooLate(job));
    const resumed = this.#proceed(job, { halting: undefined, pausedFor: undefined, reason: undefined, triedAgain });
    if (this.runner.unsavedPause(job.id)) this.runner.interrupt(job.id);
    return resumed;
  }

  /** Stops a run of a schedule or hook that is being paused. A run with no plan yet goes on when that is resumed. */
  hold(job: Job, asks?: Text): void {
    if (job.plannedAt === undefined && job.pausedFor !== "person" && job.pausedFor !== "restored") {
      const reason = message("pause.held", { id: job.trigger?.id });
      this.#halt(job, { state: "paused", pausedFor: "held", reason, asks: job.asks ?? asks });
    } else if (waitsOutOutage(job)) this.#halt(job, { pausedFor: "person" });
    else this.pause(job);
  }

  cancel(job: Job, reason?: Text): Job {
    if (job.state === "cancelled") return job;
    this.#require(job, "cancel");
    const { journal, clock } = this.context;
    const open = job.state === "running" || journal.rows.keys(numberOfJob(job.id), ["sending"]).length > 0;
    if (open || job.halting) return this.#halt(job, { halting: "cancelled", reason });
    return this.#halt(job, { state: "cancelled", reason, pausedFor: undefined, endedAt: clock.now() });
  }

  leaveOut(job: Job, keys: readonly string[]): void {
    this.#require(job, "leaveOut");
    const { journal, events } = this.context;
    const number = numberOfJob(job.id);
    atomically(journal.db, () => {
      for (const row of keys.map((key) => this.#row(job, key)).filter(({ state }) => state === "pending")) {
        journal.rows.save(number, { ...row, state: "skipped", reason: message("row.leftOut") });
      }
      saveSummary(journal, job);
      events.append({ type: "progress", job: job.id });
    });
  }

  settle(job: Job, key: string, state: "done" | "failed", person: string): void {
    const { journal, events } = this.context;
    const row = this.#row(job, key);
    if (row.state !== "unknown")
      throw new PincerError(message("notice.needsNoSettling", { key, job: job.id, state: row.state }));
    durably(journal.db, () => {
      const change = changeOf(job, findingsOf(journal, job).scope, this.context.timezone);
      // After a restore, the journal does not know which calls were sent, so the answer covers them all.
      const outcome = job.restored ? { ...row, state } : settled(change, row, state);
      journal.rows.save(numberOfJob(job.id), { ...outcome, settledBy: person });
      events.append({ type: "progress", job: job.id });
    });
  }

  #isPastItsEnd(job: Job): boolean {
    return (endOf(job) ?? Infinity) <= this.context.clock.now();
  }

  /** Another timed change may have been approved since this one was planned. */
  #skipHeld(job: Job): void {
    const { journal } = this.context;
    atomically(journal.db, () => {
      for (const warning of skipHeld(journal, job)) addWarning(journal, job, warning);
      saveSummary(journal, job);
    });
  }

  #require(job: Job, offer: Offer): void {
    requireOffer(this.context.journal, job, offer);
  }

  #row(job: Job, key: string): Entry {
    const row = this.context.journal.rows.find(numberOfJob(job.id), key);
    if (!row) throw new InputError(message("notice.noRow", { job: job.id, key }));
    return row;
  }

  #proceed(job: Job, changes: Partial<Header>): Job {
    const now = this.context.clock.now();
    const { timing, startedAt } = job;
    if (startedAt === undefined && (timing?.at ?? 0) > now) return this.#save(job, { ...changes, state: "scheduled" });
    const state = this.runner.wake(job) && job.plannedAt !== undefined ? "running" : "queued";
    return this.#save(job, { ...changes, state, startedAt: timing && (startedAt ?? now) });
  }

  #halt(job: Job, changes: Partial<Header>): Job {
    const halted = this.#save(job, changes);
    this.runner.interrupt(job.id);
    if (halted.halting) this.runner.wake(halted);
    return halted;
  }

  #save({ id, halting }: Job, changes: Partial<Header>): Job {
    const { journal, events } = this.context;
    return durably(journal.db, () => {
      const saved = journal.update(id, changes);
      if (saved.halting !== halting) events.append({ type: "halting", job: id, halting: saved.halting });
      return saved;
    });
  }
}
