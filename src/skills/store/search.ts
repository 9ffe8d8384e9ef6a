import type { Database } from "bun:sqlite";
import type { Skill } from "../format/skill.ts";

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]+/gu;
const MOST_QUERY_WORDS = 64;

/** Chinese has no spaces, so each character and each pair counts as a word. Ids are split at their capitals. */
function searchTermsOf(text: string): string[] {
  const spaced = text
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .replace(UNSPACED, (run) => [...run].map((one, at, all) => ` ${one} ${one}${all[at + 1] ?? ""} `).join(""));
  return spaced.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Builds the full-text index of the skills. It is a temporary table, so it needs no migration. */
export function indexSkills(client: Database, skills: readonly Skill[]): void {
  client.run(`CREATE VIRTUAL TABLE IF NOT EXISTS temp.skill_search
    USING fts5(id UNINDEXED, title, description, rest, tokenize = 'porter unicode61')`);
  client.run("DELETE FROM temp.skill_search");
  const insert = client.query("INSERT INTO temp.skill_search VALUES (?, ?, ?, ?)");
  for (const { id, name, description, meta, api, binding } of skills) {
    const rest = [meta.category, ...meta.tags, api.method, api.path, ...binding.hostPatterns].join(" ");
    insert.run(id, ...[`${id} ${name}`, description, rest].map((text) => searchTermsOf(text).join(" ")));
  }
}

/** The ids that match any word of the query, best first. */
export function searchIndex(client: Database, query: string, limit: number): string[] {
  const words = [...new Set(searchTermsOf(query))].slice(0, MOST_QUERY_WORDS);
  if (words.length === 0) return [];
  return client
    .query<{ id: string }, [string, number]>(
      "SELECT id FROM temp.skill_search WHERE skill_search MATCH ? ORDER BY bm25(skill_search, 0, 3, 2, 1) LIMIT ?",
    )
    .all(words.map((word) => `"${word}"${word.length > 2 ? "*" : ""}`).join(" OR "), limit)
    .map(({ id }) => id);
}
