import { and, eq, lt } from "drizzle-orm";
import { type Clock, DAY } from "../clock.ts";
import type { Db } from "../db/index.ts";
import { received } from "../db/schema/chat.ts";

// Longer than any platform keeps trying to deliver, and as long as files are kept.
const IDS_KEPT = 7 * DAY;

/** The ids of what has come in lately. A scope is a channel, for its events, or a conversation, for what it has read. */
export class Seen {
  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
  ) {}

  /** Records an event's id, and returns whether it is new. */
  add(scope: string, id: string): boolean {
    const row = { channel: scope, id, at: this.clock.now() };
    return this.db.insert(received).values(row).onConflictDoNothing().returning().get() !== undefined;
  }

  has(scope: string, id: string): boolean {
    const same = and(eq(received.channel, scope), eq(received.id, id));
    return this.db.select().from(received).where(same).get() !== undefined;
  }

  sweep(): void {
    const old = lt(received.at, this.clock.now() - IDS_KEPT);
    this.db.delete(received).where(old).run();
  }
}
