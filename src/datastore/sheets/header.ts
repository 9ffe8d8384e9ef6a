import { InputError } from "../../errors.ts";
import { isRecord } from "../../expressions/index.ts";
import { fieldNames, listOf, recordLists } from "../records.ts";
import { checkCells, checkRows, type Grid, isBlank, type Tab } from "./sheet.ts";

const ROWS_SEARCHED = 50;

/** Headers compare without their case and spacing. */
function normal(name: unknown): string {
  return String(name ?? "")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_\p{Cf}-]/gu, "");
}

function missingFrom(header: unknown[], wanted: string[]): string[] {
  const names = new Set(header.map(normal));
  return wanted.filter((column) => !names.has(normal(column)));
}

function noSuchColumn(name: string, header: string[], wanted: string[]): InputError {
  const found = listOf(header.filter(Boolean)) || "none";
  const missing = listOf(missingFrom(header, wanted));
  return new InputError(`${name} has no column ${missing}. It has ${found}. Rename one, or change the recipe.`);
}

/** Where a wanted column is. */
export function columnIndex({ header }: Grid, column: string, name: string): number {
  const [index, another] = header.flatMap((title, at) => (normal(title) === normal(column) ? [at] : []));
  if (another !== undefined) throw new InputError(`${name} has two columns called "${column}". Rename or remove one.`);
  return index ?? -1;
}

export function gridOfJson(json: unknown, wanted: string[], name: string): Grid {
  const lists = recordLists(json).map(({ records }) => records);
  const records = lists.find((list) => missingFrom(fieldNames(list), wanted).length === 0) ?? lists[0];
  if (records?.length && records.every(Array.isArray)) return gridOfTabs([{ name, rows: records }], wanted, name);
  if (!records?.every(isRecord)) throw new InputError(`${name} must be a table: a file, or a list of objects.`);
  const all = fieldNames(records);
  if (records.length > 0 && missingFrom(all, wanted).length > 0) throw noSuchColumn(name, all, wanted);
  const names = new Set(wanted.map(normal));
  const header = wanted.length > 0 ? all.filter((field) => names.has(normal(field))) : all;
  checkRows(records.length, name);
  checkCells(header.length * records.length, name);
  const cellsOf = (record: Record<string, unknown>): unknown[] =>
    header.map((field) => (Object.hasOwn(record, field) ? record[field] : undefined));
  return { header, lines: records.map((record, at) => ({ row: at + 1, cells: cellsOf(record) })) };
}

/** The one tab that has the wanted columns; with none wanted, the first that is not empty. */
export function gridOfTabs(tabs: Tab[], wanted: string[], name: string): Grid {
  const grids = tabs
    .map((tab) => ({ tab: tab.name, ...gridOf(tab, wanted) }))
    .filter(({ header }) => header.length > 0);
  const [first] = grids;
  if (!first) return { header: [], lines: [] };
  const fitting = grids.filter(({ header }) => missingFrom(header, wanted).length === 0);
  const filled = fitting.filter(({ lines }) => lines.length > 0);
  if (wanted.length > 0 && filled.length > 1) {
    const names = listOf(filled.map(({ tab }) => tab));
    throw new InputError(
      `${name} has these columns on several tabs (${names}). Save the right one as a file of its own.`,
    );
  }
  const grid = filled[0] ?? fitting[0];
  if (!grid) throw noSuchColumn(name, first.header, wanted);
  return grid;
}

function gridOf({ rows }: Tab, wanted: string[]): Grid {
  const filled = rows.map((cells, at) => ({ row: at + 1, cells })).filter(({ cells }) => !cells.every(isBlank));
  const top = filled.slice(0, ROWS_SEARCHED).map(({ cells }) => cells);
  const named = wanted.length > 0 ? top.findIndex((cells) => missingFrom(cells, wanted).length === 0) : -1;
  const at = named >= 0 ? named : likelyHeader(top);
  const header = (top[at] ?? []).map((cell) => String(cell ?? "").trim());
  // Joined exports and printed reports repeat their header.
  const repeats = (cells: unknown[]): boolean => header.every((title, i) => title === String(cells[i] ?? "").trim());
  return { header, lines: filled.slice(at + 1).filter(({ cells }) => !repeats(cells)) };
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
export function checkWidths({ header, lines }: Grid, name: string): void {
  const someFit = lines.some(({ cells }) => cells.length === header.length);
  const splitsNumber = (cells: unknown[]): boolean => /\d\n\d/.test(cells.join("\n"));
  const wide = lines.find(
    ({ cells }) =>
      cells.length > header.length && (!cells.slice(header.length).every(isBlank) || (someFit && splitsNumber(cells))),
  );
  if (!wide) return;
  const counts = `${wide.cells.length} cells, but the header has ${header.length}`;
  throw new InputError(`${name}, row ${wide.row} has ${counts}. Put quotes around a value that holds the separator.`);
}
