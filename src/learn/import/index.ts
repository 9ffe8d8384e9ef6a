import { join } from "node:path";
import { readInSubprocess } from "../../subprocess/index.ts";
import type { readImport } from "./read.ts";

/** Runs `readImport` in a subprocess, so that a huge file cannot stall the gateway. */
export const importFile: typeof readImport = (bytes, name, options) =>
  readInSubprocess<typeof readImport>(join(import.meta.dir, "read.script.ts"), name, bytes, name, options);
