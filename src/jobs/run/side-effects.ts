import { dependencyText, isRecord } from "../../expressions/index.ts";
import type { Values } from "../job.ts";
import { isBlank, sameValue } from "../recipe/values.ts";

/** What a write did to the fields that it was not meant to touch. Each is named by its place in the record. */
export interface SideEffects {
  /** The old values of those that it emptied. */
  lost: Values;
  changed: string[];
}

/** Compares the record as it was, with the new values in place, to the record as it is now. */
export function sideEffects(expected: unknown, found: unknown, written: readonly string[]): SideEffects {
  const effects: SideEffects = { lost: {}, changed: [] };
  const visit = (was: unknown, now: unknown, place: string): void => {
    if (Bun.deepEquals(was, now) || written.includes(place)) return;
    const holdsWritten = written.some((other) => other.startsWith(place) && /[.[]/.test(other.charAt(place.length)));
    if (isRecord(was) && (isRecord(now) || isBlank(now))) {
      for (const [name, inner] of Object.entries(was)) {
        const step = dependencyText({ names: [name] });
        visit(inner, isRecord(now) ? now[name] : undefined, place === "" ? step : `${place}.${step}`);
      }
    } else if (isBlank(now)) {
      if (!isBlank(was)) effects.lost[place] = was;
    } else if (holdsWritten && Array.isArray(was) && Array.isArray(now)) visitEntries(was, now, place);
    else if (!sameValue(was, now)) effects.changed.push(place);
  };

  // The list that holds a changed field, such as the stock of each warehouse, must keep its other entries.
  const visitEntries = (was: unknown[], now: unknown[], place: string): void => {
    const selector = written.map((other) => /^\[\s*(\w+)\s*=/.exec(other.slice(place.length))?.[1]).find(Boolean);
    if (now.length < was.length) effects.lost[place] = was;
    else if (selector === undefined) for (const [at, entry] of was.entries()) visit(entry, now[at], `${place}[${at}]`);
    else {
      for (const entry of was.filter(isRecord)) {
        const value = entry[selector];
        const counterpart = now.find((other) => isRecord(other) && other[selector] === value);
        visit(entry, counterpart, `${place}[${selector}=${typeof value === "string" ? `'${value}'` : value}]`);
      }
    }
  };

  visit(expected, found, "");
  return effects;
}
