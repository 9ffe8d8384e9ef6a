import { Database } from "bun:sqlite";
import { chmodSync, closeSync, existsSync, openSync, readSync, renameSync, rmSync } from "node:fs";
import { eq } from "drizzle-orm";
import { createHome, type Home } from "../config/home.ts";
import { type Db, durably, migrationTimes, openDatabase } from "../db/index.ts";
import { approvals } from "../db/schema/approvals.ts";
import { backupMark } from "../db/schema/backup.ts";
import { inbox } from "../db/schema/chat.ts";
import { InputError, messageOf, PincerError } from "../errors.ts";
import { takeLock } from "./lock.ts";
import type { Parts } from "./parts.ts";

const SIDE_FILES = ["-wal", "-shm"];
/** The byte of a SQLite file that is 2 in WAL mode, as Pincer's own database is, and 1 in a backup. */
const MODE_BYTE = 18;

/** Copies the database, with a mark that tells a gateway which opens the copy that the sites have moved on. */
export function backUp(source: Database, path: string, now: number): void {
  if (existsSync(path)) throw new InputError(`${path} exists already. Name a new file.`);
  // The copy gets its name only once it is marked.
  const partial = `${path}.${crypto.randomUUID().slice(0, 8)}.partial`;
  try {
    closeSync(openSync(partial, "wx", 0o600));
    source.run("VACUUM INTO ?", [partial]);
    {
      using copy = new Database(partial);
      copy.run("INSERT INTO backup_mark VALUES (?)", [now]);
    }
    renameSync(partial, path);
  } catch (error) {
    rmSync(partial, { force: true });
    throw new InputError(`Cannot write ${path} (${messageOf(error)}). Name a file in a folder with room for it.`);
  }
}

/**
 * Removes the write-ahead log of a crashed gateway if a backup was copied over its database: SQLite would replay it.
 */
export function removeForeignLog(path: string): void {
  if (!existsSync(path) || !existsSync(`${path}-wal`)) return;
  const [file, mode] = [openSync(path, "r"), Buffer.alloc(1)];
  readSync(file, mode, 0, 1, MODE_BYTE);
  closeSync(file);
  if (mode[0] === 1) for (const side of SIDE_FILES) rmSync(path + side, { force: true });
}

/** If the database is a backup, stops all that it would do a second time. Call it before anything starts. */
export function adoptRestoredBackup({ db, jobs, chat, log }: Pick<Parts, "db" | "jobs" | "chat" | "log">): void {
  const mark = db.select().from(backupMark).get();
  if (!mark) return;
  durably(db, () => {
    jobs.afterRestore();
    db.delete(inbox).run();
    const calls = db.update(approvals).set({ state: "expired" }).where(eq(approvals.state, "waiting")).returning();
    for (const { id } of calls.all()) chat.cards.refresh(`a${id}`);
    db.delete(backupMark).run();
  });
  log.warn({ takenAt: new Date(mark.takenAt) }, "The database is a restored backup. Its open jobs wait for a person");
}

/** Puts a backup in the database's place. Gives the path to which the database that was there has been moved. */
export function restore(home: Home, file: string, now: number): string | undefined {
  createHome(home);
  using lock = takeLock(home);
  if (!lock) throw new PincerError("The gateway is running. Run pincer stop, then restore.");
  const fresh = `${home.database}.restoring`;
  for (const side of ["", ...SIDE_FILES]) rmSync(fresh + side, { force: true });
  copyChecked(file, fresh);
  const db = openDatabase(fresh);
  // A backup from before marks, or a copy made by other means, has none yet.
  db.insert(backupMark).values({ takenAt: now }).run();
  const hadOne = existsSync(home.database);
  if (hadOne) carryOverIds(home.database, db);
  db.$client.run("PRAGMA wal_checkpoint(TRUNCATE)");
  db.$client.close();
  const kept = `${home.database}.replaced-${new Date(now).toISOString().replace(/\D/g, "")}`;
  for (const side of ["", ...SIDE_FILES])
    if (existsSync(home.database + side)) renameSync(home.database + side, kept + side);
  renameSync(fresh, home.database);
  for (const side of SIDE_FILES) rmSync(fresh + side, { force: true });
  return hadOne ? kept : undefined;
}

function copyChecked(file: string, to: string): void {
  if (!existsSync(file)) throw new InputError(`There is no file ${file}. Name one that pincer backup wrote.`);
  try {
    using source = new Database(file, { readonly: true });
    const verdict = source.query("PRAGMA quick_check").values()[0]?.[0];
    if (verdict !== "ok") throw new Error(String(verdict));
    source.run("SELECT 1 FROM job_rows, hooks LIMIT 1");
    const latest = source.query("SELECT max(created_at) FROM __drizzle_migrations").values()[0]?.[0];
    if (Number(latest) > Math.max(...migrationTimes())) throw new Error("it is from a newer version of Pincer");
    source.run("VACUUM INTO ?", [to]);
    chmodSync(to, 0o600);
  } catch (error) {
    rmSync(to, { force: true });
    throw new InputError(`${file} cannot be restored (${messageOf(error)}). Name a file that pincer backup wrote.`);
  }
}

/**
 * Takes over what the replaced database knows to have happened since: the ids of webhook deliveries, so that a repeat
 * starts no run, and the ids given out, so that `j7` in an old message never names another job.
 */
function carryOverIds(replaced: string, { $client: client }: Db): void {
  try {
    client.run("ATTACH ? AS later", [replaced]);
    client.run(`INSERT OR IGNORE INTO hook_deliveries (hook, key, job, at)
      SELECT hook, key, NULL, at FROM later.hook_deliveries WHERE hook IN
        (SELECT own.id FROM main.hooks own JOIN later.hooks other USING (id, secret))`);
    client.run(`INSERT INTO main.sqlite_sequence SELECT name, 0 FROM later.sqlite_sequence
      WHERE name NOT IN (SELECT name FROM main.sqlite_sequence)`);
    client.run(`UPDATE main.sqlite_sequence AS own SET seq = max(own.seq, other.seq)
      FROM later.sqlite_sequence other WHERE other.name = own.name`);
    client.run("DETACH later");
  } catch {
    // Damage to that database is the usual reason to restore.
  }
}
