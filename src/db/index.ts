import { Database } from "bun:sqlite";
import { join } from "node:path";
import { type BunSQLiteDatabase, drizzle } from "drizzle-orm/bun-sqlite";
import { migrate } from "drizzle-orm/bun-sqlite/migrator";
import { readMigrationFiles } from "drizzle-orm/migrator";

export type Db = BunSQLiteDatabase & { $client: Database };

const MIGRATIONS = join(import.meta.dir, "../../migrations");

export function openDatabase(path: string): Db {
  const client = new Database(path, { create: true });
  client.run("PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
  const db = drizzle(client);
  migrate(db, { migrationsFolder: MIGRATIONS });
  client.run("PRAGMA foreign_keys = ON");
  return db;
}

/** When each migration that this version knows was made. A database lists those that it has had. */
export function migrationTimes(): number[] {
  return readMigrationFiles({ migrationsFolder: MIGRATIONS }).map(({ folderMillis }) => folderMillis);
}

/** Runs `change` as one transaction. It may be nested, and uses `db` itself. */
export function atomically<T>(db: Db, change: () => T): T {
  return db.$client.transaction(change)();
}

/** Like `atomically`, and on disk when it returns. Nested, it is as durable as the outermost transaction. */
export function durably<T>(db: Db, change: () => T): T {
  if (db.$client.inTransaction) return atomically(db, change);
  db.$client.run("PRAGMA synchronous = FULL");
  try {
    return atomically(db, change);
  } finally {
    db.$client.run("PRAGMA synchronous = NORMAL");
  }
}
