import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The browsers that are signed in to the console. */
export const consoleSessions = sqliteTable("console_sessions", {
  /** A digest of the session's cookie, keyed with the gateway's token. */
  digest: text().primaryKey(),
  expiresAt: integer("expires_at").notNull(),
});
