import { SECOND } from "../../clock.ts";
import { durably } from "../../db/index.ts";
import { InputError, messageOf } from "../../errors.ts";
import { message, type Text } from "../../messages/index.ts";
import { Alarm, LATE_AFTER, LONGEST_WAIT } from "../alarm.ts";
import { findingsOf, type JobContext } from "../context.ts";
import type { Controls } from "../controls.ts";
import { hasEnded, type Job } from "../job.ts";
import { requireOffer } from "../offers.ts";
import { freeKeys, undosOf, withRetries } from "../plan/free-keys.ts";
import type { Planner } from "../plan/planner.ts";
import type { Runner } from "../run/runner.ts";
import { doubtUnsentRows, requireEndable } from "./end.ts";
import { type AskedTimes, awaitsStart, endOf, readTimes, type Timing, tooLate } from "./times.ts";

/** How soon an end is tried again that waits for rows in flight, or for somebody's own undo. */
const SHORT_WAIT = SECOND;

/** Starts and ends jobs at their times. The journal holds those times, so no timer can outlive or miss one. */
export class TimedChanges {
  #isOperator: ((person: string) => boolean) | undefined;
  #unwatch: (() => void) | undefined;
  readonly #alarm: Alarm;

  constructor(
    private readonly context: Pick<JobContext, "journal" | "events" | "clock" | "timezone" | "log">,
    private readonly parts: {
      controls: Pick<Controls, "begin" | "cancel">;
      planner: Pick<Planner, "isFollowing" | "enqueueEnd">;
      runner: Pick<Runner, "wake">;
    },
  ) {
    this.#alarm = new Alarm(context.clock, () => this.#keepTime());
  }

  /** Does what fell due while Pincer was down, and keeps time until `stop`. Call it before interrupted jobs go on. */
  start(isOperator: (person: string) => boolean): void {
    const { events, journal } = this.context;
    this.#isOperator = isOperator;
    this.#unwatch = events.watch((event) => {
      if (event.type === "job" && journal.find(event.job)?.timing) this.#keepTime();
    });
    this.#keepTime();
  }

  stop(): void {
    this.#isOperator = undefined;
    this.#unwatch?.();
    this.#alarm.cancel();
  }

  /** Checks all that `move` does, and saves nothing. */
  moved(id: string, asked: AskedTimes): Timing {
    const { journal, clock } = this.context;
    const job = journal.get(id);
    requireOffer(journal, job, "move");
    if (asked.at && !awaitsStart(job)) throw new InputError(message("timed.alreadyStarted", { id: job.id }));
    const timing = readTimes(asked, clock.now(), job.timing);
    if (!timing) throw new InputError(message("timed.noTimeGiven"));
    if (asked.until) requireEndable(job, findingsOf(journal, job));
    return timing;
  }

  /** Gives a job another start or end. A change that was kept gets its end back. */
  move(id: string, asked: AskedTimes): Job {
    const { at, until, outcome, timezone } = this.moved(id, asked);
    return this.#retime(id, (job) => ({ until, outcome, timezone, ...(awaitsStart(job) && { at }) }));
  }

  /** Calls the end off, so that the new values stay. */
  keep(id: string): Job {
    const { journal } = this.context;
    requireOffer(journal, journal.get(id), "keep");
    return this.#retime(id, () => ({ outcome: "kept" }));
  }

  /** Ends a timed change now, even if `start` was never called. Gives the end's job, or the job itself if it needs none. */
  async end(id: string, signal?: AbortSignal): Promise<Job> {
    const { journal, clock } = this.context;
    requireOffer(journal, journal.get(id), "end");
    this.#retime(id, () => ({ until: clock.now(), outcome: undefined }));
    const due = (): Job[] => this.#jobsOfChange(id).filter((job) => (endOf(job) ?? Infinity) <= clock.now());
    while (due().filter((job) => !this.#end(job)).length > 0) await clock.sleep(SHORT_WAIT / 4, signal);
    const job = journal.get(id);
    return job.endJob ? journal.get(job.endJob) : job;
  }

  /** A job and its retries are one timed change. Those that were already ended are left out. */
  #jobsOfChange(id: string): Job[] {
    const { journal } = this.context;
    const job = journal.get(id);
    if (job.kind === "retry" && job.parent) return this.#jobsOfChange(job.parent);
    return withRetries(journal, job).filter(({ timing }) => timing?.outcome !== "ended");
  }

  #retime(id: string, change: (job: Job) => Partial<Timing>): Job {
    const { journal, events, timezone } = this.context;
    durably(journal.db, () => {
      for (const job of this.#jobsOfChange(id)) {
        journal.update(job.id, { timing: { timezone, ...job.timing, ...change(job) } });
        events.append({ type: "progress", job: job.id });
      }
    });
    // Not at once: the caller may be inside a transaction of its own.
    queueMicrotask(() => this.#keepTime());
    return journal.get(id);
  }

  #keepTime(): void {
    this.#alarm.cancel();
    if (!this.#isOperator) return;
    const { journal, clock, log } = this.context;
    const waits: number[] = [];
    const when = (time: number | undefined, { id }: Job, act: (job: Job) => boolean): void => {
      try {
        const left = (time ?? Infinity) - clock.now();
        if (left > 0 || !act(journal.get(id))) waits.push(left > 0 ? left : SHORT_WAIT);
      } catch (error) {
        log.error({ job: id, error: messageOf(error) }, "A timed change could not go on, and will be tried again");
        waits.push(LONGEST_WAIT);
      }
    };
    // Ends come first, so that nothing starts whose end has passed too.
    for (const job of journal.list({ ending: true }).reverse()) when(endOf(job), job, (due) => this.#end(due));
    for (const job of journal.list({ states: ["scheduled"] }).reverse()) {
      when(job.timing?.at, job, (due) => this.#start(due));
    }
    if (waits.length > 0) this.#alarm.set(Math.min(...waits));
  }

  #isLate(time = 0): boolean {
    return this.context.clock.now() - time > LATE_AFTER;
  }

  #start(job: Job): boolean {
    const { journal, clock } = this.context;
    const trigger = { kind: "start", id: job.id, late: this.#isLate(job.timing?.at) } as const;
    if (this.#isOperator?.(job.approver ?? "")) this.parts.controls.begin(job, trigger);
    else {
      // An approval does not outlast its giver's access.
      const asksAgain = { state: "planned", plannedAt: clock.now(), reason: message("timed.approverGone") } as const;
      journal.update(job.id, { ...asksAgain, trigger, approver: undefined, approvedAt: undefined });
    }
    return true;
  }

  /** Stops the job, and queues the undo of what it wrote. False while that has to wait. */
  #end(job: Job): boolean {
    const { journal } = this.context;
    const { controls, planner, runner } = this.parts;
    const { id, timing } = job;
    const stops = (open: Job, reason: Text): boolean =>
      hasEnded(open) || (open.halting !== "cancelled" && hasEnded(controls.cancel(open, reason)));
    if (!timing) return true;
    if (job.halting) runner.wake(job);
    return durably(journal.db, () => {
      if (!stops(job, tooLate(job)) || planner.isFollowing(job)) return false;
      // A planned or paused undo would keep its rows from the end, so it is cancelled. A running one may finish.
      const rests = ({ state, halting }: Job): boolean => state !== "running" && state !== "queued" && !halting;
      const open = undosOf(journal, job).filter((undo) => !rests(undo) || !stops(undo, message("timed.endTookOver")));
      if (open.length > 0) return false;
      doubtUnsentRows(journal, job);
      const start = journal.get(id);
      const hasRows = freeKeys(journal, start, "undo").size > 0;
      const end = hasRows
        ? planner.enqueueEnd(start, { kind: "end", id, late: this.#isLate(timing.until) })
        : undefined;
      journal.update(id, { endJob: end?.id, timing: { ...timing, outcome: "ended" } });
      this.context.events.append({ type: "progress", job: id });
      if (end && (timing.until ?? 0) <= (timing.restoredAt ?? -1)) {
        journal.update(end.id, { state: "paused", pausedFor: "restored", reason: message("timed.endRestored") });
      } else if (end) runner.wake(end);
      return true;
    });
  }
}
