import { z } from "zod";
import { InputError } from "../../errors.ts";

export const MAX_ROWS = 250_000;
const MAX_CELLS = 5_000_000;

const tabSchema = z.object({
  name: z.string(),
  /** Blank rows are kept, so that a row's number is the one that a spreadsheet shows. */
  rows: z.custom<unknown[][]>((rows) => Array.isArray(rows) && rows.every(Array.isArray)),
});

const sheetSchema = z.union([
  z.object({ kind: z.literal("sheet"), name: z.string(), tabs: z.array(tabSchema) }),
  z.object({ kind: z.literal("sheet"), name: z.string(), json: z.custom<object>((json) => json instanceof Object) }),
]);

export type Tab = z.output<typeof tabSchema>;

/** A file as it was read. Which row is its header, and what its cells mean, depends on the recipe that takes it. */
export type Sheet = z.output<typeof sheetSchema>;

export function isSheet(value: unknown): value is Sheet {
  return sheetSchema.safeParse(value).success;
}

/** A table's columns, and under them each line's cells, still as they were written. */
export interface Grid {
  header: string[];
  lines: { row: number; cells: unknown[] }[];
}

export function isBlank(cell: unknown): boolean {
  return cell === undefined || cell === null || (typeof cell === "string" && cell.trim() === "");
}

export function checkCells(count: number, name: string): void {
  if (count > MAX_CELLS) throw new InputError(`${name} spans more than 5 million cells. Remove what is not needed.`);
}

export function checkRows(count: number, name: string): void {
  if (count > MAX_ROWS) throw new InputError(`${name} has more than 250,000 rows. Split it.`);
}
