import { setImmediate as nextTick } from "node:timers/promises";
import { SECOND } from "../../clock.ts";
import { textOfError } from "../../errors.ts";
import { message, type Text } from "../../messages/index.ts";
import { SiteError } from "../../skills/index.ts";
import type { JobContext } from "../context.ts";
import type { Job } from "../job.ts";
import type { PlannedRow } from "../journal/rows.ts";
import { stepsOf } from "../recipe/steps.ts";
import { answerOf, isInFlight, isOpen, wasRefused } from "./attempt.ts";
import { PATIENCE } from "./checker.ts";
import { deadline } from "./deadline.ts";
import { type Grouping, groupingOf } from "./grouping.ts";
import { type Pause, pauseForError, pauseForFailure } from "./pause.ts";
import { type Run, runOf } from "./run.ts";
import { withheld } from "./wave.ts";
import { Writer } from "./writer.ts";

const MOST_BAD_IN_A_ROW = 10;
/** Rows that could not be read come round again. */
const ROUNDS = 3;
const TIME_TO_FINISH = 10 * SECOND;
const PROGRESS_EVERY = SECOND / 2;

type Signals = { halt: AbortSignal; giveUp: AbortSignal };

/** One run of a job: from a start or resume until no row is left, it has to pause, or it is halted. */
export class Executor {
  readonly #run: Run;
  readonly #writer: Writer;
  readonly #trouble = new AbortController();
  /** The groups in flight, each with how much of the job's concurrency it takes. */
  readonly #inFlight = new Map<Promise<unknown>, number>();
  /** Refused rows that wait for their second look, oldest first. They hold up no other row. */
  readonly #refused: PlannedRow[] = [];
  #pause: Pause | undefined;
  #badInARow = 0;
  #unreadable: Text = "";
  #progressAt = -Infinity;

  constructor(
    private readonly context: JobContext,
    private readonly job: Job,
  ) {
    this.#run = runOf(context, job);
    this.#writer = new Writer(this.#run);
  }

  /** Returns when no row is in flight, with the reason to pause if the run itself found one. */
  async run(signal: AbortSignal): Promise<Pause | undefined> {
    const halt = AbortSignal.any([signal, this.#trouble.signal]);
    using giveUp = deadline(this.context.clock, TIME_TO_FINISH, halt);
    if (this.#newlyEmptied().length > 0) this.#trouble.abort();
    for (let round = 1; round <= ROUNDS && !halt.aborted; round++)
      await this.#round(round, { halt, giveUp: giveUp.signal });
    const left = this.context.journal.rows.counts(this.#run.number).pending;
    if (left > 0 && !halt.aborted) this.#pauseUnread();
    const fields = this.#newlyEmptied();
    if (fields.length === 0) return this.#pause;
    const reason = message("pause.emptied", { fields: fields.join(", ") });
    return { pausedFor: "emptied", reason, emptied: [...this.#run.observations.emptied] };
  }

  /** Rows whose fate is open come first. They end before the rest is read, since they may become `pending`. */
  async #round(round: number, signals: Signals): Promise<void> {
    const { journal, clock } = this.context;
    const isDue = (row: PlannedRow): boolean => clock.now() > answerOf(row).at + PATIENCE;
    try {
      for (const state of ["sending", "pending"] as const) {
        const pages = journal.rows.pages(this.#run.number, state);
        const queue: PlannedRow[] = [];
        while (!signals.halt.aborted) {
          await this.#lookAgain(this.#refused.filter(isDue).length, round, signals);
          const first = queue[0] ?? (await refill(queue, pages, 1));
          if (!first) break;
          await this.#vacancy(first, round);
          await refill(queue, pages, this.#groupingOf(first, round).size);
          if (!signals.halt.aborted) this.#start(this.#takeGroup(queue, round), round, signals);
        }
        await Promise.all(this.#inFlight.keys());
      }
      await this.#lookAgain(this.#refused.length, round, signals);
    } finally {
      await Promise.all(this.#inFlight.keys());
    }
  }

  async #lookAgain(count: number, round: number, signals: Signals): Promise<void> {
    const due = this.#refused.splice(0, count);
    for (let first = due[0]; first && !signals.giveUp.aborted; first = due[0]) {
      await this.#vacancy(first, round);
      this.#start(this.#takeGroup(due, round), round + 1, signals);
    }
  }

  /** Rows go one at a time until each of their calls has worked once, so that a wrong recipe spoils one row. */
  #isProven(row: PlannedRow): boolean {
    return stepsOf(this.#run.change.recipe, row).every((step) => this.#run.observations.isProven(step));
  }

  #groupingOf(row: PlannedRow, round: number): Grouping {
    return this.#isProven(row) ? groupingOf(this.#run, row, round > 1) : { kind: "unproven", size: 1, wide: true };
  }

  get #concurrency(): number {
    return this.#writer.sender.oneAtATime ? 1 : this.job.concurrency;
  }

  async #vacancy(row: PlannedRow, round: number): Promise<void> {
    const taken = (): number => [...this.#inFlight.values()].reduce((sum, share) => sum + share, 0);
    const isFull = (): boolean => taken() > (this.#groupingOf(row, round).wide ? 0 : this.#concurrency - 1);
    while (isFull()) await Promise.race(this.#inFlight.keys());
  }

  /** Takes the first rows off the queue that can go together. */
  #takeGroup(queue: PlannedRow[], round: number): Grouping & { rows: PlannedRow[] } {
    const [first] = queue;
    const grouping = first ? this.#groupingOf(first, round) : { kind: "", size: 0, wide: false };
    const other = queue.slice(0, grouping.size).findIndex((row) => row.op !== first?.op || !this.#isProven(row));
    return { ...grouping, rows: queue.splice(0, other > 0 ? other : grouping.size) };
  }

  #start({ rows, wide, kind }: Grouping & { rows: PlannedRow[] }, visit: number, signals: Signals): void {
    const writing: Promise<unknown> = this.#writer
      .write(rows, {
        ...signals,
        lanes: wide ? this.job.concurrency : 1,
        lookAgain: visit === 1,
        onRow: (row) => this.#ended(row, visit, kind === "unproven"),
        onTrouble: (failure) => this.#stop(pauseForError(new SiteError(failure))),
      })
      .catch((error: unknown) => this.#failed(rows, visit, error, signals.halt))
      .catch((error: unknown) => this.#stop(pauseForError(error)))
      .finally(() => this.#inFlight.delete(writing));
    this.#inFlight.set(writing, wide ? Infinity : 1);
  }

  #ended(row: PlannedRow, visit: number, isTrial: boolean): void {
    if (wasRefused(row) && visit === 1) this.#refused.push(row);
    if (row.state === "done") this.#badInARow = 0;
    if (row.lost && this.#newlyEmptied().length > 0) this.#trouble.abort();
    const why = row.reason ?? row.answer?.message ?? "";
    // After a restore, rows are in doubt that this run never wrote.
    const wasSent = row.sentAt !== undefined;
    if (row.state === "unknown" && wasSent && isTrial && !this.#isProven(row)) {
      this.#stop({ pausedFor: "unknown", reason: message("pause.firstInDoubt", { label: row.label, why }) });
    }
    const isBad = row.state === "failed" || (row.state === "unknown" && wasSent) || row.answer?.kind === "refused";
    if (isBad && row.state !== "done" && visit === 1 && ++this.#badInARow >= MOST_BAD_IN_A_ROW) {
      this.#stop({ pausedFor: "failures", reason: message("pause.failures", { count: MOST_BAD_IN_A_ROW, why }) });
    }
    this.#reportProgress();
  }

  /** A group could not be read. Unless the whole site is like that, the others go on. */
  #failed(group: PlannedRow[], round: number, error: unknown, halt: AbortSignal): void {
    if (halt.aborted && error instanceof Error && error.name === "AbortError") return;
    if (!(error instanceof SiteError) || pauseForFailure(error.outcome) || !this.#run.reader.records) throw error;
    this.#unreadable = textOfError(error);
    const rows = group
      .flatMap(({ position }) => this.context.journal.rows.at(this.#run.number, position) ?? [])
      .filter(isOpen);
    if (rows.some((row) => isInFlight(row) && !this.#isProven(row))) this.#pauseUnread();
    else if (round === 1 && ++this.#badInARow >= MOST_BAD_IN_A_ROW) this.#pauseUnread();
    else if (round === ROUNDS) {
      const why = message("row.unreadable", { why: this.#unreadable });
      this.#run.save(rows.filter(({ state }) => state === "pending").map((row) => withheld(this.#run, row, why)));
    }
  }

  #newlyEmptied(): string[] {
    return this.#run.observations.emptied.filter((name) => !this.job.emptied?.includes(name));
  }

  #pauseUnread(): void {
    this.#stop({ pausedFor: "site", reason: message("pause.unreadable", { why: this.#unreadable }) });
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

/** Reads pages into the queue until it holds `size` rows or none is left, and gives its first. */
async function refill(
  queue: PlannedRow[],
  pages: Iterator<PlannedRow[]>,
  size: number,
): Promise<PlannedRow | undefined> {
  while (queue.length < size) {
    const page = pages.next();
    if (page.done) break;
    queue.push(...page.value);
    if (page.value.length > 1) await nextTick();
  }
  return queue[0];
}
