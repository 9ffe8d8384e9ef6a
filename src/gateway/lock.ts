import { Database, SQLiteError } from "bun:sqlite";
import type { Home } from "../config/home.ts";

/**
 * Takes the home's lock, or gives nothing if another process holds it. It is SQLite's lock on an empty file: the
 * system frees it when the process dies, however it dies.
 */
export function takeLock(home: Home): Disposable | undefined {
  const file = new Database(home.lock, { create: true });
  try {
    // Long enough to outwait a client that only looks.
    file.run("PRAGMA busy_timeout = 50; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
    return { [Symbol.dispose]: () => file.close() };
  } catch (error) {
    file.close();
    if (error instanceof SQLiteError && error.code?.startsWith("SQLITE_BUSY")) return undefined;
    throw error;
  }
}

export function isLocked(home: Home): boolean {
  using lock = takeLock(home);
  return lock === undefined;
}
