const STARTS_LIKE_FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r])/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;
// Semicolons and tabs too: Excel splits on them in some regions.
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$/;

function cellOf(value: unknown): string {
  if (value === undefined || value === null) return "";
  if (typeof value === "number") return String(value);
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const inert = STARTS_LIKE_FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
  return NEEDS_QUOTES.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** One line of CSV, in which text that starts like a formula stays text. */
export function csvLine(cells: unknown[]): string {
  return `${cells.map(cellOf).join(",")}\r\n`;
}

/** The first line. Without its byte-order mark, Excel reads UTF-8 as the system's old encoding. */
export function csvHeader(columns: string[]): string {
  return `\uFEFF${csvLine(columns)}`;
}
