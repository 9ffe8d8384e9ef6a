import { eq } from "drizzle-orm";
import { atomically, type Db } from "../db/index.ts";
import { conversations } from "../db/schema/chat.ts";
import type { Outbox } from "./outbox.ts";

/** The console's chat, which also takes the reports that have no other. */
export const CONSOLE = "web:main";

/** Splits a conversation or a person into its channel and the channel's own id. */
export function splitId(id: string): [channel: string, local: string] {
  const colon = id.indexOf(":");
  return [id.slice(0, colon), id.slice(colon + 1)];
}

/** The CLI and MCP clients get their answers directly, and have no chat. */
export function isChat(id: string): boolean {
  return !["cli", "mcp"].includes(splitId(id)[0]);
}

/** The conversations that the bot takes part in. */
export class Conversations {
  constructor(
    private readonly db: Db,
    private readonly outbox: Outbox,
  ) {}

  join(id: string): void {
    this.db.insert(conversations).values({ id, profile: "default" }).onConflictDoNothing().run();
  }

  joinDirect(id: string, reader: string): void {
    this.db
      .insert(conversations)
      .values({ id, profile: "default", reader })
      .onConflictDoUpdate({ target: conversations.id, set: { reader } })
      .run();
  }

  /** The one person who reads a direct chat. */
  readerOf(id: string): string | undefined {
    return this.#find(id)?.reader ?? undefined;
  }

  has(id: string): boolean {
    return this.#find(id) !== undefined;
  }

  profileOf(id: string): string {
    return this.#find(id)?.profile ?? "default";
  }

  useProfile(id: string, profile: string): void {
    this.db
      .insert(conversations)
      .values({ id, profile })
      .onConflictDoUpdate({ target: conversations.id, set: { profile } })
      .run();
  }

  /** A chat that gets a new address stays the conversation that it was, and so keeps all that is stored under its id. */
  move(id: string, address: string): void {
    if (this.movedTo(id) === address) return;
    atomically(this.db, () => {
      this.join(id);
      this.db.update(conversations).set({ movedTo: address }).where(eq(conversations.id, id)).run();
      this.outbox.repeatOpenCards(id);
    });
  }

  movedTo(id: string): string | undefined {
    return this.#find(id)?.movedTo ?? undefined;
  }

  /** The conversation in the chat that has this address now. */
  at(channel: string, address: string): string {
    const id = `${channel}:${address}`;
    if (this.has(id)) return id;
    const moved = this.db.select().from(conversations).where(eq(conversations.movedTo, address)).all();
    return moved.find((row) => splitId(row.id)[0] === channel)?.id ?? id;
  }

  #find(id: string): typeof conversations.$inferSelect | undefined {
    return this.db.select().from(conversations).where(eq(conversations.id, id)).get();
  }
}
