import { readDate } from "../../dates.ts";
import { type Column, typeColumn } from "./columns.ts";
import { readNumber } from "./numbers.ts";
import type { UsedColumn } from "./passed.ts";
import { type GridLine, isFormulaError } from "./sheet.ts";
import { tidy } from "./table.ts";
import { type CellValue, LONGEST_CELL } from "./write.ts";

/**
 * What became of a cell. An `edited` one with no value was emptied. A `spoilt` one differs, but by a program's doing:
 * a formula that failed, or a code that was taken for a number.
 */
export type CellChange = { kind: "kept" | "spoilt" } | { kind: "edited"; value: unknown };

/** What an export wrote into a cell, and whether that was in a CSV file, which has no way to mark a code as text. */
export interface Written {
  cell: CellValue;
  inCsv: boolean;
}

const KEPT = { kind: "kept" } as const;
const SPOILT = { kind: "spoilt" } as const;
const ERROR_TEXT = /^(#(N\/A|NV|(REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC|WERT|BEZUG)!|NAME\?|#+)|Err:\d{3})$/;
const TAKEN_FOR_A_DATE =
  /^(\d{1,4}([-/]\d{1,4}){1,2}|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[- ]?\d{1,4})$/i;
const SHORT_DATE = /^(\d\d?[-. ]+\p{L}{3,4}|\p{L}{3,4}[- ]\d\d|\d\d?月\d\d?日)$/u;
const SCIENTIFIC = /^\d(?:[.,](\d+))?E\+\d+$/i;

/** Compares each cell of a column with what was `written` there. Where nothing was, every filled cell is an edit. */
export function cellChanges(
  column: Column & UsedColumn,
  lines: GridLine[],
  written: (Written | undefined)[],
): CellChange[] {
  const settled = column.cells.map(({ value }, at): CellChange | undefined => {
    const [raw, old] = [lines[at]?.cells[column.at], written[at]];
    // A line that ends early has not had its last cells emptied.
    if (raw === undefined || (old ? isSame(column, value, old.cell) : value === undefined && !isFormulaError(raw)))
      return KEPT;
    if (isFormulaError(raw) || ERROR_TEXT.test(String(value))) return SPOILT;
    return old && column.type !== "date" && isRewritten(value, old) ? SPOILT : undefined;
  });
  // A list in a JSON file is no text to be read.
  const isOpen = (value: unknown, at: number): boolean => !settled[at] && typeof value !== "object";
  const cells = column.cells.map(({ row, value }, at) => ({ row, value: isOpen(value, at) ? value : undefined }));
  const shown = notationShown(column, written);
  const remembered = shown ? { ...column.remembered, ...shown } : column.remembered;
  const typed = typeColumn({ ...column, cells, remembered }, column.type);
  return column.cells.map(({ value }, at) => {
    if (settled[at]) return settled[at];
    if (typeof value === "object") return { kind: "edited", value };
    const isNoValue = typed[at] === undefined && value !== undefined;
    return isNoValue ? (written[at] ? SPOILT : KEPT) : { kind: "edited", value: typed[at] };
  });
}

/** Whether a cell still says what was written, in whatever notation a spreadsheet has saved it. */
function isSame({ type }: UsedColumn, value: unknown, written: CellValue): boolean {
  if (textOf(value) === textOf(tidy(written))) return true;
  return (type === "number" || type === "date") && waysToRead(type, value, written).length > 0;
}

/** The notations in which a cell reads as the value that was written. */
function waysToRead(type: "number" | "date", value: unknown, written: CellValue): string[] {
  if (value === undefined || typeof value === "object" || written === null) return [];
  const text = String(value).slice(0, 100);
  if (type === "number") {
    const readings = typeof value === "number" ? { ".": value, ",": value } : readNumber(text);
    // Spreadsheets keep 15 digits, and save about 10 to CSV.
    const isNear = (number: number | undefined): boolean =>
      number === written || (!Number.isInteger(written) && Math.abs(Number(number) / Number(written) - 1) < 1e-9);
    return Object.entries(readings).flatMap(([way, number]) => (isNear(number) ? way : []));
  }
  const old = readDate(String(written)).dmy;
  const hasSeconds = /:\d\d:\d\d/.test(text);
  const isThen = (date: string | undefined): boolean =>
    date !== undefined && (date === old || (!hasSeconds && date.slice(0, 16) === old?.slice(0, 16)));
  return Object.entries(readDate(text)).flatMap(([way, date]) => (isThen(date) ? way : []));
}

/** The cells that nobody edited show how the file spells numbers and dates. */
function notationShown({ type, cells }: Column & UsedColumn, written: (Written | undefined)[]): Column["remembered"] {
  if (type !== "number" && type !== "date") return undefined;
  const ways = new Set<string>();
  for (const [at, { value }] of cells.entries()) {
    const [way, another] = typeof value === "string" ? waysToRead(type, value, written[at]?.cell ?? null) : [];
    if (way && !another) ways.add(way);
  }
  const [way] = ways;
  if (ways.size !== 1) return undefined;
  return way === "." || way === "," ? { decimal: way } : { dates: way === "dmy" ? "dmy" : "mdy" };
}

/** Whether a cell is what a spreadsheet makes of the written one by merely opening and saving the file. */
export function isRewritten(value: unknown, { cell, inCsv }: Written): boolean {
  const [now, then] = [textOf(value), textOf(tidy(cell))];
  if (now === "" || then === "") return false;
  if (then.length > LONGEST_CELL && now.length <= LONGEST_CELL) return now.slice(0, 1000) === then.slice(0, 1000);
  const rounded = SCIENTIFIC.exec(now);
  if (rounded)
    return (
      Number(then).toExponential(rounded[1]?.length ?? 0) ===
      Number(now.replace(",", ".")).toExponential(rounded[1]?.length ?? 0)
    );
  if (typeof cell !== "string") return false;
  if (now.includes("?") && isWithoutLetters(now, then)) return true;
  if (!inCsv && typeof value === "string") return false;
  if (/^(true|false)$/i.test(then)) return now.toLowerCase() === then.toLowerCase();
  if (/^[+-]?[\d.]+(e[+-]?\d+)?$/i.test(then) && Number.isFinite(Number(then))) {
    const kept = String(Number(Number(then).toPrecision(15)));
    // Past its 15th digit Excel cuts a number off, and LibreOffice rounds it.
    return [kept, `${kept}.0`, kept.replace(".", ","), then.replace(/(?<=^\d{15}\d*)\d/g, "0")].includes(now);
  }
  if (readDate(then.slice(0, 100)).dmy) return waysToRead("date", now, then).length > 0;
  const shapeOf = (text: string): string => text.replace(/\d+/g, "9").replace(/\p{L}+/gu, "a");
  const isDate = SHORT_DATE.test(now) || Object.values(readDate(now.slice(0, 100))).some(Boolean);
  return TAKEN_FOR_A_DATE.test(then) && isDate && shapeOf(now) !== shapeOf(then);
}

/** Saved in an encoding that lacks some of its letters, a text has a ? for each. */
function isWithoutLetters(now: string, then: string): boolean {
  const isLost = (letter: string, at: number): boolean => letter === "?" && then.charCodeAt(at) > 127;
  return now.length === then.length && now.split("").every((letter, at) => letter === then[at] || isLost(letter, at));
}

/** Without what files lose or change of a text: line ends, control characters, no-break spaces and how accents are composed. */
function textOf(value: unknown): string {
  const text = typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/[^\P{Cc}\n]/gu, "")
    .replaceAll("\u00a0", " ")
    .normalize();
}
