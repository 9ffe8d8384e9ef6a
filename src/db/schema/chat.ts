import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const people = sqliteTable("people", {
  id: text().primaryKey(),
  name: text().notNull(),
  /** Null for someone who is allowed by a setting, or not at all. */
  role: text({ enum: ["operator", "viewer"] }),
});

export const pairings = sqliteTable("pairings", {
  code: text().primaryKey(),
  person: text().notNull().unique(),
  name: text().notNull(),
  conversation: text().notNull(),
  expiresAt: integer("expires_at").notNull(),
  toldAt: integer("told_at").notNull(),
});

export const conversations = sqliteTable("conversations", {
  id: text().primaryKey(),
  profile: text().notNull(),
  /** The one person who reads a direct chat. */
  reader: text(),
  /** The chat's address now, if the platform has given it a new one. The conversation keeps its id. */
  movedTo: text("moved_to"),
});

/** The ids of incoming events, so that a redelivery does nothing. */
export const received = sqliteTable(
  "received",
  { channel: text().notNull(), id: text().notNull(), at: integer().notNull() },
  (table) => [primaryKey({ columns: [table.channel, table.id] })],
);

/** What is still to be done for a conversation. A row goes when its work ends. */
export const inbox = sqliteTable("inbox", {
  id: integer().primaryKey({ autoIncrement: true }),
  conversation: text().notNull(),
  person: text().notNull(),
  work: text({ mode: "json" }).$type<unknown>().notNull(),
  started: integer({ mode: "boolean" }).notNull().default(false),
});

export const outbox = sqliteTable(
  "outbox",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    conversation: text().notNull(),
    /** Posting under the same key again edits the message. */
    key: text().unique(),
    message: text({ mode: "json" }).$type<unknown>().notNull(),
    /** Rises with every change of any row. */
    revision: integer().notNull(),
    pending: integer({ mode: "boolean" }).notNull(),
    /** Nobody is waiting for it, so answers go before it. */
    background: integer({ mode: "boolean" }).notNull().default(false),
    /** The jobs whose reports this one message stands for. */
    merged: text({ mode: "json" }).$type<string[]>(),
    /** The platform's messages so far. The id is null where it refused one; `movedTo` is the conversation's then. */
    sent: text({ mode: "json" }).$type<{ id: string | null; hash: string; movedTo?: string }[]>().notNull(),
    problem: text(),
    at: integer().notNull(),
  },
  (table) => [
    index("outbox_pending").on(table.pending, table.conversation),
    index("outbox_revision").on(table.revision),
    index("outbox_conversation").on(table.conversation, table.revision),
  ],
);

export const cards = sqliteTable(
  "cards",
  {
    /** Random, so that a button from another database never matches. */
    id: text().primaryKey(),
    conversation: text().notNull(),
    kind: text({ enum: ["plan", "pause", "report", "approval"] }).notNull(),
    /** The id of the job or approval. */
    subject: text().notNull(),
    /** What the card said when it was first shown. */
    base: text({ mode: "json" }).$type<unknown>().notNull(),
    /** The model asked for this, and goes on from the outcome. */
    continues: integer({ mode: "boolean" }).notNull(),
    /** Who tapped Edit, and is expected to type the new values. */
    editor: text(),
    at: integer().notNull(),
  },
  (table) => [index("cards_subject").on(table.subject), index("cards_editor").on(table.editor)],
);
