import { isUtf8 } from "node:buffer";

const SAMPLE_BYTES = 200_000;
const DETECTED = ["GB18030", "Big5", "Shift_JIS", "EUC-KR"];

export async function decode(bytes: Uint8Array): Promise<string> {
  return new TextDecoder(await encodingOf(bytes)).decode(bytes);
}

async function encodingOf(bytes: Uint8Array): Promise<string> {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  if (isUtf8(bytes)) return "utf-8";
  const start = bytes.findIndex((byte) => byte > 0x7f);
  const sample = bytes.subarray(Math.max(0, start - 1), start + SAMPLE_BYTES);
  const { analyse } = await import("chardet");
  const [best] = analyse(sample);
  if (best?.confidence === 100 && DETECTED.includes(best.name)) return best.name;
  return looksChinese(sample) ? "gb18030" : "windows-1252";
}

/** The detector needs more text than a short list has. Chinese comes in pairs of high bytes, and not inside a word. */
function looksChinese(bytes: Uint8Array): boolean {
  const text = Buffer.from(bytes).toString("latin1");
  const count = (pattern: RegExp): number => text.match(pattern)?.join("").length ?? 0;
  return count(/(?<![a-z\x80-\xff])(?:[\xa1-\xf7][\xa1-\xfe])+(?![a-z\x80-\xff])/g) > count(/[\x80-\xff]/g) / 2;
}
