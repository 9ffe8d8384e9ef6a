import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const toolkits = sqliteTable("toolkits", {
  id: text().primaryKey(),
  description: text().notNull(),
  enabled: integer({ mode: "boolean" }).notNull().default(true),
});

export const skills = sqliteTable("skills", {
  id: text().primaryKey(),
  toolkit: text().references(() => toolkits.id, { onDelete: "cascade" }),
  source: text({ enum: ["import", "model", "learned"] }).notNull(),
  definition: text().notNull(),
  savedAt: integer("saved_at").notNull(),
});

export const resources = sqliteTable("resources", {
  /** `toolkit.id`, or the id alone for a resource outside any toolkit. */
  fullId: text("full_id").primaryKey(),
  toolkit: text().references(() => toolkits.id, { onDelete: "cascade" }),
  definition: text({ mode: "json" }).$type<unknown>().notNull(),
});
