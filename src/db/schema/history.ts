import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** One whole exchange a row, so that no cut or crash can part a tool call from its result. */
export const history = sqliteTable(
  "history",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    conversation: text().notNull(),
    exchange: text({ mode: "json" }).$type<unknown>().notNull(),
  },
  (table) => [index("history_conversation").on(table.conversation, table.id)],
);

export const modelUsage = sqliteTable("model_usage", {
  conversation: text().primaryKey(),
  input: integer().notNull(),
  output: integer().notNull(),
  calls: integer().notNull(),
});
