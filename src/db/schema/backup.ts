import { integer, sqliteTable } from "drizzle-orm/sqlite-core";

/** Has a row only in a backup, until a gateway opens that as its database. */
export const backupMark = sqliteTable("backup_mark", { takenAt: integer("taken_at").notNull() });
