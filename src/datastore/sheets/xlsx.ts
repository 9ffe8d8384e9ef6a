import { unzipSync } from "fflate";
import { type Cell, colToLetter, readXlsx, readXml, streamXlsxRows, type Sheet as Worksheet } from "hucre";
import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { checkCells, FORMULA_ERROR, isBlank, type Tab, type Uncalculated } from "./sheet.ts";

const MAX_UNPACKED_BYTES = 100 * 1024 * 1024;
/** Excel keeps 15 digits of a number, and makes zeros of the rest. */
const SIXTEEN_DIGITS = 1e15;
/** By the format 00000, Excel shows the number 123 as the SKU 00123. */
const ZEROS = /^0{2,30}$/;

interface Contents {
  /** The tabs that hold cells, and not a chart. */
  worksheets: string[];
  /** The program that wrote the file did not work out its formulas, and asks the one that opens it to. */
  recalculates: boolean;
  /** Some format pads numbers with zeros. Only then are styles read, as they take much time and memory. */
  padsZeros: boolean;
}

export async function readWorkbook(bytes: Uint8Array, file: string): Promise<Tab[]> {
  try {
    const contents = contentsOf(bytes, file);
    const tabs = await readWorksheets(bytes, contents, file);
    return tabs.map((tab) => ({ name: tab.name, rows: rowsOf(tab, contents.recalculates, file) }));
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(message("file.damagedWorkbook", { file }));
  }
}

/** What the workbook's index says of it, which hucre does not report. */
function contentsOf(bytes: Uint8Array, file: string): Contents {
  let unpacked = 0;
  const parts = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (name.endsWith(".xml")) unpacked += originalSize;
      if (unpacked > MAX_UNPACKED_BYTES) throw new InputError(message("file.unpacksTooLarge", { file }));
      return name.endsWith(".rels") || /^([^/]+\/)?[^/]*(book|styles)[^/]*\.xml$/i.test(name);
    },
  });
  const elements = (path: string, rowTag: string): Record<string, unknown>[] =>
    parts[path] ? readXml(parts[path], { rowTag, attrPrefix: "", stripNamespaces: true }).data : [];
  const linked = (path: string, type: string): Record<string, unknown>[] =>
    elements(path, "Relationship").filter(({ Type }) => String(Type).endsWith(`/${type}`));

  const index = String(linked("_rels/.rels", "officeDocument")[0]?.Target).replace(/^\//, "");
  if (!parts[index]) throw new InputError(message("file.notAWorkbook", { file }));
  const ids = new Set(linked(index.replace(/[^/]+$/, "_rels/$&.rels"), "worksheet").map(({ Id }) => Id));
  const isWorksheet = (tab: Record<string, unknown>): boolean =>
    Object.entries(tab).some(([attribute, id]) => /(^|:)id$/.test(attribute) && ids.has(id));
  const formats = Object.keys(parts).flatMap((path) => (path.includes("styles") ? elements(path, "numFmt") : []));
  return {
    padsZeros: formats.some(({ formatCode }) => ZEROS.test(String(formatCode))),
    worksheets: elements(index, "sheet")
      .filter(isWorksheet)
      .map(({ name }) => String(name)),
    recalculates: elements(index, "calcPr").some(({ fullCalcOnLoad }) => /^(1|true)$/.test(String(fullCalcOnLoad))),
  };
}

/** hucre refuses a tab that spans 20 million cells, counting those that only have a colour. Such a tab is measured first. */
async function readWorksheets(bytes: Uint8Array, contents: Contents, file: string): Promise<Worksheet[]> {
  const { worksheets: names, padsZeros } = contents;
  const read = async (wanted: string[], range?: string): Promise<Worksheet[]> =>
    (await readXlsx(bytes, { sheets: ({ name }) => wanted.includes(name), readStyles: padsZeros, range })).sheets;
  return await read(names).catch(async () => {
    const tabs: Worksheet[] = [];
    for (const name of names) tabs.push(...(await read([name], await filledRange(bytes, name, file))));
    return tabs;
  });
}

async function filledRange(bytes: Uint8Array, sheet: string, file: string): Promise<string> {
  let [rows, columns] = [1, 1];
  for await (const { index, values } of streamXlsxRows(bytes, { sheet })) {
    const width = widthOf(values);
    if (width > 0) [rows, columns] = [index + 1, Math.max(columns, width)];
  }
  checkCells(rows * columns, file);
  return `A1:${colToLetter(columns - 1)}${rows}`;
}

function widthOf(cells: unknown[]): number {
  return cells.findLastIndex((cell) => !isBlank(cell)) + 1;
}

function rowsOf({ rows, cells, merges = [] }: Worksheet, recalculates: boolean, file: string): unknown[][] {
  const grid: unknown[][] = rows;
  for (const [row, values] of grid.entries()) {
    for (const [column, value] of values.entries()) {
      values[column] = cellOf(value, cells?.get(`${row},${column}`), recalculates);
    }
  }
  for (const merge of merges) spread(grid, merge);
  const height = grid.findLastIndex((values) => widthOf(values) > 0) + 1;
  const filled = grid.slice(0, height);
  const width = filled.reduce((widest, values) => Math.max(widest, widthOf(values)), 0);
  checkCells(height * width, file);
  return filled.map((values) => (values.length > width ? values.slice(0, width) : values));
}

/** A merged cell's value is in each row and column that it covers. A title or a note across a row stays one cell. */
function spread(
  rows: unknown[][],
  { startRow, endRow, startCol, endCol }: NonNullable<Worksheet["merges"]>[number],
): void {
  const first = rows[startRow] ?? [];
  const value = first[startCol];
  const isAlone = first.every((cell, at) => at === startCol || isBlank(cell));
  if (isBlank(value) || (isAlone && endCol > startCol)) return;
  for (const row of rows.slice(startRow, endRow + 1)) row.fill(value, startCol, endCol + 1);
}

function cellOf(value: unknown, details: Cell | undefined, recalculates: boolean): unknown {
  if (details?.type === "error") return FORMULA_ERROR;
  // Programs that cannot calculate save nothing for a formula, or 0.
  if (details?.formula !== undefined && (value === null || (recalculates && isPlaceholder(value)))) {
    return { uncalculated: `=${details.formula || "…"}` } satisfies Uncalculated;
  }
  if (typeof value === "number") return numberOf(value, details?.style?.numFmt);
  if (!(value instanceof Date)) return value;
  const wallClock = new Date(Math.round(value.getTime() / 1000) * 1000).toJSON()?.slice(0, 19) ?? "########";
  return wallClock.replace("T00:00:00", "");
}

function isPlaceholder(value: unknown): boolean {
  return value === 0 || value === "" || (value instanceof Date && value.getUTCFullYear() <= 1904);
}

function numberOf(value: number, format = ""): number | string {
  // A formula's result carries the noise of binary fractions, which Excel does not show.
  if (!Number.isInteger(value)) return Number(value.toPrecision(15));
  const mayBeRounded = value >= SIXTEEN_DIGITS && (value % 10 === 0 || !Number.isSafeInteger(value));
  if (mayBeRounded) return value.toExponential(5).toUpperCase();
  return ZEROS.test(format) && value >= 0 ? String(value).padStart(format.length, "0") : value;
}
