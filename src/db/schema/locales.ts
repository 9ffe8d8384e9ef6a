import { sqliteTable, text } from "drizzle-orm/sqlite-core";

export const locales = sqliteTable("locales", {
  person: text().primaryKey(),
  /** The language that the person chose with /language. */
  language: text({ enum: ["en", "zh"] }),
  /** What their chat app or browser last said. */
  appLanguage: text("app_language", { enum: ["en", "zh"] }),
  /** The time zone that the person chose with /timezone. */
  timezone: text(),
});

/** Who wrote last in each conversation. What is said there is worded for that person. */
export const speakers = sqliteTable("speakers", {
  conversation: text().primaryKey(),
  person: text().notNull(),
});
