import { readFileSync } from "node:fs";
import { join } from "node:path";
import { marked } from "marked";
import { ROOT } from "./basics.ts";

/** The code blocks of one language on a page of docs/, in order. */
export function docBlocks(page: string, language: string): string[] {
  const tokens = marked.lexer(readFileSync(join(ROOT, "docs", page), "utf8"));
  return tokens.flatMap((token) => (token.type === "code" && token.lang === language ? token.text : []));
}
