import { EventEmitter, once } from "node:events";
import { SECOND } from "../../clock.ts";
import { durably } from "../../db/index.ts";
import { messageOf } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { JobContext } from "../context.ts";
import type { Job } from "../job.ts";
import { planUnattended } from "../plan/unattended.ts";
import { closeOpenRows, reportScreenshot } from "./ending.ts";
import { Executor } from "./executor.ts";
import { type Pause, pauseForError } from "./pause.ts";
import { Turns } from "./turns.ts";

const DISK_RETRY = 5 * SECOND;

interface Active {
  /** Aborts the present step, after which the job is read again. */
  step: AbortController;
  /** A pause that a full disk keeps out of the journal. */
  unsaved?: Pause;
}

/**
 * Moves jobs on until they rest. The journal says what a job should do next; whoever changes it there then calls
 * `wake` or `interrupt`.
 */
export class Runner {
  readonly #active = new Map<string, Active>();
  readonly #turns = new Turns();
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #stop = new AbortController();

  constructor(private readonly context: JobContext) {}

  get busy(): boolean {
    return this.#active.size > 0;
  }

  isActive(id: string): boolean {
    return this.#active.has(id);
  }

  unsavedPause(id: string): Pause | undefined {
    return this.#active.get(id)?.unsaved;
  }

  /** Takes the job up once the caller's transaction is over. True if its site's turn is the job's. */
  wake(job: Job): boolean {
    if (!this.#active.has(job.id)) {
      const active = { step: new AbortController() };
      this.#active.set(job.id, active);
      this.#turns.join(job);
      queueMicrotask(() => void this.#drive(job, active));
    }
    return this.#turns.isUp(job);
  }

  interrupt(id: string): void {
    const active = this.#active.get(id);
    if (!active) return;
    active.unsaved = undefined;
    active.step.abort();
  }

  rested(id: string, signal?: AbortSignal): Promise<void> {
    return this.#until(() => !this.isActive(id) || this.unsavedPause(id) !== undefined, signal);
  }

  stop(): Promise<void> {
    this.#stop.abort();
    for (const { step } of this.#active.values()) step.abort();
    return this.#until(() => !this.busy);
  }

  async #until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    while (!condition()) await once(this.#changes, "change", { signal });
  }

  async #drive(woken: Job, active: Active): Promise<void> {
    const { journal, log } = this.context;
    using _ = this.#keepRetryAfter(woken);
    while (!this.#stop.signal.aborted) {
      active.step = new AbortController();
      const { signal } = active.step;
      try {
        const job = journal.find(woken.id);
        if (job?.halting) await this.#conclude(job.id);
        else if (job?.state === "queued" || job?.state === "running") await this.#step(job, signal);
        else break;
      } catch (error) {
        if (signal.aborted && error instanceof Error && error.name === "AbortError") continue;
        log.error({ job: woken.id, error: messageOf(error) }, "A job could not go on");
        await this.#pause(woken.id, pauseForError(error));
      }
    }
    this.#active.delete(woken.id);
    this.#turns.leave(woken);
    this.#changes.emit("change");
  }

  /** A site's `Retry-After` outlasts a restart. */
  #keepRetryAfter(job: Job): Disposable {
    const { id, profile, site, notBefore = 0 } = job;
    const { journal, log, requests } = this.context;
    const gate = requests(profile).gate(site);
    gate.closeUntil(notBefore);
    return gate.watch((opensAt) => {
      try {
        if (this.#turns.isUp(job)) durably(journal.db, () => journal.update(id, { notBefore: opensAt }));
      } catch (error) {
        log.warn({ job: id, error: messageOf(error) }, "A site's Retry-After could not be saved");
      }
    });
  }

  async #step(job: Job, signal: AbortSignal): Promise<void> {
    const { context } = this;
    if (!this.#turns.isUp(job)) return await this.#until(() => this.#turns.isUp(job), signal);
    if (job.plannedAt === undefined) return await planUnattended(context, job, signal);
    const running = job.state === "running" ? job : context.journal.update(job.id, { state: "running" });
    const pause = await new Executor(context, running).run(signal);
    await this.#conclude(job.id, pause);
  }

  /** Gives a job with no row in flight the state that it has earned, or was asked to take. */
  async #conclude(id: string, pause?: Pause): Promise<void> {
    const { journal, clock } = this.context;
    const job = journal.get(id);
    const cancelled = job.halting === "cancelled";
    if (cancelled) await closeOpenRows(this.context, job, this.#stop.signal);
    if (cancelled || job.counts.pending === 0) {
      const screenshot = await reportScreenshot(this.context, journal.get(id), this.#stop.signal);
      const end = cancelled ? ({ state: "cancelled" } as const) : ({ state: "done", reason: undefined } as const);
      journal.update(id, { ...end, screenshot, endedAt: clock.now(), halting: undefined, pausedFor: undefined });
    } else if (job.halting)
      await this.#pause(id, { pausedFor: "person", reason: message("pause.onRequest"), ...pause });
    else if (pause) await this.#pause(id, pause);
  }

  /** Where even this cannot be written, the job is shown as paused, and the write is tried until it works. */
  async #pause(id: string, pause: Pause): Promise<void> {
    const { journal, clock, log } = this.context;
    const active = this.#active.get(id);
    while (active) {
      try {
        journal.update(id, { state: "paused", halting: undefined, ...pause });
        active.unsaved = undefined;
        return;
      } catch (error) {
        if (!active.unsaved) log.error({ job: id, error: messageOf(error) }, "A job's pause could not be saved");
        active.unsaved = pause;
        this.#changes.emit("change");
      }
      if (this.#stop.signal.aborted) return;
      active.step = new AbortController();
      await clock.sleep(DISK_RETRY, active.step.signal).catch(() => {});
      if (!active.unsaved) return;
    }
  }
}
