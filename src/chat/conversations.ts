import { eq } from "drizzle-orm";
import type { Db } from "../db/index.ts";
import { conversations } from "../db/schema/chat.ts";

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
  constructor(private readonly db: Db) {}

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

  #find(id: string): typeof conversations.$inferSelect | undefined {
    return this.db.select().from(conversations).where(eq(conversations.id, id)).get();
  }
}
