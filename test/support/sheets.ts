import { type ColumnType, readSheet, type TableOptions, typeTable } from "../../src/datastore/index.ts";

export type Columns = Record<string, ColumnType>;

/** A file as a recipe that joins on SKU reads it. */
export async function tableOf(file: string | Uint8Array, columns?: Columns, options: TableOptions = {}) {
  const sheet = await readSheet(typeof file === "string" ? Buffer.from(file) : file, "stock");
  // A sheet is stored as JSON before it is typed.
  const { lines, passed } = typeTable(JSON.parse(JSON.stringify(sheet)), columns, {
    name: "sheet",
    key: "SKU",
    ...options,
  });
  return {
    rows: lines.map(({ values }) => Object.values(values)),
    passed: passed.map(({ row, kind }) => `${row} ${kind}`),
  };
}

/** Text in which `<b1b3>` stands for those bytes. */
export function withBytes(text: string): Buffer {
  return Buffer.concat(text.split(/[<>]/).map((part, at) => Buffer.from(part, at % 2 ? "hex" : "utf8")));
}
