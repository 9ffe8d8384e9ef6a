import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Stored calls. A job needs none: it waits in its own `planned` state. */
export const approvals = sqliteTable("approvals", {
  id: integer().primaryKey({ autoIncrement: true }),
  state: text({ enum: ["waiting", "approved", "cancelled", "replaced", "expired"] }).notNull(),
  call: text({ mode: "json" }).$type<unknown>().notNull(),
  /** What came of it, for a caller that has no chat to be told in. */
  result: text({ mode: "json" }).$type<unknown>(),
  answeredBy: text("answered_by"),
  at: integer().notNull(),
});

/** What the policy knows about sites. */
export const siteMarks = sqliteTable(
  "site_marks",
  {
    /** A conversation; for `always`, a profile. */
    scope: text().notNull(),
    mark: text({ enum: ["read", "named", "opened", "task", "always"] }).notNull(),
    site: text().notNull(),
    /** Who named the site; otherwise empty. */
    person: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.scope, table.mark, table.site, table.person] })],
);

/** Files that a conversation was sent or has downloaded: the only ones that it may upload. */
export const conversationFiles = sqliteTable(
  "conversation_files",
  {
    id: integer().primaryKey(),
    conversation: text().notNull(),
    name: text().notNull(),
    path: text().notNull(),
    /** A person sent it. The rest came from a page or an MCP client, and nobody vouches for it. */
    sent: integer({ mode: "boolean" }).notNull().default(false),
    at: integer().notNull(),
  },
  (table) => [index("conversation_files_conversation").on(table.conversation)],
);
