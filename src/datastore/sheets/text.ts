import Papa from "papaparse";
import { InputError, messageOf } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { checkStrayQuotes } from "./quotes.ts";
import { checkCells, checkRows, isBlank, MAX_ROWS, type Sheet } from "./sheet.ts";

const ROWS_SAMPLED = 60;
const MOST_JSON_PARTS = 1_000_000;
/** In a tie the comma comes last: it also appears in numbers and names. */
const SEPARATORS = ["\t", ";", "|", ","];

export function sheetOfText(whole: string, name: string): Sheet {
  const text = whole.replace(/^\uFEFF+/, "");
  if (/^\s*(<[!?a-z]|MIME-Version:)/i.test(text)) throw new InputError(message("file.webPage", { file: name }));
  if (text.startsWith("%PDF")) throw new InputError(message("file.notATable", { file: name }));
  const zero = text.indexOf("\0");
  if (zero >= 0)
    throw new InputError(message("file.zeroByte", { file: name, line: countOf("\n", text.slice(0, zero)) + 1 }));
  if (/^\s*(\{\s*["}]|\[\s*[[{\]])/.test(text)) return { kind: "sheet", name, json: parseJson(text, name) };
  // Old DOS programs end a file with Ctrl-Z.
  return { kind: "sheet", name, tabs: [{ name, rows: parseRows(text.replace(/\cZ$/, ""), name) }] };
}

export function parseJson(text: string, name: string): object {
  checkCells(countOf(",", text), name);
  if (countOf("{", text) + countOf("[", text) > MOST_JSON_PARTS) {
    throw new InputError(`${name} holds more than a million objects and lists. Split it.`);
  }
  try {
    return JSON.parse(text, keepLongIntegers);
  } catch (error) {
    throw new InputError(`${name} is not valid JSON: ${messageOf(error)}`);
  }
}

/** An id of more than 15 digits would be rounded to another id. */
function keepLongIntegers(_key: string, value: unknown, context?: { source?: string }): unknown {
  return Number.isInteger(value) && !Number.isSafeInteger(value) ? context?.source : value;
}

function parseRows(text: string, name: string): string[][] {
  // Cells are trimmed later, so "\n" serves for Windows line ends too, and for a mixture.
  const newline = /^[^\n]*\r[^\r\n]/.test(text) || !text.includes("\n") ? "\r" : "\n";
  const declared = /^"?sep=(.)"?(?=[\r\n])/i.exec(text);
  const body = text.slice(declared?.[0].length);
  const delimiter = declared?.[1] ?? separatorOf(body, newline);
  // Counted first: parsing takes far more memory than the text.
  checkCells(countOf(delimiter, body), name);
  const { data, errors } = Papa.parse<string[]>(body.replace(/\r?\n$/, ""), {
    delimiter,
    newline,
    preview: MAX_ROWS + 1,
  });
  checkRows(data.length, name);
  const [error] = errors;
  if (error) throw new InputError(message("file.openQuote", { file: name, row: (error.row ?? 0) + 1 }));
  checkStrayQuotes(data, { delimiter, newline }, name);
  return data;
}

function countOf(mark: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) count++;
  return count;
}

/** The separator that gives the most rows one width. The parser's own guess is misled by titles and decimal commas. */
function separatorOf(text: string, newline: "\r" | "\n"): string {
  const sample = text.slice(0, 500_000);
  const spaced = SEPARATORS.map((mark) => `${mark} `).filter((mark) => sample.includes(`${mark}"`));
  const scores = [...spaced, ...SEPARATORS].map((delimiter) => {
    const { data } = Papa.parse<string[]>(sample, { delimiter, newline, preview: ROWS_SAMPLED });
    const split = data.filter((row) => row.length > 1 && !row.every(isBlank));
    // The wrong separator leaves quotes in the cells.
    const clean = split.filter((row) => !row.some((cell) => cell.includes('"')));
    return { delimiter, clean: agreeing(clean), all: agreeing(split) };
  });
  const [best] = scores.sort((a, b) => b.all + b.clean - (a.all + a.clean));
  return best?.all ? best.delimiter : ",";
}

function agreeing(rows: string[][]): number {
  const byWidth = Map.groupBy(rows, (row) => row.length);
  return Math.max(0, ...Array.from(byWidth.values(), (alike) => alike.length));
}
