import { InputError } from "../../errors.ts";
import { isRecord } from "../../expressions/index.ts";
import { bindingMatches } from "../binding.ts";
import { parseSkills, type SkillFile, type Toolkit } from "../format/parse.ts";
import { type SkillInput, skillSchema } from "../format/skill.ts";
import { claim } from "../names.ts";

export interface Skipped {
  name: string;
  reason: string;
}

export interface ImportedFile extends SkillFile {
  skipped: Skipped[];
}

/** Adds a warning about the operation that is being converted. */
export type Note = (text: string) => void;

/** One operation of a foreign file. `convert` throws an InputError to have it skipped. */
export interface Operation {
  name: string;
  convert(note: Note): SkillInput;
}

export interface Conversion {
  toolkit?: Toolkit;
  operations: Operation[];
  resources?: unknown[];
  recipes?: unknown[];
}

const MOST_OPERATIONS = 10_000;

export function checkCount(count: number, where: string): void {
  if (count > MOST_OPERATIONS)
    throw new InputError(`${where} holds ${count} entries, and the limit is 10,000. Split it.`);
}

/** Converts a file's operations: each becomes a skill, or is listed as skipped with its reason. */
export function convertAll(
  { toolkit, operations, resources, recipes = [] }: Conversion,
  baseUrl?: string,
): ImportedFile {
  checkCount(operations.length, "The file");
  const file: ImportedFile = { toolkit, skills: [], resources, recipes, warnings: [], skipped: [] };
  const ids = new Set<string>();
  const notes = new Map<string, string[]>();
  for (const { name, convert } of operations) {
    try {
      const own = new Set<string>();
      const draft = convert((text) => own.add(text));
      const id = claim(ids, draft.id, `${draft.id.slice(0, 59)}_2`, `${draft.id.slice(0, 59)}_`);
      const { skills, warnings } = parseSkills(rebased({ ...draft, id }, baseUrl), name);
      file.skills.push(...skills);
      for (const text of [...own, ...warnings.map((warning) => warning.slice(id.length + 2))]) {
        notes.set(text, [...(notes.get(text) ?? []), id]);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      file.skipped.push({ name, reason: error.message.replace(`${name}, `, "").replace(`${name}: `, "") });
    }
  }
  for (const [text, [id, ...others]] of notes) {
    file.warnings.push(`${id}${others.length > 0 ? ` and ${others.length} more` : ""}: ${text}`);
  }
  return file;
}

/** A skill, as it stands in a file, pointed at another address. A broken one is left for the parser to report. */
export function rebased(written: unknown, baseUrl: string | undefined): unknown {
  if (baseUrl === undefined || !isRecord(written) || !isRecord(written.api)) return written;
  const moved = { ...written, api: { ...written.api, baseUrl } };
  const skill = skillSchema.safeParse(moved).data;
  if (!skill || bindingMatches(skill, baseUrl)) return moved;
  return { ...moved, binding: { hostPatterns: [...skill.binding.hostPatterns, new URL(baseUrl).hostname] } };
}

/**
 * Makes an id of a text. A valid id stays as it is, and `fallback` is used for a text with no Latin letter or digit.
 */
export function idFrom(text: string, fallback: string): string {
  if (/^[\w-]{1,64}$/.test(text)) return text;
  const words = (text.match(/[a-z\d]/i) ? text : fallback).normalize("NFKD").match(/[a-z\d\p{M}]+/giu) ?? [];
  return words.join("_").replace(/\W/g, "").slice(0, 64);
}

/**
 * Makes a toolkit's id of a title. An id loses Chinese or Cyrillic letters, so a digest keeps two such titles apart.
 */
export function toolkitIdFrom(title: string, fallback: string): string {
  const id = idFrom(title, fallback).toLowerCase();
  return /(?!\p{Script=Latin})\p{L}/u.test(title)
    ? `${id.slice(0, 56)}_x${Bun.SHA256.hash(title, "hex").slice(0, 6)}`
    : id;
}

const LONGEST_DESCRIPTION = 500;

/** Joins texts into one short line, since descriptions go to the model with every request. */
export function shortDescription(...texts: (string | undefined)[]): string {
  const text = [...new Set(texts.filter(Boolean))].join(" — ").replace(/\s+/g, " ").trim();
  return text.length > LONGEST_DESCRIPTION ? `${text.slice(0, LONGEST_DESCRIPTION).toWellFormed()}…` : text;
}
