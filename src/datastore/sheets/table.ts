import { type ColumnType, type TableOptions, typeColumn } from "./columns.ts";
import { checkWidths, columnIndex, gridOfJson, gridOfTabs } from "./header.ts";
import { checkRows, type Grid, isBlank, isSheet, type Sheet } from "./sheet.ts";
import { sheetOfText } from "./text.ts";

export type { ColumnType };

export interface Line {
  /** As a spreadsheet numbers it; in a list of objects, from 1. */
  row: number;
  /** An empty cell is absent. */
  values: Record<string, unknown>;
}

/**
 * The lines of a sheet, a list of objects or a CSV text, with the given columns under the given names.
 * With no columns given, all are kept, as they were written.
 */
export function typeTable(
  source: unknown,
  columns: Record<string, ColumnType> | undefined,
  options: TableOptions,
): { lines: Line[] } {
  const table = typeof source === "string" ? sheetOfText(source, options.name) : source;
  const name = isSheet(table) ? table.name : options.name;
  const wanted = Object.entries(columns ?? {});
  const grid = gridOf(table, Object.keys(columns ?? {}), name);
  checkRows(grid.lines.length, name);
  checkWidths(grid, name);
  if (wanted.length === 0) return { lines: untypedLines(grid) };
  const typed = wanted.map(([title, type]) => {
    const at = columnIndex(grid, title, name);
    const cells = grid.lines.map(({ row, cells }) => ({ row, value: tidy(cells[at]) }));
    return { title, values: typeColumn({ ...options, file: name, title, cells }, type) };
  });
  const lines = grid.lines.map(({ row }, at) =>
    lineOf(
      row,
      typed.map(({ title, values }) => [title, values[at]]),
    ),
  );
  return { lines: lines.filter(({ values }) => Object.keys(values).length > 0) };
}

/** A sheet as a list of objects, to look at before any recipe says what its columns are. */
export function recordsOf(sheet: Sheet): Record<string, unknown>[] {
  return untypedLines(gridOf(sheet, [], sheet.name)).map(({ values }) => values);
}

function gridOf(table: unknown, wanted: string[], name: string): Grid {
  if (!isSheet(table)) return gridOfJson(table, wanted, name);
  return "tabs" in table ? gridOfTabs(table.tabs, wanted, name) : gridOfJson(table.json, wanted, name);
}

function untypedLines({ header, lines }: Grid): Line[] {
  const taken = new Set<string>();
  const titles = header.map((title, at) => {
    const unique = title && !taken.has(title) ? title : `${title} (column ${at + 1})`.trim();
    taken.add(unique);
    return unique;
  });
  return lines.map(({ row, cells }) =>
    lineOf(
      row,
      cells.map((cell, at) => [titles[at] ?? `(column ${at + 1})`, tidy(cell)]),
    ),
  );
}

function lineOf(row: number, cells: [string, unknown][]): Line {
  return { row, values: Object.fromEntries(cells.filter(([, value]) => value !== undefined)) };
}

/** Takes off what keeps a cell text in a spreadsheet: `'00123` and `="00123"`. The title `'90s jacket` stays whole. */
function tidy(cell: unknown): unknown {
  if (typeof cell !== "string") return cell ?? undefined;
  const text = cell
    .replace(/^\p{Cf}+/u, "")
    .trim()
    .replace(/^="([^"]*)"$/, "$1")
    .replace(/^'(?=\s*[=+\-@＝＋－＠]|[^\s']*$|[\d\s.,:/-]+$)/, "");
  return isBlank(text) ? undefined : text;
}
