import { asc, count, eq } from "drizzle-orm";
import type { Clock } from "../clock.ts";
import type { Db } from "../db/index.ts";
import { inbox } from "../db/schema/chat.ts";
import type { Task, Work } from "./work.ts";

interface QueueWorker {
  /** Whether this gateway has the conversation's channel. Other work stays stored for one that has. */
  serves(conversation: string): boolean;
  /** Work that waits runs one at a time in each conversation; the rest starts at once. */
  waits(work: Work): boolean;
  run(task: Task, signal: AbortSignal): Promise<void>;
  failed(task: Task, error: unknown): void;
  /** Reports a task that a restart cut short. It is never begun again, as part of it may have happened. */
  interrupted(task: Task): void;
}

const taskOf = (row: typeof inbox.$inferSelect): Task => ({ ...row, work: row.work as Work });

/** The stored work of every conversation. */
export class Queue {
  readonly #running = new Map<number, { task: Task; abort: AbortController; ended: Promise<void> }>();
  /** Conversations with new work. */
  readonly #due = new Set<string>();
  /** Conversations whose next turn is not due yet. */
  readonly #held = new Set<string>();
  readonly #stopping = new AbortController();

  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
    private readonly worker: QueueWorker,
  ) {}

  start(): void {
    const left = this.db.select().from(inbox).all();
    for (const row of left.filter(({ started }) => started)) {
      this.worker.interrupted(taskOf(row));
      this.#remove(row.id);
    }
    for (const conversation of new Set(left.map((row) => row.conversation))) this.#advance(conversation);
  }

  /** Stores work within the caller's transaction, and starts it after that has ended. */
  add(conversation: string, person: string, work: Work): void {
    this.db.insert(inbox).values({ conversation, person, work }).run();
    this.#advanceSoon(conversation);
  }

  /** The work that has not begun. */
  waiting(conversation: string): Task[] {
    return this.#stored(conversation).filter(({ id }) => !this.#running.has(id));
  }

  /** Changes work that has not begun. It keeps its place. */
  replace(id: number, work: Work): void {
    this.db.update(inbox).set({ work }).where(eq(inbox.id, id)).run();
  }

  length(conversation: string): number {
    const own = eq(inbox.conversation, conversation);
    return this.db.select({ tasks: count() }).from(inbox).where(own).get()?.tasks ?? 0;
  }

  get busy(): boolean {
    return this.#running.size + this.#due.size + this.#held.size > 0;
  }

  /** Ends the conversation's turn and drops those behind it. Returns how many there were. */
  clear(conversation: string, before: number): number {
    return this.#end(this.#stored(conversation).filter(({ id }) => id < before));
  }

  /** Ends one person's turns, in every conversation. */
  clearOf(person: string): void {
    this.#end(this.db.select().from(inbox).where(eq(inbox.person, person)).all().map(taskOf));
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    const running = [...this.#running.values()];
    for (const { abort } of running) abort.abort();
    await Promise.all(running.map(({ ended }) => ended));
  }

  #end(tasks: Task[]): number {
    const turns = tasks.filter(({ work }) => this.worker.waits(work));
    for (const { id } of turns) {
      const running = this.#running.get(id);
      if (running) running.abort.abort();
      else this.#remove(id);
    }
    return turns.length;
  }

  #advanceSoon(conversation: string): void {
    if (this.#due.size === 0) setImmediate(() => this.#advanceNext());
    this.#due.add(conversation);
  }

  /** Advances one conversation per turn of the event loop, so that a burst is acknowledged before it is worked on. */
  #advanceNext(): void {
    const [conversation = ""] = this.#due;
    this.#due.delete(conversation);
    if (this.#due.size > 0) setImmediate(() => this.#advanceNext());
    this.#advance(conversation);
  }

  #advance(conversation: string): void {
    if (this.#stopping.signal.aborted || !this.worker.serves(conversation)) return;
    const stored = this.#stored(conversation);
    const turn = stored.find(({ work }) => this.worker.waits(work));
    for (const task of stored) {
      if (this.#running.has(task.id) || (this.worker.waits(task.work) && task !== turn)) continue;
      const early = "notBefore" in task.work ? task.work.notBefore - this.clock.now() : 0;
      if (early > 0) {
        void this.#hold(conversation, early);
        continue;
      }
      const abort = new AbortController();
      this.#running.set(task.id, { task, abort, ended: Promise.resolve().then(() => this.#run(task, abort.signal)) });
    }
  }

  async #hold(conversation: string, ms: number): Promise<void> {
    if (this.#held.has(conversation)) return;
    this.#held.add(conversation);
    await this.clock.sleep(ms, this.#stopping.signal).catch(() => {});
    this.#held.delete(conversation);
    this.#advanceSoon(conversation);
  }

  async #run(task: Task, signal: AbortSignal): Promise<void> {
    try {
      this.db.update(inbox).set({ started: true }).where(eq(inbox.id, task.id)).run();
      await this.worker.run(task, signal);
    } catch (error) {
      if (!signal.aborted) this.worker.failed(task, error);
    }
    if (this.#stopping.signal.aborted && signal.aborted) return;
    try {
      this.#remove(task.id);
    } catch (error) {
      // On a full disk the row stays, so the task stays marked as running: it must not start again.
      return this.worker.failed(task, error);
    }
    this.#running.delete(task.id);
    this.#advanceSoon(task.conversation);
  }

  #stored(conversation: string): Task[] {
    const own = eq(inbox.conversation, conversation);
    return this.db.select().from(inbox).where(own).orderBy(asc(inbox.id)).all().map(taskOf);
  }

  #remove(id: number): void {
    this.db.delete(inbox).where(eq(inbox.id, id)).run();
  }
}
