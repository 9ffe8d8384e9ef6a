import { and, eq, inArray, lt } from "drizzle-orm";
import { DAY, MINUTE } from "../../clock.ts";
import { durably } from "../../db/index.ts";
import { heldPrompts, hookDeliveries, hooks } from "../../db/schema/hooks.ts";
import { InputError } from "../../errors.ts";
import { checkTemplate, dateVariables, isExpression } from "../../expressions/index.ts";
import { message } from "../../messages/index.ts";
import { SlidingWindow } from "../../sliding-window.ts";
import {
  checkedSpec,
  checkInputsAndTables,
  copyOf,
  firstLabels,
  numberInId,
  type RecipeCopy,
  requireEnabled,
  type StoppedBy,
  startRun,
  summaryOf,
  type Unattended,
  type UnattendedParts,
  type UnattendedSummary,
} from "../schedules/unattended.ts";
import { isPing, workFor } from "./payload.ts";
import { type Delivery, deliveryKeys, isSigned, newSecret } from "./signatures.ts";

/** The inputs in `work` are fixed: a delivery gives the others, and cannot change these. */
export interface HookSpec extends Unattended {
  /** The sender's own secret, where it picks one. */
  secret?: string | undefined;
  /** JSONata, with or without `{% %}`, from the sender's payload to the inputs. */
  map?: string | undefined;
}

export interface Hook extends UnattendedSummary {
  /** A paused hook accepts deliveries, and holds them. */
  state: "active" | "paused";
  /** The path of the hook's address on the gateway. */
  path: string;
  map?: string | undefined;
}

export type Receipt =
  /** A hook that holds a prompt makes no job. */
  | { kind: "accepted"; job: string | null }
  | { kind: "ping" }
  | { kind: "unsigned" }
  | { kind: "invalid"; message: string }
  | { kind: "throttled"; message: string; retryAfterMs: number };

type Stored = typeof hooks.$inferSelect;

const DELIVERIES = { maxCalls: 60, windowMs: MINUTE };
const SHORTEST_SECRET = 12;
const REPEATS_KNOWN_FOR = 30 * DAY;

export class Hooks {
  readonly #parts: UnattendedParts;
  /** The deliveries that each hook has accepted. */
  readonly #accepted = new Map<number, SlidingWindow>();

  constructor(parts: UnattendedParts) {
    this.#parts = parts;
  }

  /** Checks all that `add` does, and saves nothing. */
  check(spec: HookSpec): void {
    const { work } = checkedSpec(spec);
    if (spec.secret !== undefined && spec.secret.trim().length < SHORTEST_SECRET) {
      throw new InputError(`A hook's secret needs at least ${SHORTEST_SECRET} characters. Give none to have one made.`);
    }
    checkTemplate(templateOf(spec.map), "The hook's mapping");
    if (!("bundle" in work)) return;
    // The inputs that are missing here will come with each delivery.
    const { recipe } = work.bundle;
    const inputs = recipe.inputs.map((input) => ({ ...input, required: false }));
    checkInputsAndTables({ ...recipe, inputs, join: undefined }, work.inputs);
  }

  /** Adds a hook. No other call gives its secret. */
  add(spec: HookSpec): Hook & { secret: string } {
    this.check(spec);
    const { db, clock } = this.#parts;
    const secret = spec.secret ?? newSecret();
    const labels = firstLabels(this.#parts.jobs, spec);
    const values = {
      secret,
      map: templateOf(spec.map),
      labels,
      createdAt: clock.now(),
      unattended: checkedSpec(spec),
    };
    return { ...this.#view(durably(db, () => db.insert(hooks).values(values).returning().get())), secret };
  }

  list(): Hook[] {
    const stored = this.#parts.db.select().from(hooks).all();
    return stored.map((hook) => this.#view(hook));
  }

  pause(id: string): Hook {
    return this.#update(this.#get(id), { paused: true });
  }

  resume(id: string): Hook {
    const hook = this.#get(id);
    requireEnabled(id, hook.stoppedBy);
    return this.#update(hook, { paused: false, stoppedBy: null });
  }

  copies(): RecipeCopy[] {
    const all = this.#parts.db.select().from(hooks).all();
    return all.flatMap((hook) => copyOf(`h${hook.id}`, unattendedIn(hook), hook.stoppedBy));
  }

  setStoppedBy(id: string, stoppedBy: StoppedBy): Hook {
    return this.#update(this.#get(id), { stoppedBy: Object.keys(stoppedBy).length > 0 ? stoppedBy : null });
  }

  remove(id: string): void {
    const { db } = this.#parts;
    const hook = this.#get(id);
    durably(db, () => db.delete(hooks).where(eq(hooks.id, hook.id)).run());
  }

  /** Takes a delivery, which is on disk when this returns. Only accepted ones count towards the rate, and each only once. */
  async receive(id: string, delivery: Delivery): Promise<Receipt> {
    const { db, clock, timezone } = this.#parts;
    const hook = this.#find(id);
    if (!hook || !isSigned(delivery, hook.secret, clock.now())) return { kind: "unsigned" };
    if (isPing(delivery)) return { kind: "ping" };
    const keys = deliveryKeys(delivery);
    const repeat = this.#repeat(hook, keys);
    if (repeat) return repeat;
    try {
      const unattended = unattendedIn(hook);
      const work = await workFor(unattended.work, hook.map, delivery, dateVariables(clock.now(), timezone));
      // While the body was mapped, the hook may have been paused or removed, or a twin of this delivery accepted.
      const current = this.#find(id);
      if (!current) return { kind: "unsigned" };
      return durably(db, () => this.#repeat(hook, keys) ?? this.#accept(current, keys, { ...unattended, work }));
    } catch (error) {
      if (error instanceof InputError) return { kind: "invalid", message: error.message };
      throw error;
    }
  }

  #repeat(hook: Stored, keys: string[]): Receipt | undefined {
    const known = and(eq(hookDeliveries.hook, hook.id), inArray(hookDeliveries.key, keys));
    const earlier = this.#parts.db.select().from(hookDeliveries).where(known).get();
    return earlier && { kind: "accepted", job: earlier.job };
  }

  #accept(hook: Stored, keys: string[], unattended: Unattended): Receipt {
    const { db, clock } = this.#parts;
    const at = clock.now();
    const accepted = this.#accepted.get(hook.id) ?? new SlidingWindow();
    this.#accepted.set(hook.id, accepted);
    const retryAfterMs = accepted.take(DELIVERIES, at);
    if (retryAfterMs > 0) {
      return { kind: "throttled", retryAfterMs, message: `A hook takes ${DELIVERIES.maxCalls} deliveries a minute.` };
    }
    const job = isPaused(hook) ? this.#hold(hook, unattended) : this.#start(hook, unattended);
    db.delete(hookDeliveries)
      .where(lt(hookDeliveries.at, at - REPEATS_KNOWN_FOR))
      .run();
    for (const key of keys) db.insert(hookDeliveries).values({ hook: hook.id, key, job, at }).run();
    db.update(hooks).set({ lastAt: at, lastJob: job }).where(eq(hooks.id, hook.id)).run();
    return { kind: "accepted", job };
  }

  #start(hook: Stored, unattended: Unattended): string | null {
    return startRun(this.#parts, unattended, { kind: "hook", id: `h${hook.id}` });
  }

  #hold(hook: Stored, unattended: Unattended): string | null {
    const { db, jobs } = this.#parts;
    const { work } = unattended;
    if ("prompt" in work) {
      db.insert(heldPrompts).values({ hook: hook.id, prompt: work.prompt }).run();
      return null;
    }
    const job = this.#start(hook, unattended);
    const [toolkit] = Object.keys(hook.stoppedBy ?? {});
    if (job) jobs.hold(job, toolkit && message("asks.heldByToolkit", { toolkit }));
    return job;
  }

  /** A hook that is active after the change starts what it held. */
  #update(stored: Stored, change: Partial<Stored>): Hook {
    const { db, jobs } = this.#parts;
    const hook = { ...stored, ...change };
    durably(db, () => {
      db.update(hooks).set(change).where(eq(hooks.id, hook.id)).run();
      if (isPaused(hook)) return;
      jobs.release(`h${hook.id}`);
      const held = db.delete(heldPrompts).where(eq(heldPrompts.hook, hook.id)).returning().all();
      for (const { prompt } of held.toSorted((a, b) => a.id - b.id))
        this.#start(hook, { ...unattendedIn(hook), work: { prompt } });
    });
    return this.#view(hook);
  }

  #get(id: string): Stored {
    const hook = this.#find(id);
    if (!hook) throw new InputError(message("notice.noHook", { id }));
    return hook;
  }

  #find(id: string): Stored | undefined {
    const number = numberInId(id, "h");
    return this.#parts.db.select().from(hooks).where(eq(hooks.id, number)).get();
  }

  #view(hook: Stored): Hook {
    const id = `h${hook.id}`;
    const state = isPaused(hook) ? "paused" : "active";
    return {
      ...summaryOf(this.#parts.jobs, id, unattendedIn(hook), hook),
      state,
      path: `/hooks/${id}`,
      map: hook.map ?? undefined,
    };
  }
}

function isPaused({ paused, stoppedBy }: Stored): boolean {
  return paused || stoppedBy !== null;
}

function unattendedIn(hook: Stored): Unattended {
  return hook.unattended as Unattended;
}

function templateOf(map: string | undefined): string | undefined {
  return map === undefined || isExpression(map) ? map : `{% ${map} %}`;
}
