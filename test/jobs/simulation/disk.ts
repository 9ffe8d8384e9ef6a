import { Database } from "bun:sqlite";
import { drizzle } from "drizzle-orm/bun-sqlite";
import { type Db, openDatabase } from "../../../src/db/index.ts";

const JOB_TABLES = ["jobs", "job_parts", "job_counts", "job_rows", "events", "readings", "schedules"];

/** The real tables of jobs. While the disk is full, each change needs a page that SQLite cannot get. */
const EMPTY = (() => {
  using client = openDatabase(":memory:").$client;
  client.run("PRAGMA foreign_keys = OFF");
  const tables = client.query("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'");
  for (const [name] of tables.values()) if (!JOB_TABLES.includes(String(name))) client.run(`DROP TABLE ${name}`);
  client.run("CREATE TABLE disk (is_full, ballast); INSERT INTO disk VALUES (0, NULL)");
  for (const table of ["jobs", "job_rows"]) {
    client.run(`CREATE TRIGGER full_${table} BEFORE UPDATE ON ${table} WHEN (SELECT is_full FROM disk)
                BEGIN UPDATE disk SET ballast = zeroblob(1000000); END`);
  }
  client.run("VACUUM");
  return client.serialize();
})();

/** A SQLite database that can fill up, and that knows what a power cut would leave of it. */
export class Disk {
  readonly db: Db;
  isFull = false;
  /** The database at its last sync, and at some moments since. */
  #survivors: Uint8Array[];

  constructor(image: Uint8Array = EMPTY) {
    const client = Database.deserialize(image);
    const run = client.run.bind(client);
    this.#survivors = [image];
    client.run = (sql: string, ...values: any[]) => {
      // The end of `durably`. Where its transaction failed, nothing was synced.
      if (sql === "PRAGMA synchronous = NORMAL" && !this.isFull) this.#survivors = [client.serialize()];
      return run(sql, ...values);
    };
    this.db = drizzle(client);
    client.run("PRAGMA foreign_keys = ON");
    this.setFull(false);
  }

  setFull(full: boolean) {
    this.isFull = full;
    this.db.$client.run(`UPDATE disk SET is_full = ${Number(full)}; PRAGMA max_page_count = ${full ? 1 : 1_000_000}`);
  }

  /** The system writes its cache out unasked. */
  flushByChance() {
    this.#survivors.push(this.db.$client.serialize());
  }

  /** What the next gateway may find: all that was synced, and some or all of the rest. */
  survivors() {
    return [...this.#survivors, this.db.$client.serialize()];
  }
}
