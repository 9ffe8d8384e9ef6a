import { and, asc, eq, gt, lt, max } from "drizzle-orm";
import { type Clock, DAY, SECOND } from "../clock.ts";
import type { Log } from "../config/log.ts";
import type { CellQuestion } from "../datastore/index.ts";
import { atomically, type Db } from "../db/index.ts";
import { eventCursors, events } from "../db/schema/events.ts";
import { messageOf } from "../errors.ts";
import type { Text } from "../messages/index.ts";
import type { Job, JobState } from "./job.ts";
import { isDiskError } from "./journal/disk.ts";

export type PincerEvent =
  | { type: "job"; job: string; state: JobState }
  /** A job began to finish its rows in flight, or was resumed before it had. */
  | { type: "halting"; job: string; halting: Job["halting"] }
  | { type: "progress"; job: string }
  | { type: "notice"; conversation: string; text: Text }
  /** How many rows a long plan has read. Its job is still a draft, which nobody can look up. */
  | {
      type: "planning";
      draft: string;
      conversation: string;
      listed: number;
      total?: number;
      /** Once the model has begun on its texts: how many of the `total` are written. */
      written?: number;
      ended?: boolean;
    }
  /** An unattended job is about to fail on a cell that can be read in several ways. */
  | { type: "cell"; job: string; question: CellQuestion }
  | { type: "prompt"; conversation: string; person: string; profile: string; text: string };

type Handler = (event: PincerEvent) => void;

interface Follower {
  cursor: number;
  handle(event: PincerEvent, id: number): void;
}

const KEPT = 7 * DAY;
const DISK_RETRY = 5 * SECOND;

/** How the layers above learn of a change: it appends an event in its own transaction, and they follow. */
export class Events {
  readonly #followers = new Set<Follower>();
  #due = false;

  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  append(event: PincerEvent): void {
    this.db.insert(events).values({ at: this.clock.now(), event }).run();
    this.#deliverSoon();
  }

  /** Hands over each event once, also across restarts: the handler's writes and the cursor commit together. */
  follow(name: string, handler: Handler): () => void {
    const saved = this.db.select().from(eventCursors).where(eq(eventCursors.follower, name)).get();
    const handle = (event: PincerEvent, id: number): void =>
      atomically(this.db, () => {
        handler(event);
        this.db
          .insert(eventCursors)
          .values({ follower: name, event: id })
          .onConflictDoUpdate({ target: eventCursors.follower, set: { event: id } })
          .run();
      });
    return this.#add({ cursor: saved?.event ?? 0, handle });
  }

  /** Hands over the events from now on. */
  watch(handler: Handler): () => void {
    const latest = this.db
      .select({ id: max(events.id) })
      .from(events)
      .get();
    return this.#add({ cursor: latest?.id ?? 0, handle: (event) => handler(event) });
  }

  /** Removes old events that every present follower has seen. */
  sweep(): void {
    const seen = Math.min(Number.MAX_SAFE_INTEGER - 1, ...[...this.#followers].map(({ cursor }) => cursor));
    this.db
      .delete(events)
      .where(and(lt(events.at, this.clock.now() - KEPT), lt(events.id, seen + 1)))
      .run();
  }

  #add(follower: Follower): () => void {
    this.#followers.add(follower);
    this.#deliverSoon();
    return () => this.#followers.delete(follower);
  }

  // Transactions are synchronous, so a microtask runs after the appending one has committed or rolled back.
  #deliverSoon(): void {
    if (this.#due) return;
    this.#due = true;
    queueMicrotask(() => {
      this.#due = false;
      for (const follower of this.#followers) this.#deliver(follower);
    });
  }

  #deliver(follower: Follower): void {
    const unseen = this.db.select().from(events).where(gt(events.id, follower.cursor)).orderBy(asc(events.id)).all();
    for (const { id, event } of unseen) {
      if (!this.#followers.has(follower)) return;
      try {
        follower.handle(event as PincerEvent, id);
      } catch (error) {
        this.log.error({ event, error: messageOf(error) }, "An event could not be handled");
        // A full disk passes. Any other fault would come again, and hold up every later event.
        if (isDiskError(error)) return void this.clock.sleep(DISK_RETRY).then(() => this.#deliverSoon());
      }
      follower.cursor = id;
    }
  }
}
