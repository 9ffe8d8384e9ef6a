import { nearest } from "../nearest.ts";

const MOST_NAMED = 40;

/** What to say after a wrong name: the nearest right one, and all that there are. */
export function suggestion(wrong: string, names: readonly string[], near = nearest(wrong, names)): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  const all = names.length > 0 ? `Choose from: ${names.slice(0, MOST_NAMED).join(", ")}${more}.` : "There are none.";
  return near ? `Did you mean ${near}? ${all}` : all;
}
