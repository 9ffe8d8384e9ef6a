import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf, PincerError } from "../../errors.ts";
import type { ActionResult } from "../../tools/browser/index.ts";

/** Puts a result's first file, or else its image, or else its text, at `path`. What is saved is not also returned. */
export function saveResult(result: ActionResult, path: string): ActionResult {
  const [file, ...files] = result.files ?? [];
  const source = file ?? result.image;
  try {
    mkdirSync(dirname(path), { recursive: true });
    if (source) copyFileSync(source.path, path);
    else writeFileSync(path, result.text);
  } catch (error) {
    const kept = source ? `The file is at ${source.path}` : "Name another file.";
    throw new PincerError(`It was done, but ${path} cannot be written (${messageOf(error)}). ${kept}`);
  }
  return { text: `${source ? `${result.text}\n` : ""}Saved to ${path}`, data: result.data, files };
}
