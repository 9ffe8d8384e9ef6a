import { isUtf8 } from "node:buffer";

const SAMPLE_BYTES = 200_000;

export function decode(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

function encodingOf(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  if (isUtf8(bytes)) return "utf-8";
  return looksChinese(bytes) ? "gb18030" : "windows-1252";
}

/**
 * GBK comes in pairs of high bytes, and not inside a Latin word as the öß of "Größe" does.
 * Statistical detectors need prose, and take a stock list in Chinese for Korean.
 */
function looksChinese(bytes: Uint8Array): boolean {
  const start = Math.max(0, bytes.findIndex((byte) => byte > 0x7f) - 1);
  const text = Buffer.from(bytes.subarray(start, start + SAMPLE_BYTES)).toString("latin1");
  const size = (pattern: RegExp): number => text.match(pattern)?.join("").length ?? 0;
  const pairs = size(/(?<![a-z\x80-\xff])(?:[\xa1-\xf7][\xa1-\xfe])+(?![a-z\x80-\xff])|[\x80-\xff]{4,}/g);
  return pairs > size(/[\x80-\xff]/g) / 2;
}
