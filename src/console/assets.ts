import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Language } from "../messages/index.ts";

/** The `lang` of a page. For Chinese it names the script, by which a browser picks its font. */
export const htmlLang = (language: Language): string => (language === "zh" ? "zh-Hans" : language);

/** The page's script, from its TypeScript in `client/`. */
export async function script(name: "main" | "sign-in"): Promise<string> {
  const { outputs } = await Bun.build({ entrypoints: [join(import.meta.dir, `client/${name}.ts`)], minify: true });
  return new Blob(outputs).text();
}

export function styles(...names: string[]): string {
  return names.map((name) => readFileSync(join(import.meta.dir, `styles/${name}.css`), "utf8")).join("");
}

export function logo(): string {
  return readFileSync(join(import.meta.dir, "../extension/icon.svg"), "utf8");
}
