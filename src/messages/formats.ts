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

export function timeIn(timeZone: string, time: number, language: Language = "en"): string {
  const day = { weekday: "short", day: "numeric", month: "short", year: "numeric" } as const;
  return new Date(time).toLocaleString(language === "en" ? "en-GB" : language, {
    timeZone,
    ...day,
    hour: "2-digit",
    minute: "2-digit",
  });
}
