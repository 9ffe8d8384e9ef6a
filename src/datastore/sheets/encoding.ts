import { isAscii } from "node:buffer";
import { decode, markedEncoding } from "../../encoding.ts";
import type { TableOptions } from "./options.ts";
import type { Sheet } from "./sheet.ts";
import { sheetOfText } from "./text.ts";

export function sheetOfBytes(bytes: Uint8Array, name: string, stated?: string): Sheet {
  const { text, decoded } = decode(bytes, stated);
  const original = { base64: Buffer.from(bytes).toString("base64"), decoded };
  // UTF-16 with no mark reads as letters with a zero between them. It has no cells until its encoding is stated.
  if (/^\0?([^\0]\0){4}/.test(text))
    return { kind: "sheet", name, tabs: [], original: { ...original, decoded: false } };
  const sheet = sheetOfText(text, name);
  return markedEncoding(bytes) || isAscii(bytes) ? sheet : { ...sheet, original };
}

/** The sheet in the encoding that is stated or, if it did not decode and that one fits, in the remembered one. */
export function redecoded(sheet: Sheet, { encoding, remembered }: TableOptions): Sheet {
  const { original, name } = sheet;
  const label = encoding ?? (original?.decoded ? undefined : remembered?.encoding);
  if (!original || !label) return sheet;
  const bytes = Buffer.from(original.base64, "base64");
  // Any even number of bytes is valid UTF-16, so only its zeros show whether that answer was about a file like this.
  const isUnfit = label.startsWith("utf-16") !== bytes.includes(0);
  if (!encoding && isUnfit) return sheet;
  return { ...sheetOfText(decode(bytes, label).text, name), original: { ...original, decoded: true } };
}
