import { randomBytes } from "node:crypto";
import { desc, eq, lt } from "drizzle-orm";
import { type Clock, DAY } from "../../clock.ts";
import { maskField } from "../../config/mask.ts";
import { type SheetFormat, writeSheet } from "../../datastore/index.ts";
import { atomically, type Db } from "../../db/index.ts";
import { exportFiles, exportLines } from "../../db/schema/exports.ts";
import type { Resource } from "../../resources/index.ts";
import type { Values } from "../job.ts";
import { cellOf, formatOf } from "./cells.ts";

export const KEY_COLUMN = "key";
export const TIE_COLUMN = "_export";
export const DAYS_KEPT = 180;

/** Where an export's records came from. */
export interface ExportSource {
  /** What a command called the resource, and the resource's own id. */
  ref: string;
  resource: string;
  site: string;
  profile: string;
  filter: Values;
  fields: string[];
  format: SheetFormat;
}

export interface Export extends ExportSource {
  id: string;
  at: number;
}

/** A cell of the `_export` column. It starts with a letter, so that it keeps the key from being taken for a number. */
export function readTie(cell: unknown): { id: string; key: string } | undefined {
  const [, id, key] = /^(x[\da-f]{10}):(.+)$/s.exec(String(cell)) ?? [];
  return id && key ? { id, key } : undefined;
}

/** Writes exports, and keeps what their lines held: a cell that still holds it was not edited. */
export class Exports {
  constructor(
    private readonly db: Db,
    private readonly clock: Clock,
  ) {}

  /** Gives the file's content. Secrets are masked in it, and in what is kept. */
  async write(
    origin: ExportSource,
    resource: Resource,
    records: { key: string; row: Values }[],
  ): Promise<Uint8Array | string> {
    const { fields, format } = origin;
    const id = `x${randomBytes(5).toString("hex")}`;
    const lines = records.map(({ key, row }) => ({
      key,
      values: Object.fromEntries(fields.map((name) => [name, maskField(name, row[name] ?? null)])),
    }));
    // A field may itself be called "key". The tie holds the record's key as well.
    const hasKey = !fields.includes(KEY_COLUMN);
    const columns = [
      ...(hasKey ? [{ title: KEY_COLUMN, format: "@" }] : []),
      ...fields.map((title) => ({ title, format: formatOf(resource.fields[title]) })),
      { title: TIE_COLUMN, format: "@" },
    ];
    const cells = lines.map(({ key, values }) => [
      ...(hasKey ? [key] : []),
      ...fields.map((name) => cellOf(resource.fields[name], values[name])),
      `${id}:${key}`,
    ]);
    const content = await writeSheet(format, columns, cells);
    const insert = this.db.$client.query("INSERT OR IGNORE INTO export_lines VALUES (?, ?, ?)");
    atomically(this.db, () => {
      this.db.insert(exportFiles).values({ id, at: this.clock.now(), origin }).run();
      for (const { key, values } of lines) insert.run(id, key, JSON.stringify(values));
    });
    return content;
  }

  find(id: string): Export | undefined {
    return this.db.select().from(exportFiles).where(eq(exportFiles.id, id)).all().map(exportOf)[0];
  }

  /** Lists the exports, newest first. */
  list(): Export[] {
    return this.db.select().from(exportFiles).orderBy(desc(exportFiles.at)).all().map(exportOf);
  }

  /** What each line held, by its key. */
  lines(id: string): Map<string, Values> {
    const stored = this.db.select().from(exportLines).where(eq(exportLines.export, id)).all();
    return new Map(stored.map(({ key, fields }) => [key, JSON.parse(fields)]));
  }

  sweep(): void {
    const old = lt(exportFiles.at, this.clock.now() - DAYS_KEPT * DAY);
    this.db.delete(exportFiles).where(old).run();
  }
}

function exportOf({ id, at, origin }: typeof exportFiles.$inferSelect): Export {
  return { ...(origin as ExportSource), id, at };
}
