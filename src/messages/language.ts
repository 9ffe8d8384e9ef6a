export const LANGUAGES = ["en", "zh"] as const;

export type Language = (typeof LANGUAGES)[number];

/** ICU messages by code. Codes are stored with jobs, so one that was released keeps its name and its parameters. */
export type Catalogue = Record<string, Record<Language, string>>;
