import { z } from "zod";
import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";

export const MAX_ROWS = 250_000;
const MAX_CELLS = 5_000_000;

const tabSchema = z.object({
  name: z.string(),
  /** Blank rows are kept, so that a row's number is the one that a spreadsheet shows. */
  rows: z.custom<unknown[][]>((rows) => Array.isArray(rows) && rows.every(Array.isArray)),
});

const file = {
  kind: z.literal("sheet"),
  name: z.string(),
  /** The bytes of a text whose encoding is not certain, so that it can be decoded again once that is stated. */
  original: z.object({ base64: z.string(), decoded: z.boolean() }).optional(),
};

const sheetSchema = z.union([
  z.object({ ...file, tabs: z.array(tabSchema) }),
  z.object({ ...file, json: z.custom<object>((json) => json instanceof Object) }),
]);

export type Tab = z.output<typeof tabSchema>;

/** A file as it was read. Which row is its header, and what its cells mean, depends on the recipe that takes it. */
export type Sheet = z.output<typeof sheetSchema>;

export function isSheet(value: unknown): value is Sheet {
  return sheetSchema.safeParse(value).success;
}

export interface GridLine {
  row: number;
  cells: unknown[];
}

/** A table's columns, and under them each line's cells, still as they were written. */
export interface Grid {
  header: string[];
  lines: GridLine[];
  /** The number of the header's row. Absent for a list of objects, which has no header row, notes or totals. */
  headerRow?: number;
}

/** Stands in a workbook's cell for a formula whose result was not saved. */
export interface Uncalculated {
  uncalculated: string;
}

export function isUncalculated(cell: unknown): cell is Uncalculated {
  return typeof cell === "object" && cell !== null && "uncalculated" in cell;
}

/** Stands in a workbook's cell for a result such as #N/A. It reads as blank, but nobody emptied it. */
export const FORMULA_ERROR = { formulaError: true };

export function isFormulaError(cell: unknown): boolean {
  return typeof cell === "object" && cell !== null && "formulaError" in cell;
}

export function isBlank(cell: unknown): boolean {
  if (isFormulaError(cell)) return true;
  return cell === undefined || cell === null || (typeof cell === "string" && cell.trim() === "");
}

export function checkCells(count: number, name: string): void {
  if (count > MAX_CELLS) throw new InputError(message("file.tooManyCells", { file: name }));
}

export function checkRows(count: number, name: string): void {
  if (count > MAX_ROWS) throw new InputError(message("file.tooManyRows", { file: name }));
}
