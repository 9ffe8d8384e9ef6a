import { join } from "node:path";
import { readApart } from "../../apart/index.ts";
import type { readImport } from "./read.ts";

/** `readImport`, at no risk to the gateway. */
export const importFile: typeof readImport = (bytes, name, options) =>
  readApart<typeof readImport>(join(import.meta.dir, "apart.script.ts"), name, bytes, name, options);
