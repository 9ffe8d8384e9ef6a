import { eq, lte, min } from "drizzle-orm";
import type { Log } from "../../config/log.ts";
import { durably } from "../../db/index.ts";
import { schedules } from "../../db/schema/schedules.ts";
import { InputError, messageOf } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { Alarm, LATE_AFTER, LONGEST_WAIT } from "../alarm.ts";
import { checkedTimes, type ScheduleTimes, timesAfter, timingOf, type When } from "./cron.ts";
import { fire, type Stored, unattendedIn } from "./firing.ts";
import {
  checkedSpec,
  checkInputsAndTables,
  copyOf,
  firstLabels,
  numberInId,
  type RecipeCopy,
  requireEnabled,
  type StoppedBy,
  summaryOf,
  type Unattended,
  type UnattendedParts,
  type UnattendedSummary,
} from "./unattended.ts";

export interface ScheduleSpec extends Unattended {
  /** A cron expression, or an ISO time for one run. */
  cron: string;
  timezone?: string | undefined;
}

export interface Schedule extends UnattendedSummary, ScheduleTimes {
  state: "active" | "paused" | "ended";
}

/** The database holds each schedule's next time. No timer belongs to a schedule, so none can outlive it. */
export class Schedules {
  readonly #parts: UnattendedParts & { log: Log };
  #startedAt: number | undefined;
  readonly #alarm: Alarm;

  constructor(parts: UnattendedParts & { log: Log }) {
    this.#parts = parts;
    this.#alarm = new Alarm(parts.clock, () => this.#keepTime());
  }

  /** Checks all that `add` does, and saves nothing. */
  describe(spec: ScheduleSpec): ScheduleTimes {
    const { work } = checkedSpec(spec);
    if ("bundle" in work) checkInputsAndTables(work.bundle.recipe, work.inputs);
    const when: When = { cron: spec.cron.trim(), timezone: spec.timezone ?? this.#parts.timezone };
    return timingOf(when, checkedTimes(when, this.#parts.clock.now()));
  }

  add(spec: ScheduleSpec): Schedule {
    const { db, clock } = this.#parts;
    const { cron, timezone, next } = this.describe(spec);
    const nextAt = Math.min(...next.map(Date.parse));
    const labels = firstLabels(this.#parts.jobs, spec);
    const values = { cron, timezone, nextAt, labels, createdAt: clock.now(), unattended: checkedSpec(spec) };
    return this.#change(() => db.insert(schedules).values(values).returning().get());
  }

  list(): Schedule[] {
    return this.#parts.db
      .select()
      .from(schedules)
      .all()
      .map((stored) => this.#view(stored));
  }

  pause(id: string): Schedule {
    return this.#update(this.#find(id), { paused: true, nextAt: null });
  }

  /** Resumes a schedule. Times that passed during the pause are not made up. */
  resume(id: string): Schedule {
    const stored = this.#find(id);
    if (stored.nextAt !== null) return this.#view(stored);
    requireEnabled(id, stored.stoppedBy);
    const [nextAt] = checkedTimes(stored, this.#parts.clock.now());
    this.#parts.jobs.release(id);
    return this.#update(stored, { paused: false, stoppedBy: null, nextAt });
  }

  copies(): RecipeCopy[] {
    const all = this.#parts.db.select().from(schedules).all();
    return all.flatMap((one) => copyOf(`s${one.id}`, unattendedIn(one), one.stoppedBy, stateOf(one) === "ended"));
  }

  setStoppedBy(id: string, stoppedBy: StoppedBy): Schedule {
    const stored = this.#find(id);
    if (Object.keys(stoppedBy).length > 0) return this.#update(stored, { stoppedBy, nextAt: null });
    if (stored.paused) return this.#update(stored, { stoppedBy: null });
    this.#parts.jobs.release(id);
    return this.#update(stored, { stoppedBy: null, nextAt: timesAfter(stored, this.#parts.clock.now(), 1)[0] ?? null });
  }

  remove(id: string): void {
    const { db } = this.#parts;
    const stored = this.#find(id);
    durably(db, () => db.delete(schedules).where(eq(schedules.id, stored.id)).run());
  }

  /** Makes up what was missed, and then keeps time until `stop`. */
  start(): void {
    this.#startedAt = this.#parts.clock.now();
    this.#keepTime();
  }

  stop(): void {
    this.#startedAt = undefined;
    this.#alarm.cancel();
  }

  #keepTime(): void {
    if (this.#startedAt === undefined) return;
    const { clock, log } = this.#parts;
    try {
      this.#alarm.set(this.#fireDue(this.#startedAt) - clock.now());
    } catch (error) {
      log.error({ error: messageOf(error) }, "A schedule could not be started, and will be tried again");
      this.#alarm.set(LONGEST_WAIT);
    }
  }

  /** Fires the schedules that are due, and gives the time at which the next one is. */
  #fireDue(startedAt: number): number {
    const { db, clock } = this.#parts;
    const now = clock.now();
    const onTimeFrom = Math.max(startedAt, now - LATE_AFTER);
    for (const due of db.select().from(schedules).where(lte(schedules.nextAt, now)).orderBy(schedules.nextAt).all()) {
      fire(this.#parts, due, (due.nextAt ?? now) < onTimeFrom);
    }
    const earliest = db.select({ at: min(schedules.nextAt) }).from(schedules);
    return earliest.get()?.at ?? Number.POSITIVE_INFINITY;
  }

  #find(id: string): Stored {
    const stored = this.#parts.db
      .select()
      .from(schedules)
      .where(eq(schedules.id, numberInId(id, "s")))
      .get();
    if (!stored) throw new InputError(message("notice.noSchedule", { id }));
    return stored;
  }

  #update(stored: Stored, change: Partial<Stored>): Schedule {
    return this.#change(() => {
      this.#parts.db.update(schedules).set(change).where(eq(schedules.id, stored.id)).run();
      return { ...stored, ...change };
    });
  }

  #change(write: () => Stored): Schedule {
    const stored = durably(this.#parts.db, write);
    // Not at once: the caller may be inside a transaction of its own.
    queueMicrotask(() => this.#keepTime());
    return this.#view(stored);
  }

  #view(stored: Stored): Schedule {
    const { nextAt } = stored;
    const times = nextAt === null ? [] : [nextAt, ...timesAfter(stored, Math.max(nextAt, this.#parts.clock.now()), 2)];
    const about = summaryOf(this.#parts.jobs, `s${stored.id}`, unattendedIn(stored), stored);
    return { ...about, state: stateOf(stored), ...timingOf(stored, times) };
  }
}

function stateOf({ nextAt, paused, stoppedBy }: Stored): Schedule["state"] {
  if (nextAt !== null) return "active";
  return paused || stoppedBy ? "paused" : "ended";
}
