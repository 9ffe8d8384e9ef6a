import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const hooks = sqliteTable("hooks", {
  id: integer().primaryKey({ autoIncrement: true }),
  /** Kept as it is, since checking a signature needs it. */
  secret: text().notNull(),
  map: text(),
  lastAt: integer("last_at"),
  lastJob: text("last_job"),
  createdAt: integer("created_at").notNull(),
  unattended: text({ mode: "json" }).$type<unknown>().notNull(),
});

/** The ids under which deliveries came, so that a repeat is known. */
export const hookDeliveries = sqliteTable(
  "hook_deliveries",
  {
    hook: integer()
      .notNull()
      .references(() => hooks.id, { onDelete: "cascade" }),
    key: text().notNull(),
    job: text(),
    at: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.hook, table.key] }), index("hook_deliveries_at").on(table.at)],
);
