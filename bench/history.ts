// Searching the history of a million written rows, and what its index adds to each write.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import toolkit from "../skills/sample-shop.json";
import { systemClock } from "../src/clock.ts";
import { type Db, openDatabase } from "../src/db/index.ts";
import { History, historyJson } from "../src/jobs/history/index.ts";
import { bundleOf, Events, parseRecipe } from "../src/jobs/index.ts";
import type { Header } from "../src/jobs/job.ts";
import { Journal, numberOfJob } from "../src/jobs/journal/journal.ts";
import type { PlannedRow } from "../src/jobs/journal/rows.ts";
import { parseResource } from "../src/resources/index.ts";
import { parseSkills } from "../src/skills/index.ts";
import { quietLog } from "../test/support/basics.ts";
import { median, printTable, target, timed, turnAbout } from "./support/measure.ts";

const [JOBS, ROWS, PRODUCTS] = [1000, 1000, 50_000];
const ROUNDS = 5;
const LIMIT = 200;
const SITE = "http://127.0.0.1:4100";

const resource = parseResource(toolkit.resources[0], "toolkit");
const { skills } = parseSkills(toolkit.skills, "toolkit");
const recipe = parseRecipe({ id: "restock", resource: "products", add: { stock: 1 } }, "recipe");
const bundle = bundleOf(recipe, (id) => skills.find((skill) => skill.id === id), SITE, resource);

function rowOf(position: number, id: number, state: PlannedRow["state"]): PlannedRow {
  const [title, sku] = [`Ridge tent ${id}, Größe M`, `TEN-${id}`];
  const values = { before: { stock: 5 }, after: { stock: 6 }, add: { stock: 1 }, sentAt: Date.now() };
  return {
    position,
    key: String(id),
    label: title,
    code: sku,
    state,
    ...values,
    basis: { record: { id, title, sku } },
  };
}

function addJob(journal: Journal, rows: PlannedRow[]): number {
  const people = { asker: "cli:owner", approver: "cli:owner", conversation: "cli:main", profile: "default" };
  const times = { createdAt: Date.now(), approvedAt: Date.now() };
  const about = { title: "Restock", site: SITE, concurrency: 3, nonce: crypto.randomUUID() };
  const header: Header = { kind: "recipe", origin: "recipe", state: "done", ...people, ...times, ...about };
  const number = numberOfJob(journal.publish(journal.create(header, bundle, {}).id).id);
  journal.rows.insert(number, rows);
  return number;
}

const partsOf = (db: Db) => ({ db, events: new Events(db, systemClock, quietLog) });

/** Milliseconds, by the clock and of CPU time, which hardly depends on other load. */
async function costOf(work: () => unknown): Promise<{ clock: number; cpu: number }> {
  const start = process.cpuUsage();
  const clock = await timed(work);
  const { user, system } = process.cpuUsage(start);
  return { clock, cpu: (user + system) / 1000 };
}

async function searches(path: string): Promise<void> {
  const parts = partsOf(openDatabase(path));
  const journal = new Journal(parts.db, parts.events);
  for (let job = 0; job < JOBS; job++) {
    addJob(
      journal,
      Array.from({ length: ROWS }, (_, at) => rowOf(at, (job * ROWS + at) % PRODUCTS, "done")),
    );
  }
  const history = new History(parts, () => [resource]);
  const each = (JOBS * ROWS) / PRODUCTS;
  const cases = [
    ["A key", "31415", each],
    ["A SKU", "ten-31415", each],
    ["Part of a name", "tent 31415,", each],
    ["The same, with an umlaut", "31415, GRÖße", each],
    ["Part of the names of 11 products", "tent 3141", LIMIT],
    ["A word that every row has", "tent", LIMIT],
    ["No match", "kayak", 0],
  ] as const;
  const table: [string, number, number][] = [];
  for (const [name, text, count] of cases) {
    const search = (): void => {
      const found = historyJson(history.of(text, LIMIT)).length;
      if (found !== count) throw new Error(`${text} gave ${found} changes, not ${count}.`);
    };
    const { costs } = await turnAbout(ROUNDS, { costs: () => costOf(search) });
    table.push([name, median(costs.map(({ clock }) => clock)), median(costs.map(({ cpu }) => cpu))]);
  }
  printTable(`Searching ${JOBS * ROWS} rows, median of ${ROUNDS}`, [["", "ms", "CPU ms"], ...table]);
  target("the slowest search, in ms", Math.max(...table.map(([, clock]) => clock)), { atMost: 1000 });
}

async function writes(folder: string): Promise<void> {
  const writer = (name: string, setUp: string) => {
    const { db, events } = partsOf(openDatabase(join(folder, name)));
    db.$client.run(setUp);
    const journal = new Journal(db, events);
    return () => {
      const rows = Array.from({ length: ROWS }, (_, at) => rowOf(at, at, "pending"));
      const job = addJob(journal, rows);
      return costOf(() => {
        for (const row of rows)
          for (const state of ["sending", "done"] as const) journal.rows.save(job, { ...row, state });
      });
    };
  };
  const { indexed, bare } = await turnAbout(ROUNDS, {
    indexed: writer("indexed.db", "SELECT 1"),
    bare: writer("bare.db", "DROP INDEX job_rows_names"),
  });
  const [withIndex = 0, without = 0] = [indexed, bare].map((costs) => median(costs.map(({ cpu }) => cpu)) / ROWS);
  printTable("CPU ms to journal one row's write", [
    ["With the index", withIndex],
    ["Without", without],
  ]);
  target("what the index adds to a write, in ms", withIndex - without, { atMost: 0.1 });
}

const folder = mkdtempSync(join(tmpdir(), "pincer-history-"));
try {
  await searches(join(folder, "history.db"));
  await writes(folder);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
