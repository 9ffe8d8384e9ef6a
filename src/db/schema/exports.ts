import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const exportFiles = sqliteTable("exports", {
  id: text().primaryKey(),
  at: integer().notNull(),
  /** The resource, site, filter and fields that it was made from. */
  origin: text({ mode: "json" }).$type<unknown>().notNull(),
});

/** What each line of an export held, against which a person's edits are found. */
export const exportLines = sqliteTable(
  "export_lines",
  {
    export: text()
      .notNull()
      .references(() => exportFiles.id, { onDelete: "cascade" }),
    key: text().notNull(),
    /** JSON: the values by field name. */
    fields: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.export, table.key] })],
);
