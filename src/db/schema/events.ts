import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const events = sqliteTable(
  "events",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    at: integer().notNull(),
    event: text({ mode: "json" }).$type<unknown>().notNull(),
  },
  (table) => [index("events_at").on(table.at)],
);

/** How far each follower of the events has come. */
export const eventCursors = sqliteTable("event_cursors", {
  follower: text().primaryKey(),
  event: integer().notNull(),
});
