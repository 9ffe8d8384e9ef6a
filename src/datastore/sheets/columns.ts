import { InputError } from "../../errors.ts";
import { shorten } from "../records.ts";
import { type DateOrder, readDate } from "./dates.ts";
import { type DecimalMark, readNumber } from "./numbers.ts";

export type ColumnType = "string" | "number" | "date" | "boolean";

export interface TableOptions {
  /** The name of the table input. */
  name: string;
  decimal?: DecimalMark | undefined;
  dates?: DateOrder | undefined;
}

interface Column extends TableOptions {
  file: string;
  title: string;
  cells: Cell[];
}

interface Cell {
  row: number;
  /** Undefined where the cell is empty. */
  value: unknown;
}

/** Two conventions for writing the same kind of value. */
interface Notation<Way extends string> {
  ways: [Way, Way];
  option: keyof TableOptions;
  read(value: unknown): Record<Way, unknown>;
  expected: string;
}

const NUMBERS: Notation<DecimalMark> = {
  ways: [".", ","],
  option: "decimal",
  read: (value) => (typeof value === "number" ? { ".": value, ",": value } : readNumber(textOf(value))),
  expected: "a number such as 1200.50",
};

const DATES: Notation<DateOrder> = {
  ways: ["dmy", "mdy"],
  option: "dates",
  read: (value) => readDate(textOf(value)),
  expected: "a date such as 2027-02-17",
};

const NO_VALUE = /^(#?n\/a|na|null|none|nan)$/i;
const TRUE = /^(true|yes|y|t|1|on|x|✓|wahr|ja|vrai|oui|verdadero|s[ií]|是)$/i;
const FALSE = /^(false|no|n|f|0|off|falsch|nein|faux|non|falso|否)$/i;
const ROUNDED_BY_EXCEL = /^\d([.,]\d+)?E\+\d\d$/;
const LONGEST_VALUE = 100;

/** The value of each cell of a column. The column is read as a whole, since one cell may settle how to read another. */
export function typeColumn(column: Column, type: ColumnType): unknown[] {
  if (type === "string") return column.cells.map((cell) => stringOf(column, cell));
  const cells = column.cells.map((cell) => (NO_VALUE.test(textOf(cell.value)) ? { ...cell, value: undefined } : cell));
  switch (type) {
    case "boolean":
      return cells.map((cell) => booleanOf(column, cell));
    case "number":
      return readAll({ ...column, cells }, NUMBERS, column.decimal);
    case "date":
      return readAll({ ...column, cells }, DATES, column.dates ?? dottedOrder(cells));
  }
}

/** Empty for what is too long or too nested to be a number or a date. */
function textOf(value: unknown): string {
  const text = typeof value === "object" ? "" : String(value ?? "");
  return text.length > LONGEST_VALUE ? "" : text;
}

/** Wherever dates are written with dots, the day comes first. */
function dottedOrder(cells: Cell[]): DateOrder | undefined {
  const texts = cells.map(({ value }) => textOf(value)).filter(Boolean);
  return texts.every((text) => /^\d\d?\. ?(0?\d|1[0-2])\./.test(text)) ? "dmy" : undefined;
}

function refusal({ file, title }: Column, { row, value }: Cell, problem: string): InputError {
  return new InputError(`${file}, row ${row}, column "${title}": ${shorten(JSON.stringify(value), 60)} ${problem}`);
}

function stringOf(column: Column, cell: Cell): string | undefined {
  if (cell.value === undefined) return undefined;
  if (typeof cell.value === "object") throw refusal(column, cell, "is not text.");
  if (!ROUNDED_BY_EXCEL.test(String(cell.value))) return String(cell.value);
  throw refusal(
    column,
    cell,
    "is a long code that a spreadsheet has rounded. Format the column as text and enter it again.",
  );
}

function booleanOf(column: Column, cell: Cell): boolean | undefined {
  if (cell.value === undefined) return undefined;
  const text = textOf(cell.value);
  if (TRUE.test(text) || FALSE.test(text)) return TRUE.test(text);
  throw refusal(column, cell, "is neither true nor false. Correct it, or leave the cell empty.");
}

function readAll<Way extends string>(column: Column, notation: Notation<Way>, stated: Way | undefined): unknown[] {
  const { ways, option, expected } = notation;
  const [one, other] = ways;
  const setting = `${column.name}.${option}`;
  const cells = column.cells.map((cell) => ({ cell, as: cell.value === undefined ? null : notation.read(cell.value) }));
  const possible = ways.filter((way) =>
    cells.every(({ as }) => !as || as[way] !== undefined || (as[one] ?? as[other]) === undefined),
  );
  const settled = stated ?? (possible.length === 1 ? possible[0] : undefined);
  return cells.map(({ cell, as }) => {
    if (!as) return undefined;
    const value = settled ? as[settled] : (as[one] ?? as[other]);
    if (value === undefined) {
      const rule = stated && (as[one] ?? as[other]) !== undefined ? ` under "${setting}=${stated}"` : "";
      throw refusal(column, cell, `is not ${expected}${rule}. Correct it, or leave the cell empty.`);
    }
    if (settled || value === (as[other] ?? value)) return value;
    const remedy = `Add the input "${setting}=${one}" for the first or "${setting}=${other}" for the second.`;
    throw refusal(column, cell, `could be ${as[one]} or ${as[other]}. Which is it? ${remedy}`);
  });
}
