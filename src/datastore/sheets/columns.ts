import { type DateOrder, readDate } from "../../dates.ts";
import { InputError } from "../../errors.ts";
import { type Code, type Message, message } from "../../messages/index.ts";
import { shorten } from "../records.ts";
import { type DecimalMark, readNumber } from "./numbers.ts";
import { AmbiguousCell, type TableOptions } from "./options.ts";

export type ColumnType = "string" | "number" | "date" | "boolean";

export interface Column extends TableOptions {
  file: string;
  title: string;
  cells: Cell[];
}

export interface Cell {
  row: number;
  /** Undefined where the cell is empty. */
  value: unknown;
}

/** Two conventions for writing the same kind of value. */
interface Notation<Way extends string> {
  ways: [Way, Way];
  option: "decimal" | "dates";
  read(value: unknown): Record<Way, unknown>;
}

const NUMBERS: Notation<DecimalMark> = {
  ways: [".", ","],
  option: "decimal",
  read: (value) => (typeof value === "number" ? { ".": value, ",": value } : readNumber(textOf(value))),
};

const DATES: Notation<DateOrder> = {
  ways: ["dmy", "mdy"],
  option: "dates",
  read: (value) => readDate(textOf(value)),
};

const NO_VALUE = /^(#?n\/a|na|null|none|nan|not stocked)$/i;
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
      return readAll({ ...column, cells }, NUMBERS, column.decimal, column.remembered?.decimal);
    case "date":
      return readAll({ ...column, cells }, DATES, column.dates ?? dottedOrder(cells), column.remembered?.dates);
  }
}

/** Whether a cell could be a value of the type, under any convention. */
export function fits(value: unknown, type: ColumnType): boolean {
  const text = textOf(value);
  if (type === "string" || NO_VALUE.test(text)) return true;
  if (type === "boolean") return TRUE.test(text) || FALSE.test(text);
  return Object.values((type === "number" ? NUMBERS : DATES).read(value)).some((read) => read !== undefined);
}

/** A cell as text to parse. It is empty for a value too long or too nested to be a number or a date. */
function textOf(value: unknown): string {
  const text = typeof value === "object" ? "" : String(value ?? "");
  return text.length > LONGEST_VALUE ? "" : text;
}

/** Wherever dates are written with dots, the day comes first. */
function dottedOrder(cells: Cell[]): DateOrder | undefined {
  const texts = cells.map(({ value }) => textOf(value)).filter(Boolean);
  return texts.every((text) => /^\d\d?\. ?(0?\d|1[0-2])\./.test(text)) ? "dmy" : undefined;
}

export function placeOf({ file, title }: Column, { row }: Cell): Message {
  return message("cell.place", { file, row, column: title });
}

function about(column: Column, cell: Cell): Message["params"] {
  return { place: placeOf(column, cell), value: shorten(JSON.stringify(cell.value), 60) };
}

export function refusal(column: Column, cell: Cell, code: Code, params?: Message["params"]): InputError {
  return new InputError(message(code, { ...about(column, cell), ...params }));
}

function stringOf(column: Column, cell: Cell): string | undefined {
  const { value } = cell;
  if (value === undefined) return undefined;
  if (typeof value === "object") throw refusal(column, cell, "cell.notText");
  const rounded = typeof value === "number" ? value > Number.MAX_SAFE_INTEGER : ROUNDED_BY_EXCEL.test(String(value));
  if (rounded) throw refusal(column, cell, "cell.rounded");
  return String(value);
}

function booleanOf(column: Column, cell: Cell): boolean | undefined {
  if (cell.value === undefined) return undefined;
  if (!fits(cell.value, "boolean")) throw refusal(column, cell, "cell.notBoolean");
  return TRUE.test(textOf(cell.value));
}

function readAll<Way extends string>(
  column: Column,
  notation: Notation<Way>,
  stated: Way | undefined,
  remembered: Way | undefined,
): unknown[] {
  const { ways, option } = notation;
  const [one, other] = ways;
  const setting = (way: Way): string => `${column.name}.${option}=${way}`;
  const cells = column.cells.map((cell) => ({ cell, as: cell.value === undefined ? null : notation.read(cell.value) }));
  const possible = ways.filter((way) =>
    cells.every(({ as }) => !as || as[way] !== undefined || (as[one] ?? as[other]) === undefined),
  );
  const settled = stated ?? (possible.length === 1 ? possible[0] : undefined);
  return cells.map(({ cell, as }) => {
    if (!as) return undefined;
    const value = settled ? as[settled] : (as[one] ?? as[other]);
    if (value === undefined) {
      const rule = stated && (as[one] ?? as[other]) !== undefined ? setting(stated) : "none";
      throw refusal(column, cell, "cell.unreadable", { option, rule });
    }
    if (settled || value === (as[other] ?? value)) return value;
    if (remembered) return as[remembered];
    const text = message("cell.twoReadings", { ...about(column, cell), first: `${as[one]}`, second: `${as[other]}` });
    const choices = ways.map((way) => ({ value: way, label: String(as[way]) }));
    const typed = message("cell.stateReading", { question: text, first: setting(one), second: setting(other) });
    throw new AmbiguousCell(typed, { text, input: column.name, option, choices }, column.remembered !== undefined);
  });
}
