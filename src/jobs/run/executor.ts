import { setImmediate as nextTick } from "node:timers/promises";
import { SECOND } from "../../clock.ts";
import { messageOf } from "../../errors.ts";
import { worded } from "../../messages/index.ts";
import { SiteError } from "../../skills/index.ts";
import type { Context } from "../context.ts";
import type { Job } from "../job.ts";
import { numberOfJob } from "../journal/journal.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { answerOf, PATIENCE, wasRefused } from "./checker.ts";
import { deadline } from "./deadline.ts";
import { type Pause, pauseForError, pauseForFailure } from "./pause.ts";
import { Stagger } from "./stagger.ts";
import { type Steering, Writer } from "./writer.ts";

const MOST_BAD_IN_A_ROW = 10;
/** Rows that could not be read, or whose check waits for a listing, come round again. */
const ROUNDS = 3;
const TIME_TO_FINISH = 10 * SECOND;
const PROGRESS_EVERY = SECOND / 2;

/** One run of a job: from a start or resume until no row is left, it has to pause, or it is halted. */
export class Executor {
  readonly #writer: Writer;
  readonly #number: number;
  readonly #stagger: Stagger;
  readonly #trouble = new AbortController();
  /** Refused rows that wait for their second look, oldest first. They hold up no other row. */
  readonly #refused: PlannedRow[] = [];
  #pause: Pause | undefined;
  /** A row is done, so the recipe works. */
  #proven: boolean;
  #badInARow = 0;
  #unreadable = "";
  #progressAt = -Infinity;

  constructor(
    private readonly context: Context,
    private readonly job: Job,
  ) {
    this.#writer = new Writer(context, job);
    this.#number = numberOfJob(job.id);
    this.#stagger = new Stagger(context.clock, job.concurrency);
    this.#proven = job.counts.done > 0;
  }

  /** Returns when no row is in flight, with the reason to pause if the run itself found one. */
  async run(signal: AbortSignal): Promise<Pause | undefined> {
    const halt = AbortSignal.any([signal, this.#trouble.signal]);
    using giveUp = deadline(this.context.clock, TIME_TO_FINISH, halt);
    for (let round = 1; round <= ROUNDS && !halt.aborted; round++) await this.#round(round, halt, giveUp.signal);
    const left = this.context.journal.rows.counts(this.#number).pending;
    if (left > 0 && !halt.aborted) this.#pauseUnread();
    return this.#pause;
  }

  async #round(round: number, halt: AbortSignal, giveUp: AbortSignal): Promise<void> {
    const onTrouble: Steering["onTrouble"] = (failure) => this.#stop(pauseForError(new SiteError(failure)));
    const inFlight = new Set<Promise<unknown>>();
    const vacancy = async (): Promise<void> => {
      while (inFlight.size >= (this.#proven ? this.job.concurrency : 1)) await Promise.race(inFlight);
    };
    const start = (row: PlannedRow, visit: number): void => {
      const checkLater = this.#proven && visit < ROUNDS;
      const lookAgain = visit === 1;
      const writing: Promise<unknown> = this.#write(row, visit, { halt, giveUp, checkLater, lookAgain, onTrouble })
        .catch((error: unknown) => this.#stop(pauseForError(error)))
        .finally(() => inFlight.delete(writing));
      inFlight.add(writing);
    };
    const lookAgain = async (isDue: (row: PlannedRow) => boolean): Promise<void> => {
      for (let row = this.#refused[0]; row && isDue(row); row = this.#refused[0]) {
        this.#refused.shift();
        await vacancy();
        start(row, round + 1);
      }
    };
    try {
      for await (const row of this.#openRows(inFlight)) {
        await lookAgain((refused) => this.#isDue(refused));
        await vacancy();
        await this.#stagger.next();
        if (halt.aborted) break;
        start(row, round);
      }
      await Promise.all(inFlight);
      await lookAgain(() => !giveUp.aborted);
    } finally {
      await Promise.all(inFlight);
    }
  }

  /** Without a `read`, one listing at the end serves all the refused rows. */
  #isDue(refused: PlannedRow): boolean {
    return this.job.bundle.recipe.read !== undefined && this.context.clock.now() > answerOf(refused).at + PATIENCE;
  }

  /** Rows whose fate is open come first. They end before the rest is read, since they may become `pending`. */
  async *#openRows(inFlight: Set<Promise<unknown>>): AsyncGenerator<PlannedRow> {
    for (const state of ["sending", "pending"] as const) {
      for (const page of this.context.journal.rows.pages(this.#number, state)) {
        yield* page;
        await nextTick();
      }
      await Promise.all(inFlight);
    }
  }

  async #write(start: PlannedRow, round: number, steering: Steering): Promise<void> {
    try {
      const began = this.context.clock.now();
      const row = await this.#writer.write(start, steering);
      if (row.state === "done" && start.state === "pending") this.#stagger.took(this.context.clock.now() - began);
      this.#ended(row, round);
    } catch (error) {
      if (steering.halt.aborted && error instanceof Error && error.name === "AbortError") return;
      const rowsOwn = error instanceof SiteError && !pauseForFailure(error.outcome) && this.job.bundle.recipe.read;
      if (!rowsOwn) throw error;
      this.#unread(start, round, messageOf(error));
    }
  }

  #ended(row: PlannedRow, round: number): void {
    const openAfter = row.state === "sending" ? row.answer?.kind : undefined;
    if (wasRefused(row) && round === 1) this.#refused.push(row);
    if (row.state === "done") this.#proven = true;
    if (row.state === "done" || openAfter === "ok") this.#badInARow = 0;
    const reason = worded(row.reason) ?? row.answer?.message;
    if (row.state === "unknown" && !this.#proven) {
      const advice = "Look at it on the site, then Resume or Cancel.";
      this.#stop({
        pausedFor: "unknown",
        reason: `The first write, to ${row.label}, is in doubt: ${reason}. ${advice}`,
      });
    }
    const looksBad =
      openAfter !== undefined && openAfter !== "ok" && openAfter !== "throttled" && openAfter !== "conflict";
    const bad = row.state === "failed" || row.state === "unknown" || looksBad;
    if (bad && round === 1 && ++this.#badInARow >= MOST_BAD_IN_A_ROW) {
      this.#stop({
        pausedFor: "failures",
        reason: `${MOST_BAD_IN_A_ROW} rows in a row went wrong. The last: ${reason}`,
      });
    }
    this.#reportProgress();
  }

  /** A row could not be read. Unless the whole site is like that, the others go on. */
  #unread(start: PlannedRow, round: number, message: string): void {
    this.#unreadable = message;
    const row = { ...start, ...this.context.journal.rows.find(this.#number, start.key) };
    if (row.state === "sending" && !this.#proven) this.#pauseUnread();
    else if (round === 1 && ++this.#badInARow >= MOST_BAD_IN_A_ROW) this.#pauseUnread();
    else if (round === ROUNDS && row.state === "pending") this.#writer.leave(row, `it could not be read: ${message}`);
  }

  #pauseUnread(): void {
    this.#stop({ pausedFor: "site", reason: `Rows cannot be read just now. Resume later. ${this.#unreadable}` });
  }

  #stop(pause: Pause): void {
    this.#pause ??= pause;
    this.#trouble.abort();
  }

  #reportProgress(): void {
    const now = this.context.clock.now();
    if (now - this.#progressAt < PROGRESS_EVERY || this.job.origin === "call") return;
    this.#progressAt = now;
    this.context.events.append({ type: "progress", job: this.job.id });
  }
}
