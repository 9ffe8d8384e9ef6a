import { shorten } from "../records.ts";
import { type ColumnType, fits } from "./columns.ts";
import { normalTitle } from "./header.ts";
import { type Grid, type GridLine, isBlank, isUncalculated } from "./sheet.ts";

/** A filled line below the header that is not data. `header` is also a row of units or a repeat of the header. */
export interface PassedLine {
  row: number;
  kind: "note" | "header" | "total";
  text: string;
}

/** A column that the recipe uses, and where the grid has it. */
export interface UsedColumn {
  title: string;
  type: ColumnType;
  at: number;
}

const MOST_EXTRA_HEADERS = 4;
const KEYS_SAMPLED = 50;
const TOTAL =
  /^((grand |sub-? ?)?totals?|sum|(gesamt|zwischen)?summe|gesamt|total général|totale|totaal|razem|итого|[合总總小共]\s*[计計])\s*([:：(（].*)?$/i;
const NOTE = /^((notes?|remarks?|hinweis|备注|注|说明)\s*[:：]|[*#※]+\s|```)/i;
const UNIT =
  /^[([（]?(in )?(pcs?|pieces?|units?|ea(ch)?|qty|stk|stück|k?g|lbs?|[cm]?m|m?l|%|\p{Sc}|件|个|元|required|optional|[ymd]+([-/.][ymd]+){2})\.?[)\]）]?$/iu;
const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));

/** Separates a grid's data from the lines that people put around it. */
export function sortLines(grid: Grid, used: UsedColumn[], key: UsedColumn | undefined) {
  const lines: GridLine[] = [];
  const passed: PassedLine[] = [];
  const isFile = grid.headerRow !== undefined;
  const keyed = isFile && key && grid.lines.some(({ cells }) => !isBlank(cells[key.at])) ? key : undefined;
  const kindOf = ({ cells }: GridLine, at: number): PassedLine["kind"] | undefined => {
    if (isFile && repeatsHeader(cells, grid.header)) return "header";
    const isAtTop = isFile && lines.length === 0 && at < MOST_EXTRA_HEADERS;
    if (isAtTop && isExtraHeader(cells, grid.lines.slice(at + 1, at + KEYS_SAMPLED), used, keyed)) return "header";
    const name = keyed ? textOf(cells[keyed.at]) : "";
    if (keyed ? isBlank(cells[keyed.at]) : used.length > 0 && used.every(({ at }) => isBlank(cells[at]))) {
      return isTotal(cells) ? "total" : "note";
    }
    if (TOTAL.test(name)) return "total";
    return NOTE.test(name) ? "note" : undefined;
  };
  for (const [at, line] of grid.lines.entries()) {
    const kind = kindOf(line, at);
    if (kind)
      passed.push({ row: line.row, kind, text: shorten(line.cells.map(textOf).filter(Boolean).join(", "), 80) });
    else lines.push(line);
  }
  return { lines, passed };
}

export function isTotal(cells: unknown[]): boolean {
  return cells.some((cell) => TOTAL.test(textOf(cell)));
}

function textOf(cell: unknown): string {
  return typeof cell === "object" ? "" : String(cell ?? "").trim();
}

/** Joined exports and printed reports repeat their header. */
function repeatsHeader(cells: unknown[], header: string[]): boolean {
  return header.every((title, at) => title === textOf(cells[at]));
}

/**
 * Whether a row right under the header belongs to it: units, field codes, or the titles in another language.
 * A first product with a word for its quantity is not one, and must be refused like any other.
 */
function isExtraHeader(cells: unknown[], below: GridLine[], used: UsedColumn[], key: UsedColumn | undefined): boolean {
  const filled = used.filter(({ at }) => !isBlank(cells[at]));
  const typed = filled.filter(({ type }) => type !== "string");
  if (filled.some(({ at }) => isUncalculated(cells[at])) || typed.some(({ at, type }) => fits(cells[at], type)))
    return false;
  const echoes = ({ title, at }: UsedColumn): boolean =>
    normalTitle(cells[at]).includes(normalTitle(title.split(/[\s_]/).at(-1)));
  const isUnit = ({ at }: UsedColumn): boolean => UNIT.test(textOf(cells[at])) || CURRENCIES.has(textOf(cells[at]));
  const name = key ? textOf(cells[key.at]) : "";
  if (/\d/.test(name)) return false;
  if (key && normalTitle(name) === normalTitle(key.title)) return true;
  if (typed.length > 0 && typed.every((column) => isUnit(column) || echoes(column))) return true;
  if (!key || !name || filled.some(({ at }) => /\d/.test(textOf(cells[at])))) return false;
  const codes = below.filter((line) => /\d/.test(textOf(line.cells[key.at])));
  return codes.length >= Math.max(1, below.length * 0.6) && (typed.length > 0 || echoes(key));
}
