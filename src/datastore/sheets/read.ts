import { join } from "node:path";
import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import { readInSubprocess } from "../../subprocess/index.ts";
import { sheetOfBytes } from "./encoding.ts";
import type { parseSheet } from "./read.script.ts";
import type { Sheet } from "./sheet.ts";

export const MAX_FILE_BYTES = 20 * 1024 * 1024;

/** A text up to this size is read in the gateway itself: unlike a workbook, it cannot unpack into more. */
const HARMLESS_BYTES = 1024 * 1024;

const ZIP = "504b0304";
const OLD_OFFICE = "d0cf11e0";

/** Reads CSV, TSV, XLSX or JSON. The content decides which: names are often wrong. */
export async function readSheet(bytes: Uint8Array, name: string, encoding?: string): Promise<Sheet> {
  if (bytes.length > MAX_FILE_BYTES) throw new InputError(message("file.tooLarge", { file: name }));
  const signature = Buffer.from(bytes.subarray(0, 4)).toString("hex");
  if (signature === OLD_OFFICE) throw new InputError(message("file.oldWorkbook", { file: name }));
  if (signature !== ZIP && bytes.length <= HARMLESS_BYTES) return sheetOfBytes(bytes, name, encoding);
  const script = join(import.meta.dir, "read.script.ts");
  return await readInSubprocess<typeof parseSheet>(script, name, bytes, name, {
    isWorkbook: signature === ZIP,
    encoding,
  });
}
