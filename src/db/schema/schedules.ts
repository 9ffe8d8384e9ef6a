import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const schedules = sqliteTable("schedules", {
  id: integer().primaryKey({ autoIncrement: true }),
  /** A cron expression, or one ISO time. */
  cron: text().notNull(),
  timezone: text().notNull(),
  paused: integer({ mode: "boolean" }).notNull().default(false),
  /** When the schedule next fires. Null while it is paused, and once it has no time left. */
  nextAt: integer("next_at"),
  lastAt: integer("last_at"),
  lastJob: text("last_job"),
  /** Why the latest run did not start. */
  problem: text(),
  /** When the chat was last told of that problem. */
  toldAt: integer("told_at"),
  /** The toolkits whose disabling or removal has paused it. */
  stoppedBy: text("stopped_by", { mode: "json" }).$type<Record<string, "disabled" | "removed">>(),
  /** Labels by key, from the dry run or run before it was added. */
  labels: text({ mode: "json" }).$type<Record<string, string>>(),
  createdAt: integer("created_at").notNull(),
  unattended: text({ mode: "json" }).$type<unknown>().notNull(),
});
