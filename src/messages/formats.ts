import type { Language } from "./language.ts";

const MOST_DIGITS = 8;

/** A name that a toolkit gives as one string, or in some languages. */
export function inLanguage(
  name: string | Partial<Record<Language, string>> | undefined,
  language: Language,
): string | undefined {
  return typeof name === "object" ? (name[language] ?? name.en ?? name.zh) : name;
}

/** An amount with at least its currency's digits. No digit that it has is rounded away. */
export function moneyIn(language: Language, amount: number, currency?: string): string {
  const style = currency ? ({ style: "currency", currency } as const) : { minimumFractionDigits: 2 };
  return amount.toLocaleString(language, { ...style, maximumFractionDigits: MOST_DIGITS });
}
