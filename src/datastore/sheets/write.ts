import { csvHeader, csvLine } from "../csv.ts";

export type SheetFormat = "xlsx" | "csv";
export type CellValue = string | number | boolean | null;

export interface WrittenColumn {
  title: string;
  /** A workbook's number format. `@` keeps what is typed into the column as text. */
  format?: string;
}

/** Excel refuses a workbook that has a longer cell. */
export const LONGEST_CELL = 32_767;
const LINES_MEASURED = 200;
const WIDEST = 48;

export async function writeSheet(
  format: SheetFormat,
  columns: WrittenColumn[],
  lines: CellValue[][],
): Promise<Uint8Array | string> {
  if (format === "csv") return csvHeader(columns.map(({ title }) => title)) + lines.map(csvLine).join("");
  const { writeXlsx } = await import("hucre/xlsx");
  const widthOf = (title: string, at: number): number => {
    const texts = [title, ...lines.slice(0, LINES_MEASURED).map((cells) => String(cells[at] ?? ""))];
    return Math.min(WIDEST, 3 + Math.max(...texts.map((text) => Bun.stringWidth(text.slice(0, WIDEST)))));
  };
  // In a workbook, _x000D_ is an escape. hucre writes such a text as it is.
  const escaped = (text: string): string => text.replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_");
  const fitted = (cell: CellValue): CellValue =>
    typeof cell === "string" ? escaped(cell.slice(0, LONGEST_CELL).toWellFormed()) : cell;
  const sheet = {
    name: "Export",
    columns: columns.map(({ title, format }, at) => ({
      header: title,
      key: String(at),
      width: widthOf(title, at),
      numFmt: format,
    })),
    data: lines.map((cells) => Object.fromEntries(cells.map(fitted).entries())),
    freezePane: { rows: 1 },
  };
  return await writeXlsx({ sheets: [sheet] });
}
