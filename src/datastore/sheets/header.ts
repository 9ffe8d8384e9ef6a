import { InputError } from "../../errors.ts";
import { isRecord } from "../../expressions/index.ts";
import { message } from "../../messages/index.ts";
import { fieldNames, listOf, recordLists } from "../records.ts";
import { checkCells, checkRows, type Grid, type GridLine, isBlank, type Tab } from "./sheet.ts";

const ROWS_SEARCHED = 50;

/** A column's title without its case and spacing, as titles are compared. */
export function normalTitle(name: unknown): string {
  return String(name ?? "")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\p{Cf}-]/gu, "");
}

export function missingFrom(header: unknown[], wanted: string[]): string[] {
  const names = new Set(header.map(normalTitle));
  return wanted.filter((column) => !names.has(normalTitle(column)));
}

export function noSuchColumn(file: string, header: string[], wanted: string[]): InputError {
  const found = listOf(header.filter(Boolean)) || "none";
  return new InputError(message("file.noColumn", { file, found, missing: listOf(missingFrom(header, wanted)) }));
}

/** Finds the index of a column that a recipe asks for by name. */
export function columnIndex({ header, lines }: Grid, column: string, file: string): number {
  const [index = -1, ...others] = header.flatMap((title, at) =>
    normalTitle(title) === normalTitle(column) ? [at] : [],
  );
  // Cells merged across make neighbouring columns with one title, of which the later ones add nothing.
  const isMerged = (at: number, nth: number): boolean =>
    at === index + nth + 1 && lines.every(({ cells }) => cells[at] === null || cells[at] === cells[index]);
  if (!others.every(isMerged)) throw new InputError(message("file.doubledColumn", { file, column }));
  return index;
}

export function gridOfJson(json: unknown, wanted: string[], name: string): Grid {
  const lists = recordLists(json).map(({ records }) => records);
  const records = lists.find((list) => missingFrom(fieldNames(list), wanted).length === 0) ?? lists[0];
  if (records?.length && records.every(Array.isArray)) return gridOfTabs([{ name, rows: records }], wanted, name);
  if (!records?.every(isRecord)) throw new InputError(`${name} must be a table: a file, or a list of objects.`);
  const all = fieldNames(records);
  if (records.length > 0 && missingFrom(all, wanted).length > 0) throw noSuchColumn(name, all, wanted);
  const names = new Set(wanted.map(normalTitle));
  const header = wanted.length > 0 ? all.filter((field) => names.has(normalTitle(field))) : all;
  checkRows(records.length, name);
  checkCells(header.length * records.length, name);
  const cellsOf = (record: Record<string, unknown>): unknown[] =>
    header.map((field) => (Object.hasOwn(record, field) ? record[field] : undefined));
  return { header, lines: records.map((record, at) => ({ row: at + 1, cells: cellsOf(record) })) };
}

/** The one tab that has the wanted columns. If none has, the first that is not empty. */
export function gridOfTabs(tabs: Tab[], wanted: string[], file: string): Grid {
  const grids = tabs
    .map((tab) => ({ tab: tab.name, ...gridOf(tab, wanted) }))
    .filter(({ header }) => header.length > 0);
  const fitting = grids.filter(({ header }) => missingFrom(header, wanted).length === 0);
  const filled = fitting.filter(({ lines }) => lines.length > 0);
  if (wanted.length > 0 && filled.length > 1) {
    throw new InputError(message("file.severalTabs", { file, tabs: listOf(filled.map(({ tab }) => tab)) }));
  }
  return filled[0] ?? fitting[0] ?? grids[0] ?? { header: [], lines: [] };
}

function gridOf({ rows }: Tab, wanted: string[]): Grid {
  const filled = rows.map((cells, at) => ({ row: at + 1, cells })).filter(({ cells }) => !cells.every(isBlank));
  const top = filled.slice(0, ROWS_SEARCHED);
  const { header, last } = namedHeader(top, wanted) ?? unnamedHeader(top);
  return { header, headerRow: top[last]?.row ?? 1, lines: filled.slice(last + 1) };
}

interface Header {
  header: string[];
  /** The index of its last row. */
  last: number;
}

const titlesOf = (line: GridLine | undefined): string[] =>
  (line?.cells ?? []).map((cell) => (isBlank(cell) ? "" : String(cell).trim()));

/** The first row that has the wanted columns, or else the first two rows that have them between them. */
function namedHeader(top: GridLine[], wanted: string[]): Header | undefined {
  if (wanted.length === 0) return undefined;
  const isWanted = (title: string): boolean => wanted.some((column) => normalTitle(column) === normalTitle(title));
  const single = top.map((line, last) => ({ header: titlesOf(line), last }));
  const double = top.slice(1).map((line, at) => ({
    header: stackedTitles(titlesOf(top[at]), titlesOf(line)).map((names) => names.find(isWanted) ?? names[0] ?? ""),
    last: at + 1,
  }));
  return [...single, ...double].find(({ header }) => missingFrom(header, wanted).length === 0);
}

/** With no columns to look for, a header has two rows where the second tells apart columns that the first does not. */
function unnamedHeader(top: GridLine[]): Header {
  const at = likelyHeader(top.map(({ cells }) => cells));
  const [upper, lower] = [titlesOf(top[at]), titlesOf(top[at + 1])];
  const isGrouped = lower.some(
    (title, i) => title && i > 0 && lower[i - 1] && (!upper[i] || upper[i] === upper[i - 1]),
  );
  const isSecondRow = isGrouped && top.length > at + 2 && !lower.some((title) => /\d/.test(title));
  if (!isSecondRow || (lower[0] && lower[0] !== upper[0])) return { header: upper, last: at };
  return { header: stackedTitles(upper, lower).map(([title = ""]) => title), last: at + 1 };
}

/** What each column of a two-row header may be called, fullest first: "Price Retail", "Retail", "Price". */
function stackedTitles(upper: string[], lower: string[]): string[][] {
  let group = "";
  return Array.from({ length: Math.max(upper.length, lower.length) }, (_, at) => {
    const own = lower[at] ?? "";
    // CSV has a merged title only in its first column.
    group = upper[at] || (own ? group : "");
    return group && own && group !== own ? [`${group} ${own}`, own, group] : [own || group];
  });
}

/** The first row of words that is about as wide as the table. A title above it is narrower. */
function likelyHeader(top: unknown[][]): number {
  const rows = top.map((cells) => cells.filter((cell) => !isBlank(cell)));
  const widest = Math.max(...rows.map((cells) => cells.length));
  const enough = Math.max(Math.min(widest, 2), widest * 0.6);
  const words = rows.findIndex((cells) => cells.length >= enough && cells.every((cell) => /\p{L}/u.test(String(cell))));
  const full = rows.findIndex((cells) => cells.length === widest);
  return words >= 0 && words < full ? words : full;
}

/** A separator inside a cell that has no quotes, as in `1,200`, moves every later value into the wrong column. */
export function checkWidths(header: string[], lines: GridLine[], file: string): void {
  const someFit = lines.some(({ cells }) => cells.length === header.length);
  const splitsNumber = (cells: unknown[]): boolean => /\d\n\d/.test(cells.join("\n"));
  const wide = lines.find(
    ({ cells }) =>
      cells.length > header.length && (!cells.slice(header.length).every(isBlank) || (someFit && splitsNumber(cells))),
  );
  if (!wide) return;
  const counts = { cells: wide.cells.length, columns: header.length };
  throw new InputError(message("file.wideRow", { file, row: wide.row, ...counts }));
}
