import { and, desc, eq, lte, notInArray, sql } from "drizzle-orm";
import type { Db } from "../db/index.ts";
import { history, modelUsage } from "../db/schema/history.ts";
import { EARLIER_MESSAGES, type Exchange, recent } from "./exchange.ts";

export interface Usage {
  input: number;
  output: number;
  calls: number;
}

// Bounds a conversation that gets notes and never a turn. The longest turn has fewer.
const MOST_EXCHANGES = 300;

/** What one conversation and the model have said, and what it cost. */
export class ConversationHistory {
  readonly #own;

  constructor(
    private readonly db: Db,
    private readonly conversation: string,
  ) {
    this.#own = eq(history.conversation, conversation);
  }

  read(): (Exchange & { id: number })[] {
    const rows = this.db.select().from(history).where(this.#own).orderBy(history.id).all();
    return rows.map(({ id, exchange }) => ({ ...(exchange as Exchange), id }));
  }

  append(exchange: Exchange): number {
    const { db, conversation } = this;
    const { id } = db.insert(history).values({ conversation, exchange }).returning({ id: history.id }).get();
    const newestFirst = db.select({ id: history.id }).from(history).where(this.#own).orderBy(desc(history.id));
    const excess = newestFirst.limit(1).offset(MOST_EXCHANGES).get();
    if (excess)
      db.delete(history)
        .where(and(this.#own, lte(history.id, excess.id)))
        .run();
    return id;
  }

  replace(id: number, exchange: Exchange): void {
    this.db.update(history).set({ exchange }).where(eq(history.id, id)).run();
  }

  /** Forgets all but the earlier messages that a new turn is given. Returns the id of the last. */
  trim(): number {
    const kept = recent(this.read(), EARLIER_MESSAGES).map(({ id }) => id);
    this.db
      .delete(history)
      .where(and(this.#own, notInArray(history.id, kept)))
      .run();
    return kept.at(-1) ?? 0;
  }

  clear(): void {
    this.db.delete(history).where(this.#own).run();
  }

  count({ input, output }: Omit<Usage, "calls">): void {
    const set = {
      input: sql`${modelUsage.input} + ${input}`,
      output: sql`${modelUsage.output} + ${output}`,
      calls: sql`${modelUsage.calls} + 1`,
    };
    this.db
      .insert(modelUsage)
      .values({ conversation: this.conversation, input, output, calls: 1 })
      .onConflictDoUpdate({ target: modelUsage.conversation, set })
      .run();
  }

  usage(): Usage {
    const row = this.db.select().from(modelUsage).where(eq(modelUsage.conversation, this.conversation)).get();
    return { input: row?.input ?? 0, output: row?.output ?? 0, calls: row?.calls ?? 0 };
  }
}
