import { readSheet, writeSheet } from "../../src/datastore/index.ts";

export type Line = Record<string, any>;

/** A file's lines, by its header. */
export async function linesOf(content: Uint8Array): Promise<Line[]> {
  const [header, ...rows] = ((await readSheet(content, "export")) as any).tabs[0].rows;
  const filled = rows.filter((cells) => cells.some(Boolean));
  return filled.map((cells) =>
    Object.fromEntries(
      header.map((title, at) => [
        title.trim(),
        typeof cells[at] === "string" ? cells[at].replace(/\r$/, "") : cells[at],
      ]),
    ),
  );
}

/** A file with the columns of the first line. */
export function fileOf(format: "csv" | "xlsx", lines: Line[]) {
  const titles = Object.keys(lines[0]!);
  const cells = lines.map((line) => titles.map((title) => line[title] ?? null));
  return writeSheet(
    format,
    titles.map((title) => ({ title })),
    cells,
  );
}

export const without = (lines: Line[], ...titles: string[]) =>
  lines.map((line) => Object.fromEntries(Object.entries(line).filter(([title]) => !titles.includes(title))));
