import { distance } from "fastest-levenshtein";

const folded = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** Finds the name that a wrong one was most likely meant to be, if any is close. */
export function nearest(wrong: string, names: Iterable<string>): string | undefined {
  const wanted = folded(wrong);
  let best: { name: string; edits: number } | undefined;
  for (const name of names) {
    const other = folded(name);
    const edits = distance(wanted, other);
    const shorter = Math.min(wanted.length, other.length);
    const contained = shorter >= 3 && (wanted.includes(other) || other.includes(wanted));
    const close = contained || edits <= Math.min(2, Math.floor(shorter / 2));
    if (close && edits < (best?.edits ?? Infinity)) best = { name, edits };
  }
  return best?.name;
}
