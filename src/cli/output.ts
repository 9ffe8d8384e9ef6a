import { stripVTControlCharacters } from "node:util";

/** Text from a page or a model must not move the cursor or recolour the terminal. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");
}

/** With `--json`, stdout holds one JSON value, and everything meant for a person goes to stderr. */
export class Output {
  #progressShown = false;

  constructor(readonly json: boolean) {}

  /** What the command was run for. */
  result(value: unknown, text: string = JSON.stringify(value, null, 2)): void {
    this.#clearProgress();
    process.stdout.write(`${this.json ? JSON.stringify(value ?? null) : plain(text)}\n`);
  }

  /** What leads up to the result. */
  say(text: string): void {
    this.#clearProgress();
    (this.json ? process.stderr : process.stdout).write(`${plain(text)}\n`);
  }

  warn(text: string): void {
    this.#clearProgress();
    process.stderr.write(`${plain(text)}\n`);
  }

  /** Shows progress on one line that is redrawn in place. Without a terminal it shows nothing. */
  progress(text: string): void {
    if (!process.stderr.isTTY) return;
    process.stderr.write(`\r\x1b[K${plain(text).slice(0, (process.stderr.columns || 80) - 1)}`);
    this.#progressShown = true;
  }

  list<T>(items: readonly T[], cells: (item: T) => (string | number | undefined)[], whenEmpty: string): void {
    this.result(items, items.length > 0 ? aligned(items.map(cells)) : whenEmpty);
  }

  /** A list that the gateway has already put into words. */
  lines(items: readonly { json: unknown; line: string }[], whenEmpty: string): void {
    this.result(
      items.map(({ json }) => json),
      items.map(({ line }) => line).join("\n") || whenEmpty,
    );
  }

  #clearProgress(): void {
    if (this.#progressShown) process.stderr.write("\r\x1b[K");
    this.#progressShown = false;
  }
}

export function aligned(table: readonly (readonly (string | number | undefined)[])[]): string {
  const rows = table.map((row) => row.map((cell) => plain(String(cell ?? "")).replace(/\s+/g, " ")));
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, Bun.stringWidth(cell));
  }
  const padded = (cell: string, column: number): string =>
    cell + " ".repeat((widths[column] ?? 0) - Bun.stringWidth(cell));
  return rows.map((row) => row.map(padded).join("  ").trimEnd()).join("\n");
}
