import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";

interface Dialect {
  delimiter: string;
  newline: string;
}

/**
 * Refuses a quoted cell that has swallowed whole lines. Programs that never quote write `"Trail pack` on one line and
 * `Jacket 40"` on a later one; that is valid CSV, in which the first product gets the last one's values.
 */
export function checkStrayQuotes(rows: string[][], dialect: Dialect, file: string): void {
  let line = 1;
  for (const cells of rows) {
    for (const [column, cell] of cells.entries()) {
      if (!cell.includes(dialect.newline)) continue;
      const pieces = cell.split(dialect.newline).map((piece) => piece.trimEnd().split(dialect.delimiter));
      const end = line + pieces.length - 1;
      if (areRows(pieces, cells, column, dialect)) {
        throw new InputError(message("file.strayQuote", { file, line, end }));
      }
      line = end;
    }
    line++;
  }
}

/** Whether the cell's first and last lines, with the cells around them, make two whole rows of one kind. */
function areRows(pieces: string[][], cells: string[], column: number, { delimiter }: Dialect): boolean {
  const first = [...cells.slice(0, column), ...(pieces[0] ?? [])];
  const last = [...(pieces.at(-1) ?? []), ...cells.slice(column + 1)];
  if (cells.length < 2 || last.length < cells.length) return false;
  // A description may hold commas on each of its lines, but hardly tabs.
  if (delimiter === "\t" && first.length >= cells.length) return true;
  const alike = (one = "", other = ""): boolean => /\d/.test(one) && shapeOf(one) === shapeOf(other);
  return column > 0 ? alike(first[0], last[0]) : first.length >= cells.length && alike(first.at(-1), last.at(-1));
}

/** `BAC-00001` and `TEN-2` have one shape. */
function shapeOf(cell: string): string {
  return cell
    .trim()
    .replace(/\p{L}+/gu, "a")
    .replace(/\d+/g, "0");
}
