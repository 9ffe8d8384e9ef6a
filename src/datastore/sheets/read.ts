import { join } from "node:path";
import { readApart } from "../../apart/index.ts";
import { InputError } from "../../errors.ts";
import type { parseSheet } from "./apart.script.ts";
import { decode } from "./encoding.ts";
import type { Sheet } from "./sheet.ts";
import { sheetOfText } from "./text.ts";

export const MAX_FILE_BYTES = 20 * 1024 * 1024;

/** What a text costs to read grows with its length alone. */
const HARMLESS_BYTES = 1024 * 1024;

const ZIP = "504b0304";
const OLD_OFFICE = "d0cf11e0";

/** Reads CSV, TSV, XLSX or JSON. The content decides which: names are often wrong. */
export async function readSheet(bytes: Uint8Array, name: string): Promise<Sheet> {
  if (bytes.length > MAX_FILE_BYTES) {
    throw new InputError(`${name} is larger than 20 MB. Split it, or remove the columns that are not needed.`);
  }
  const signature = Buffer.from(bytes.subarray(0, 4)).toString("hex");
  if (signature === OLD_OFFICE) {
    throw new InputError(`${name} is an old .xls workbook, or has a password. Save it as .xlsx or CSV, without one.`);
  }
  if (signature !== ZIP && bytes.length <= HARMLESS_BYTES) return sheetOfText(decode(bytes), name);
  return await readApart<typeof parseSheet>(
    join(import.meta.dir, "apart.script.ts"),
    name,
    bytes,
    name,
    signature === ZIP,
  );
}
