import { copyFileSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { InputError, messageOf } from "../../errors.ts";
import type { ActionResult } from "../../tools/browser/index.ts";

/** Puts a result's first file, or else its image, or else its text, at a path or into a folder, instead of returning it. */
export function saveResult(result: ActionResult, place: string): ActionResult & { path: string } {
  const [file, ...files] = result.files ?? [];
  const source = file ?? result.image;
  try {
    const isFolder = statSync(place, { throwIfNoEntry: false })?.isDirectory();
    const path = isFolder && source ? join(place, source.name) : place;
    mkdirSync(dirname(path), { recursive: true });
    if (source) copyFileSync(source.path, path);
    else writeFileSync(path, result.text);
    return { text: `${source ? `${result.text}\n` : ""}Saved to ${path}`, data: result.data, files, path };
  } catch (error) {
    const remedy = source ? `The file is at ${source.path}` : "Name another file.";
    throw new InputError(`It was done, but ${place} cannot be written (${messageOf(error)}). ${remedy}`);
  }
}

/** A result's text, with the path of each of its files. */
export function withPaths({ text, files = [] }: Pick<ActionResult, "text" | "files">): string {
  return [text, ...files.filter(({ path }) => !text.includes(path)).map(({ path }) => `File: ${path}`)].join("\n");
}

/** Saves a script's value as JSON. What else the script brought about, such as a download, stays in the result. */
export function saveValue({ text, data, files }: ActionResult, path: string): ActionResult {
  const saved = saveResult({ text: JSON.stringify(data, null, 2) ?? "undefined" }, path);
  // The value is the text's first line.
  return { text: [saved.text, ...text.split("\n").slice(1)].join("\n"), files };
}
