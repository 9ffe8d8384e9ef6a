import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const hooks = sqliteTable("hooks", {
  id: integer().primaryKey({ autoIncrement: true }),
  /** Kept as it is, since checking a signature needs it. */
  secret: text().notNull(),
  map: text(),
  lastAt: integer("last_at"),
  lastJob: text("last_job"),
  paused: integer({ mode: "boolean" }).notNull().default(false),
  /** The toolkits whose disabling or removal has paused it. */
  stoppedBy: text("stopped_by", { mode: "json" }).$type<Record<string, "disabled" | "removed">>(),
  /** Labels by key, from the dry run or run before it was added. */
  labels: text({ mode: "json" }).$type<Record<string, string>>(),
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

/** What a paused hook with a prompt has accepted. A recipe's delivery is held as a paused job. */
export const heldPrompts = sqliteTable("held_prompts", {
  id: integer().primaryKey({ autoIncrement: true }),
  hook: integer()
    .notNull()
    .references(() => hooks.id, { onDelete: "cascade" }),
  prompt: text().notNull(),
});
