import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const pointers = sqliteTable(
  "pointers",
  {
    name: text().primaryKey(),
    conversation: text().notNull(),
    number: integer().notNull(),
    usedAt: integer("used_at").notNull(),
    /** Rises with each use in a conversation: two uses may share a millisecond. */
    recency: integer().notNull(),
    /** Whether the value is all of a site's list. Null where it is no list of a site's. */
    extent: text({ mode: "json" }).$type<{ whole: boolean; says: string; byQuery?: boolean }>(),
    json: text().notNull(),
  },
  (table) => [index("pointers_conversation").on(table.conversation, table.recency)],
);
