import { atomically, type Db } from "../db/index.ts";
import { message } from "../messages/index.ts";
import type { Events } from "./events.ts";
import type { Hooks } from "./hooks/index.ts";
import type { Jobs } from "./jobs.ts";
import type { Bundle } from "./recipe/bundle.ts";
import type { Schedules } from "./schedules/index.ts";
import type { RecipeCopy, StoppedBy } from "./schedules/unattended.ts";

/** Schedules and hooks together, as the library sees them: each holds a copy of a recipe and its skills. */
export class Automations {
  constructor(
    private readonly parts: { db: Db; jobs: Pick<Jobs, "list" | "hold" | "pause">; events: Events },
    private readonly schedules: Pick<Schedules, "copies" | "setStoppedBy">,
    private readonly hooks: Pick<Hooks, "copies" | "setStoppedBy">,
  ) {}

  /** The recipe of each schedule and hook that can still run. */
  running(): RecipeCopy[] {
    return this.#copies().filter(({ ended }) => !ended);
  }

  /** Pauses the schedules and hooks that use a toolkit, with their open runs, and tells their chats. Gives their ids. */
  stopFor(toolkit: string, how: StoppedBy[string], uses: (bundle: Bundle) => boolean): string[] {
    const { db, jobs, events } = this.parts;
    const asks = message("asks.heldByToolkit", { toolkit });
    return atomically(db, () => [
      ...this.#copies()
        .filter(({ bundle }) => uses(bundle))
        .flatMap(({ id, stoppedBy, conversation, ended }) => {
          if (stoppedBy[toolkit] === how) return id;
          const runs = jobs.list({ trigger: id, states: ["queued", "running", "paused"] });
          for (const run of runs) jobs.hold(run.id, asks);
          if (ended && runs.length === 0) return [];
          this.#set(id, { ...stoppedBy, [toolkit]: how });
          const text = message("toolkit.paused", { id, toolkit, how });
          events.append({ type: "notice", conversation, text });
          return id;
        }),
      ...this.#pauseScheduledJobs(toolkit, how, uses),
    ]);
  }

  /** Pauses timed changes that have yet to start, until a person resumes them. An end is an undo, and goes ahead. */
  #pauseScheduledJobs(toolkit: string, how: StoppedBy[string], uses: (bundle: Bundle) => boolean): string[] {
    const { jobs, events } = this.parts;
    const waiting = jobs.list({ states: ["scheduled"] }).filter(({ bundle }) => uses(bundle));
    for (const { id, conversation } of waiting) {
      jobs.pause(id);
      events.append({ type: "notice", conversation, text: message("timed.toolkitPaused", { id, toolkit, how }) });
    }
    return waiting.map(({ id }) => id);
  }

  /** Undoes `stopFor`. Gives the ids of those that go on: one that a person paused stays paused. */
  startFor(toolkit: string): string[] {
    const { db, events } = this.parts;
    return atomically(db, () =>
      this.#copies()
        .filter(({ stoppedBy }) => Object.hasOwn(stoppedBy, toolkit))
        .flatMap(({ id, stoppedBy: { [toolkit]: _, ...others }, conversation }) => {
          if (this.#set(id, others).state !== "active") return [];
          events.append({ type: "notice", conversation, text: message("toolkit.resumed", { id, toolkit }) });
          return id;
        }),
    );
  }

  #set(id: string, stoppedBy: StoppedBy): { state: string } {
    return (id.startsWith("h") ? this.hooks : this.schedules).setStoppedBy(id, stoppedBy);
  }

  #copies(): RecipeCopy[] {
    return [...this.schedules.copies(), ...this.hooks.copies()];
  }
}
