import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** The edits that the agent made through a page in order to learn it. */
export const firstEdits = sqliteTable("first_edits", {
  id: integer().primaryKey(),
  conversation: text().notNull(),
  /** The list skill of the resource, which no other site's resource shares. */
  list: text().notNull(),
  rows: text({ mode: "json" }).$type<{ key: string; fields: string[] }[]>().notNull(),
  /** The plans that have left these rows out. */
  plans: text({ mode: "json" }).$type<string[]>().notNull(),
  at: integer().notNull(),
});
