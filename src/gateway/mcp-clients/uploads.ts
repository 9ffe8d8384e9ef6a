import { realpathSync, statSync } from "node:fs";
import { basename, relative, resolve, sep } from "node:path";
import { InputError } from "../../errors.ts";
import type { Caller } from "../../tools/call.ts";
import type { Parts } from "../parts.ts";

/**
 * Makes a file one of the conversation's, so that it can be uploaded after approval. A client reaches only the folder
 * that it started the server in, without its hidden files and without Pincer's home.
 */
export function admitFile(
  { files, home }: Pick<Parts, "files" | "home">,
  { conversation }: Caller,
  folder: string,
  given: string,
): string {
  if (files.list(conversation).some(({ path }) => path === given)) return given;
  const named = resolve(folder, given);
  if (!statSync(named, { throwIfNoEntry: false })?.isFile()) throw new InputError(`There is no file ${named}.`);
  const path = realpathSync(named);
  const stepsFrom = (place: string): string[] => relative(realpathSync(place), path).split(sep);
  if (stepsFrom(folder).some((step) => step.startsWith(".")) || stepsFrom(home.root)[0] !== "..") {
    throw new InputError(`Only files in ${folder} can be uploaded, and neither hidden ones nor Pincer's own.`);
  }
  files.add(conversation, { name: basename(path), path });
  return path;
}
