import { InputError } from "../errors.ts";

/** Characters in the source of one expression or path. */
const MAX_SOURCE = 10_000;
export const MAX_MILLISECONDS = 2000;
/** Characters in a value that an expression builds, counted roughly as in its JSON. */
export const MAX_SIZE = 20_000_000;
export const MAX_ITEMS = 1_000_000;

/** A time or size limit was passed. Trying the next row would most likely cost as much again. */
export class LimitError extends InputError {}

export function tooSlow(): LimitError {
  return new LimitError(`it ran for more than ${MAX_MILLISECONDS / 1000} seconds. Simplify it, or give it less data`);
}

export function tooLarge(): LimitError {
  return new LimitError("its result is too large (the limit is 20 MB, or a million items). Ask for less");
}

export function checkLength(source: string, most = MAX_SOURCE): void {
  if (source.length > most) throw new InputError(`it is longer than ${most} characters`);
}

/** The start of a source, to name it in an error. */
export function excerpt(source: string): string {
  const line = source.trim().replace(/\s+/g, " ");
  return line.length > 80 ? `${line.slice(0, 79)}…` : line;
}
