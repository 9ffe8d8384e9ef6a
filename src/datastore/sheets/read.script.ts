import { answerWith } from "../../subprocess/index.ts";
import { sheetOfBytes } from "./encoding.ts";
import type { Sheet } from "./sheet.ts";

export async function parseSheet(
  bytes: Uint8Array,
  name: string,
  { isWorkbook, encoding }: { isWorkbook: boolean; encoding?: string },
): Promise<Sheet> {
  if (!isWorkbook) return sheetOfBytes(bytes, name, encoding);
  const { readWorkbook } = await import("./xlsx.ts");
  return { kind: "sheet", name, tabs: await readWorkbook(bytes, name) };
}

await answerWith(parseSheet);
