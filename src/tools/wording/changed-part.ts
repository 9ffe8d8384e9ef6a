import { oneLine } from "./values.ts";

const CONTEXT = 16;
const LONGEST_CHANGE = 90;

/** Two long texts, each cut down to where they differ and a little on either side. */
export function changedPart(before: string, after: string): [before: string, after: string] {
  const [old, now] = [[...before], [...after]];
  const shorter = Math.min(old.length, now.length);
  let start = 0;
  // A text that only gains a beginning may share that beginning's first letters by chance.
  if (!after.endsWith(before)) while (start < shorter && old[start] === now[start]) start++;
  let end = 0;
  while (end < shorter - start && old.at(-1 - end) === now.at(-1 - end)) end++;

  const excerpt = (letters: string[]): string => {
    const stop = letters.length - end;
    const changed = letters.slice(start, stop);
    const half = LONGEST_CHANGE / 2;
    const kept = [
      start > CONTEXT ? "…" : "",
      ...letters.slice(Math.max(0, start - CONTEXT), start),
      ...(changed.length > LONGEST_CHANGE ? [...changed.slice(0, half), " … ", ...changed.slice(-half)] : changed),
      ...letters.slice(stop, stop + CONTEXT),
      end > CONTEXT ? "…" : "",
    ].join("");
    return `“${oneLine(kept, kept.length)}”`;
  };
  return [excerpt(old), excerpt(now)];
}
