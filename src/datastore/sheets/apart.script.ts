import { answerWith } from "../../apart/index.ts";
import { decode } from "./encoding.ts";
import type { Sheet } from "./sheet.ts";
import { sheetOfText } from "./text.ts";

export async function parseSheet(bytes: Uint8Array, name: string, isWorkbook: boolean): Promise<Sheet> {
  if (!isWorkbook) return sheetOfText(decode(bytes), name);
  const { readWorkbook } = await import("./xlsx.ts");
  return { kind: "sheet", name, tabs: await readWorkbook(bytes, name) };
}

await answerWith(parseSheet);
