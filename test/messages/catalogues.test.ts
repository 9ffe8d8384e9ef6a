import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { IntlMessageFormat } from "intl-messageformat";
import { CATALOGUE } from "../../src/messages/catalogues/index.ts";
import { LANGUAGES } from "../../src/messages/index.ts";
import { ROOT } from "../support/basics.ts";

const CATALOGUES = join(ROOT, "src/messages/catalogues");
const files = [...new Bun.Glob("**/*.{ts,tsx}").scanSync({ cwd: join(ROOT, "src"), absolute: true })];
const source = files
  .filter((file) => !file.startsWith(CATALOGUES))
  .map((file) => readFileSync(file, "utf8"))
  .join("\n");
const entries = Object.entries(CATALOGUE);

function parametersOf(pattern, language) {
  const names = (elements) =>
    elements.flatMap((element) => [
      // Type 0 is literal text, and the # of a plural has no name.
      ...(element.type !== 0 && element.value ? [element.value] : []),
      ...Object.values(element.options ?? {}).flatMap((option) => names(option.value)),
    ]);
  return [...new Set(names(new IntlMessageFormat(pattern, language, {}, { ignoreTag: true }).getAst()))].sort();
}

test("every message is there in every language", () => {
  const missing = entries.flatMap(([code, patterns]) =>
    LANGUAGES.filter((language) => !patterns[language]?.trim()).map((language) => `${code} in ${language}`),
  );
  expect(missing).toEqual([]);
});

test("a message has the same parameters in every language", () => {
  const differing = entries.filter(([, { en, zh }]) => `${parametersOf(en, "en")}` !== `${parametersOf(zh, "zh")}`);
  expect(differing.map(([code]) => code)).toEqual([]);
});

test("no sentence is left in English where Chinese belongs", () => {
  const isSentence = (text) => /[a-z]{2,} [a-z]{2,} [a-z]{2,}/i.test(text);
  const untranslated = entries.filter(([, { zh }]) => isSentence(zh) && !/\p{Script=Han}/u.test(zh));
  expect(untranslated.map(([code]) => code)).toEqual([]);
});

test("every message is used", () => {
  // A code may be put together from its start and a state, as in `state.${job.state}`.
  const starts = [...source.matchAll(/`([a-z]\w*\.[\w.]*)\$\{/gi)].map(([, start]) => start);
  const isUsed = (code) => source.includes(`"${code}"`) || starts.some((start) => code.startsWith(start));
  expect(Object.keys(CATALOGUE).filter((code) => !isUsed(code))).toEqual([]);
});

test("every catalogue is in the index, and no code is in two", async () => {
  const parts = files.filter((file) => file.startsWith(CATALOGUES) && !file.endsWith("index.ts"));
  const modules = await Promise.all(parts.map((file) => import(file)));
  const codes = modules.flatMap((module) => Object.values(module).flatMap((catalogue) => Object.keys(catalogue)));
  expect(codes.sort()).toEqual(Object.keys(CATALOGUE).sort());
});
