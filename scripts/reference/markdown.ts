/** Text that Markdown shows as it is, on one line and inside a table. Code spans stay code. */
export function cell(text: string): string {
  const pieces = text.replace(/\s+/g, " ").trim().split("`");
  return pieces
    .map((piece, index) => (index % 2 === 1 ? piece : piece.replace(/[<*]/g, "\\$&")))
    .join("`")
    .replaceAll("|", "\\|");
}

export const code = (text: string): string => `\`${text}\``;

export function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

/** Terms and what they mean, one to a line of a cell. */
export function glossary(entries: [term: string, meaning: string][]): string {
  return entries.map(([term, meaning]) => cell(code(term) + (meaning ? `: ${meaning}` : ""))).join("<br>");
}
