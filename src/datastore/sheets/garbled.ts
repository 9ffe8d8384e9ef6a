import { InputError } from "../../errors.ts";
import { type Message, message } from "../../messages/index.ts";
import { shorten } from "../records.ts";
import { AmbiguousCell, type TableOptions } from "./options.ts";
import type { Sheet } from "./sheet.ts";
import { sheetOfText } from "./text.ts";

/** The encodings that people are offered, by their labels. Any other can be typed. */
const LIKELY = {
  gbk: "GBK",
  big5: "Big5",
  shift_jis: "Shift-JIS",
  "windows-1250": "Windows-1250",
  "windows-1251": "Windows-1251",
  "windows-1252": "Windows-1252",
  "utf-8": "UTF-8",
};
const CELLS_COMPARED = 200;
const LONGEST_READING = 24;

/** A cell that a plan needs, and that may not read as its author wrote it. */
export interface Doubtful {
  place: Message;
  row: number;
  /** Counted from 0. */
  column: number;
  value: string;
}

/** In a file that did not decode, even a cell that looks like UTF-8 may be so by chance. */
export function isDoubtful(cell: unknown, sheet: Sheet | undefined): cell is string {
  if (typeof cell !== "string") return false;
  return sheet?.original?.decoded === false ? /\P{ASCII}/u.test(cell) : cell.includes("\uFFFD");
}

/** Asks which reading of a cell is right. Where no encoding could help, or no input could state one, it refuses. */
export function encodingProblem(cells: Doubtful[], sheet: Sheet | undefined, options: TableOptions): InputError {
  const best = sheet && options.name ? mostTelling(cells.slice(0, CELLS_COMPARED), sheet) : undefined;
  if (best && best.choices.length > 0) return question(best.place, best.choices, options);
  const { place, value = "" } = cells[0] ?? {};
  return new InputError(message("cell.garbled", { place, value: shorten(JSON.stringify(value), 60) }));
}

/** The error for a file of which not even the header can be read: UTF-16 with no byte-order mark. */
export function unmarkedProblem({ name, original }: Sheet, options: TableOptions): InputError {
  const start = Buffer.from(original?.base64 ?? "", "base64").subarray(0, 200);
  const value = start[0] === 0 ? "utf-16be" : "utf-16le";
  const [reading = ""] = new TextDecoder(value).decode(start).split(/[\r\n]/);
  const place = message("cell.inHeader", { file: name, row: 1, column: 1 });
  if (!options.name) return new InputError(message("cell.garbled", { place, value: JSON.stringify(reading) }));
  return question(place, [{ value, label: `${shorten(reading, LONGEST_READING)} (UTF-16)` }], options);
}

type Choices = AmbiguousCell["question"]["choices"];

function question(place: Message, choices: Choices, options: TableOptions): InputError {
  const text = message("cell.whichEncoding", { place });
  const readings = choices.map(({ label, value }) => `"${options.name}.encoding=${value}" → ${label}`).join("; ");
  const typed = message("cell.stateEncoding", { question: text, readings });
  // An answer would not override the encoding that was stated.
  if (options.encoding) return new InputError(typed);
  return new AmbiguousCell(
    typed,
    { text, input: options.name, option: "encoding", choices },
    options.remembered !== undefined,
  );
}

/** The cell whose readings differ most, under the encodings in which all the cells decode. */
function mostTelling(cells: Doubtful[], { original, name }: Sheet): { place: Message; choices: Choices } | undefined {
  // Latin-1 makes one character of each byte, so a cell's text gives back its bytes.
  const raw = original && sheetOfText(Buffer.from(original.base64, "base64").toString("latin1"), name);
  const rows = raw && "tabs" in raw ? raw.tabs[0]?.rows : undefined;
  if (!rows) return undefined;
  const bytes = cells.map(({ row, column }) => Buffer.from(String(rows[row - 1]?.[column] ?? ""), "latin1"));
  const fitting = Object.entries(LIKELY).flatMap(([value, title]) => {
    const texts = bytes.map((cell) => new TextDecoder(value).decode(cell));
    return texts.some((text) => text.includes("\uFFFD")) ? [] : { value, title, texts };
  });
  const variety = cells.map((_, at) => new Set(fitting.map(({ texts }) => texts[at])).size);
  const at = variety.indexOf(Math.max(...variety));
  const choices = fitting.map(({ value, title, texts }) => ({
    value,
    label: `${excerpt(texts[at] ?? "")} (${title})`,
  }));
  return cells[at] && { place: cells[at].place, choices };
}

/** The part of a reading where it differs from the others, short enough for a button. */
function excerpt(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const start = line.length > LONGEST_READING ? Math.max(0, line.search(/\P{ASCII}/u) - 8) : 0;
  return shorten((start > 0 ? "…" : "") + line.slice(start), LONGEST_READING);
}
