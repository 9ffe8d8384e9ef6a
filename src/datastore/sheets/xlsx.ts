import { strFromU8, strToU8, Unzip, UnzipInflate, type Unzipped, unzipSync, zipSync } from "fflate";
import readExcelFile from "read-excel-file/universal";
import { InputError, messageOf } from "../../errors.ts";
import { checkCells, type Tab } from "./sheet.ts";

const MAX_UNPACKED_BYTES = 100 * 1024 * 1024;
/** Unpacks to 16 MB at most. */
const CHUNK_BYTES = 16 * 1024;

export async function readWorkbook(bytes: Uint8Array, name: string): Promise<Tab[]> {
  try {
    const files = unpack(bytes, name);
    const widths = paddedStyles(strFromU8(files["xl/styles.xml"] ?? new Uint8Array()));
    let cells = 0;
    for (const [path, content] of Object.entries(files)) {
      const xml = strFromU8(content);
      cells += areaOf(xml);
      checkCells(cells, name);
      if (widths.some(Boolean)) files[path] = strToU8(withZeros(xml, widths));
    }
    const tabs = await readExcelFile(new Blob([zipSync(files, { level: 0 })]));
    return tabs.map(({ sheet, data }) => ({ name: sheet, rows: data.map((row) => row.map(cellOf)) }));
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${name} cannot be read as a workbook (${messageOf(error)}). Save it again as .xlsx or CSV.`);
  }
}

function unpack(bytes: Uint8Array, name: string): Unzipped {
  const isXml = (path: string): boolean => /\.(xml|rels)$/.test(path);
  const check = (size: number): void => {
    if (size > MAX_UNPACKED_BYTES) throw new InputError(`${name} unpacks to more than 100 MB. Split it.`);
  };
  // An archive may understate its sizes, so it is first unpacked in small steps, only to be measured.
  let measured = 0;
  const stream = new Unzip((file) => {
    file.ondata = (_error, chunk) => {
      measured += chunk?.length ?? 0;
    };
    if (isXml(file.name)) file.start();
  });
  stream.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES) {
    stream.push(bytes.subarray(at, at + CHUNK_BYTES));
    check(measured);
  }
  let stated = 0;
  return unzipSync(bytes, {
    filter(file) {
      if (isXml(file.name)) stated += file.originalSize;
      check(stated);
      return isXml(file.name);
    },
  });
}

/** The parser fills the whole rectangle up to the last row, and the last column that has a value. */
function areaOf(xml: string): number {
  let rows = 0;
  let columns = 1;
  for (const [, tag, letters = "", row, empty] of xml.matchAll(
    /<(?:\w+:)?(c|row)\s(?:[^<>]*?\s)?r=["']([A-Z]*)(\d+)["'][^<>]*?(\/?)>/g,
  )) {
    rows = Math.max(rows, Number(row));
    if (tag === "c" && !empty) columns = Math.max(columns, columnNumber(letters));
  }
  return rows * columns;
}

function columnNumber(letters: string): number {
  return [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
}

/** For each cell style, the digits of a format such as `00000`, by which Excel shows the number 123 as the SKU 00123. */
function paddedStyles(styles: string): (number | undefined)[] {
  const formatOf = (tag: string): string | undefined => /numFmtId="(\d+)"/.exec(tag)?.[1];
  const formats = styles.match(/<numFmt\s[^<>]*>/g) ?? [];
  const widths = new Map(formats.map((tag) => [formatOf(tag), /formatCode="(0{2,30})"/.exec(tag)?.[1]?.length]));
  const cellStyles = styles.slice(styles.indexOf("<cellXfs")).match(/<xf\b[^<>]*>/g) ?? [];
  return cellStyles.map((tag) => widths.get(formatOf(tag)));
}

/** The parser gives no formats, so such numbers become text before it sees them. */
function withZeros(xml: string, widths: (number | undefined)[]): string {
  return xml.replace(/<c(\s[^<>]*)><v>(\d+)<\/v>/g, (cell, attributes: string, digits: string) => {
    const width = widths[Number(/\ss="(\d+)"/.exec(attributes)?.[1])];
    const untyped = attributes.replace(' t="n"', "");
    return width && !untyped.includes(" t=") ? `<c${untyped} t="str"><v>${digits.padStart(width, "0")}</v>` : cell;
  });
}

function cellOf(cell: unknown): unknown {
  // A formula's result carries the noise of binary fractions, which Excel does not show.
  if (typeof cell === "number") return Number.isInteger(cell) ? cell : Number(cell.toPrecision(15));
  if (!(cell instanceof Date)) return cell;
  const wallClock = new Date(Math.round(cell.getTime() / 1000) * 1000).toISOString().slice(0, 19);
  return wallClock.replace("T00:00:00", "");
}
