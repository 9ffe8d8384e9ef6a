import { InputError } from "../../errors.ts";
import type { Cell } from "./inside/text.ts";
import { quote } from "./lines.ts";
import type { View } from "./view.ts";
import type { Handle } from "./world.ts";

export interface Table {
  columns: string[];
  /** Every value is the text that the cell shows. */
  rows: Record<string, string>[];
}

const WIDEST_SPAN = 100;

/** Repeats a cell in every place that it spans. */
function spread(rows: Cell[][]): Cell[][] {
  const grid: Cell[][] = rows.map(() => []);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of row) {
      while (grid[top]?.[left]) left++;
      const across = Math.min(cell.across, WIDEST_SPAN);
      for (const covered of grid.slice(top, top + cell.down)) {
        for (let column = left; column < left + across; column++) covered[column] = cell;
      }
      left += across;
    }
  }
  return grid;
}

function columnNames(head: Cell[][], width: number): string[] {
  const names: string[] = [];
  for (let column = 0; column < width; column++) {
    const words = new Set(head.map((row) => row[column]?.text).filter(Boolean));
    const name = [...words].join(" ") || `column ${column + 1}`;
    let unique = name;
    for (let count = 2; names.includes(unique); count++) unique = `${name} ${count}`;
    names.push(unique);
  }
  return names;
}

/** Rows as objects under the names of their columns. A column with links gets a second one, `NAME link`. */
function tableOf(cells: Cell[][]): Table {
  const grid = spread(cells).filter((row) => row.length > 0);
  const firstData = grid.findIndex((row) => row.some((cell) => !cell.heading && cell.text !== ""));
  const headRows = firstData < 0 ? grid.length : firstData;
  const width = grid.reduce((widest, row) => Math.max(widest, row.length), 0);
  const columns = columnNames(grid.slice(0, headRows), width);
  // One cell across the whole table is a group's title or a note, not a row of data.
  const isData = (row: Cell[]): boolean =>
    !row.every((cell) => cell.heading) && (width === 1 || row[0] !== row[width - 1]);
  const rows = grid
    .slice(headRows)
    .filter(isData)
    .map((row) =>
      columns.flatMap((name, column): [string, string][] => {
        const { text = "", link } = row[column] ?? {};
        return link
          ? [
              [name, text],
              [`${name} link`, link],
            ]
          : [[name, text]];
      }),
    );
  return { columns, rows: rows.map((entries) => Object.fromEntries(entries)) };
}

/** The table in or around `scope`; with none, the page's longest, and a line on each of the others. */
export async function readTable(view: View, scope?: Handle): Promise<Table & { others: string[] }> {
  await view.discover();
  const grids = scope
    ? (await scope.world.call("grids", scope.id)).map((grid) => ({ ...grid, world: scope.world }))
    : await view.frames.each(async (world) => (await world.call("grids", null)).map((grid) => ({ ...grid, world })));
  const [longest, ...others] = grids.sort((a, b) => b.rows.length - a.rows.length);
  if (!longest)
    throw new InputError(`There is no table ${scope ? "at that element" : "on this page"}. Read its text instead.`);
  return {
    ...tableOf(longest.rows),
    others: others.map((grid) => `- table ${quote(grid.name)} [ref=e${view.refOf(grid)}]: ${grid.rows.length} rows`),
  };
}
