import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** How people said that ambiguous cells are to be read. */
export const readings = sqliteTable(
  "readings",
  {
    /** A conversation, or the id of a schedule or hook. */
    scope: text().notNull(),
    option: text().notNull(),
    value: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.scope, table.option] })],
);

/** Ambiguous cells that somebody was asked about, each with what to plan once it is answered. */
export const cellQuestions = sqliteTable("cell_questions", {
  /** Random, so that a button from another database never matches. */
  id: text().primaryKey(),
  /** The unattended job that could not be planned, if it was one. */
  job: text(),
  answer: text(),
  at: integer().notNull(),
  /** Last, as it may hold a whole file. */
  asked: text({ mode: "json" }).$type<unknown>().notNull(),
});
