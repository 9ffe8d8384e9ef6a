// Reading and typing a CSV and a workbook of 20,000 and 200,000 rows. Each reading has a process of its own.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readSheet, typeTable } from "../src/datastore/index.ts";
import { workbook } from "../test/support/xlsx.ts";
import { median, printTable, target, timed, turnAbout } from "./support/measure.ts";

const SIZES = [20_000, 200_000] as const;
const COLUMNS = { SKU: "string", Title: "string", Quantity: "number", Price: "number", Starts: "date" } as const;
const ROUNDS = 3;

interface Cost {
  seconds: number;
  /** Of the reader and the process that it starts. Unlike the time on the clock, it hardly depends on other load. */
  cpu: number;
  /** The peak of the larger of the two. */
  megabytes: number;
}

function fileOf(format: string, rows: number): string | Uint8Array {
  const header = Object.keys(COLUMNS);
  const lines = Array.from({ length: rows }, (_, at) => [`SKU-${at}`, `Trail pack ${at}`, at % 500, (at % 9000) / 100]);
  if (format === "XLSX") return workbook({ Stock: [header, ...lines.map((line) => [...line, { date: 46435 }])] });
  return [header, ...lines.map((line) => [...line, "17.02.2027"])].join("\n");
}

async function read(path: string, rows: number): Promise<void> {
  const bytes = await Bun.file(path).bytes();
  const work = async (): Promise<void> => {
    const { lines } = typeTable(await readSheet(bytes, path), COLUMNS, { name: "sheet", key: "SKU" });
    if (lines.length !== rows) throw new Error(`${path} gave ${lines.length} lines.`);
  };
  console.log((await timed(work)) / 1000);
}

function inProcess(path: string, rows: number, ...format: string[]): Bun.ReadableSubprocess {
  return Bun.spawn([process.execPath, import.meta.path, path, String(rows), ...format], { stderr: "pipe" });
}

async function costOf(path: string, rows: number): Promise<Cost> {
  const child = inProcess(path, rows);
  const seconds = Number(await new Response(child.stdout).text());
  const usage = (await child.exited) === 0 ? child.resourceUsage() : undefined;
  if (!usage) throw new Error(`Reading ${path} failed.`);
  return { seconds, cpu: Number(usage.cpuTime.total) / 1e6, megabytes: usage.maxRSS / 2 ** 20 };
}

async function compare(folder: string, format: string): Promise<void> {
  // Written elsewhere, as a new process starts out with the peak memory of the one that starts it.
  for (const rows of SIZES) await inProcess(join(folder, String(rows)), rows, format).exited;
  const reader = (rows: number) => () => costOf(join(folder, String(rows)), rows);
  const { small, large } = await turnAbout(ROUNDS, { small: reader(SIZES[0]), large: reader(SIZES[1]) });
  const of = (costs: Cost[], measure: keyof Cost): number => median(costs.map((cost) => cost[measure]));
  const measures = ["seconds", "cpu", "megabytes"] as const;
  printTable(`${format}, median of ${ROUNDS}`, [
    ["Rows", "Seconds", "CPU seconds", "Peak MB"],
    ...[small, large].map((costs, at) => [SIZES[at] ?? 0, ...measures.map((measure) => of(costs, measure))]),
  ]);
  for (const measure of measures) {
    target(`${format} ${measure}, large / small`, of(large, measure) / of(small, measure), { atMost: 12 });
  }
}

const [path, rows, written] = process.argv.slice(2);
if (path && written) await Bun.write(path, fileOf(written, Number(rows)));
else if (path) await read(path, Number(rows));
else {
  const folder = mkdtempSync(join(tmpdir(), "pincer-sheets-"));
  try {
    for (const format of ["CSV", "XLSX"]) await compare(folder, format);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
