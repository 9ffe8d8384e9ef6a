import { type ImportedFile, readSkillFile } from "../../skills/import/index.ts";
import { readHar } from "./har.ts";

/** Reads a file of any format that can be imported, a recording included. */
export function readImport(bytes: Uint8Array, name: string, options: { baseUrl?: string } = {}): Promise<ImportedFile> {
  return readSkillFile(bytes, name, { ...options, readHar });
}
