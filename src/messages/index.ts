import type { IntlMessageFormat } from "intl-messageformat";
import { CATALOGUE, type Code } from "./catalogues/index.ts";
import type { Language } from "./language.ts";

export { LANGUAGES, type Language } from "./language.ts";
export type { Code };

/** What Pincer tells a person, as plain JSON: it is stored like this, and worded when it is shown. */
export interface Message {
  code: Code;
  params?: Record<string, Text | number | boolean | undefined>;
}

/**
 * A string is shown as it is: a site's own words, or a sentence that an earlier release stored. A toolkit's titles come
 * in each language.
 */
export type Text = string | Message | Record<Language, string>;

export function message(code: Code, params?: Message["params"]): Message {
  return params ? { code, params } : { code };
}

const formats = new Map<string, IntlMessageFormat>();

/** The library loads at first use, since most commands word nothing themselves. */
function formatOf(code: Code, language: Language): IntlMessageFormat {
  const library: typeof import("intl-messageformat") = require("intl-messageformat");
  return new library.IntlMessageFormat(CATALOGUE[code][language], language, {}, { ignoreTag: true });
}

export function worded(text: Text, language?: Language): string;
export function worded(text: Text | undefined, language?: Language): string | undefined;
export function worded(text: Text | undefined, language: Language = "en"): string | undefined {
  if (typeof text !== "object") return text;
  if (!("code" in text)) return text[language];
  const name = `${language} ${text.code}`;
  const format = formats.get(name) ?? formatOf(text.code, language);
  formats.set(name, format);
  const params = Object.entries(text.params ?? {}).map(([key, value]) => [
    key,
    typeof value === "object" ? worded(value, language) : value,
  ]);
  return String(format.format(Object.fromEntries(params)));
}
