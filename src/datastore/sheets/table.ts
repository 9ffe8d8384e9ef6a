import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { type Column, type ColumnType, placeOf, refusal, typeColumn } from "./columns.ts";
import { redecoded } from "./encoding.ts";
import { type Doubtful, encodingProblem, isDoubtful, unmarkedProblem } from "./garbled.ts";
import { checkWidths, columnIndex, gridOfJson, gridOfTabs, missingFrom, normalTitle, noSuchColumn } from "./header.ts";
import type { TableOptions } from "./options.ts";
import { type PassedLine, sortLines, type UsedColumn } from "./passed.ts";
import {
  checkRows,
  type Grid,
  type GridLine,
  isBlank,
  isFormulaError,
  isSheet,
  isUncalculated,
  type Sheet,
} from "./sheet.ts";
import { sheetOfText } from "./text.ts";

export type { ColumnType };

export interface Line {
  /** The row's number, as a spreadsheet shows it. A list of objects counts from 1. */
  row: number;
  /** An empty cell is absent. */
  values: Record<string, unknown>;
}

export interface TypedTable {
  /** The file's name, or else the input's. */
  file: string;
  lines: Line[];
  passed: PassedLine[];
}

/**
 * The lines of a sheet, a list of objects or a CSV text, with the given columns under the given names.
 * With no columns given, all are kept, as they were written.
 */
export function typeTable(
  source: unknown,
  columns: Record<string, ColumnType> | undefined,
  options: TableOptions = {},
): TypedTable {
  const { file, lines, passed, columns: read } = readColumns(source, columns, options);
  const isTyped = Object.keys(columns ?? {}).length > 0;
  const values = read.map((column) =>
    isTyped ? typeColumn(column, column.type) : column.cells.map(({ value }) => value),
  );
  const lineAt = ({ row }: GridLine, at: number): Line =>
    lineOf(
      row,
      read.map(({ title }, column) => [title, values[column]?.[at]]),
    );
  return { file, lines: lines.map(lineAt), passed };
}

/** The first half of `typeTable`: finds the columns and the lines of data, and leaves the cells as they were written. */
export function readColumns(
  source: unknown,
  columns: Record<string, ColumnType> | undefined,
  options: TableOptions,
): Omit<TypedTable, "lines"> & { lines: GridLine[]; columns: (Column & UsedColumn)[] } {
  const { name = "The table" } = options;
  const given = typeof source === "string" ? sheetOfText(source, name) : source;
  const sheet = isSheet(given) ? redecoded(given, options) : undefined;
  const file = sheet?.name ?? name;
  const wanted = Object.entries(columns ?? {});
  const titles = wanted.map(([title]) => title);
  const grid = sheet ? gridOf(sheet, titles) : gridOfJson(given, titles, file);
  checkHeader(grid, titles, sheet, file, options);
  checkRows(grid.lines.length, file);

  const isTyped = wanted.length > 0;
  const used = isTyped
    ? wanted.map(([title, type]) => ({ title, type, at: columnIndex(grid, title, file) }))
    : allOf(grid);
  const key = used.find(({ title }) => options.key !== undefined && normalTitle(title) === normalTitle(options.key));
  const { lines, passed } = sortLines(grid, isTyped ? used : [], key);
  if (options.refuseEmpty && lines.length === 0) throw new InputError(message("file.empty", { file }));
  checkWidths(grid.header, lines, file);

  const read = used.map((column) => ({ ...options, ...column, file, cells: cellsOf(lines, column) }));
  checkReadable(read, sheet, options);
  return { file, lines, passed, columns: read };
}

/** A sheet's header: the row that has the first of the `sought` titles that any has, or else the likeliest. */
export function headerOf(given: Sheet, sought: string[], options: TableOptions): string[] {
  const sheet = redecoded(given, options);
  const grids = "tabs" in sheet ? sought.values().map((title) => ({ title, ...gridOf(sheet, [title]) })) : undefined;
  const grid = grids?.find(({ header, title }) => missingFrom(header, [title]).length === 0) ?? gridOf(sheet, []);
  checkHeader(grid, [], sheet, sheet.name, options);
  return grid.header;
}

/** A sheet as a list of objects, to look at before any recipe says what its columns are. Nothing in it is refused. */
export function recordsOfSheet(sheet: Sheet): Record<string, unknown>[] {
  const grid = gridOf(sheet, []);
  const titles = allOf(grid).map(({ title }) => title);
  return sortLines(grid, [], undefined).lines.map(
    ({ row, cells }) =>
      lineOf(
        row,
        cells.map((cell, at) => [titles[at] ?? `(column ${at + 1})`, tidy(cell)]),
      ).values,
  );
}

function gridOf(sheet: Sheet, wanted: string[]): Grid {
  return "tabs" in sheet ? gridOfTabs(sheet.tabs, wanted, sheet.name) : gridOfJson(sheet.json, wanted, sheet.name);
}

/** Every column, each under a name of its own. */
function allOf({ header }: Grid): UsedColumn[] {
  const taken = new Set<string>();
  return header.map((written, at) => {
    const title = written && !taken.has(written) ? written : `${written} (column ${at + 1})`.trim();
    taken.add(title);
    return { title, type: "string", at };
  });
}

function cellsOf(lines: GridLine[], { at }: UsedColumn): Column["cells"] {
  return lines.map(({ row, cells }) => ({ row, value: tidy(cells[at]) }));
}

/** A column that seems to be missing may only be in another encoding. */
function checkHeader(
  grid: Grid,
  wanted: string[],
  sheet: Sheet | undefined,
  file: string,
  options: TableOptions,
): void {
  const { header, headerRow: row = 1 } = grid;
  if (header.length === 0 && sheet?.original?.decoded === false) throw unmarkedProblem(sheet, options);
  const isComplete = header.length === 0 || missingFrom(header, wanted).length === 0;
  if (isComplete && wanted.length > 0) return;
  const doubtful = header.flatMap((value, column) =>
    isDoubtful(value, sheet)
      ? { place: message("cell.inHeader", { file, row, column: column + 1 }), row, column, value }
      : [],
  );
  if (doubtful.length > 0) throw encodingProblem(doubtful, sheet, options);
  if (!isComplete) throw noSuchColumn(file, header, wanted);
}

/** Refuses garbled text, but only in the cells that the recipe uses. */
function checkReadable(columns: (Column & UsedColumn)[], sheet: Sheet | undefined, options: TableOptions): void {
  const doubtful: Doubtful[] = [];
  for (const column of columns) {
    for (const cell of column.cells) {
      const { row, value } = cell;
      if (isUncalculated(value)) throw refusal(column, { row, value: value.uncalculated }, "cell.uncalculated");
      if (isDoubtful(value, sheet)) doubtful.push({ place: placeOf(column, cell), row, column: column.at, value });
    }
  }
  if (doubtful.length > 0) throw encodingProblem(doubtful, sheet, options);
}

function lineOf(row: number, cells: [string, unknown][]): Line {
  return { row, values: Object.fromEntries(cells.filter(([, value]) => value !== undefined)) };
}

/** Takes off what keeps a cell text in a spreadsheet: `'00123` and `="00123"`. The title `'90s jacket` stays whole. */
export function tidy(cell: unknown): unknown {
  if (isFormulaError(cell)) return undefined;
  if (typeof cell !== "string") return cell ?? undefined;
  const text = cell
    .replace(/^\p{Cf}+/u, "")
    .trim()
    .replace(/^="([^"]*)"$/, "$1")
    .replace(/^'(?=\s*[=+\-@＝＋－＠]|[^\s']*$|[\d\s.,:/-]+$)/, "");
  return isBlank(text) ? undefined : text;
}
