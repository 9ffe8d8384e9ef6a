import { type Code, type Language, type Message, message, worded } from "../../messages/index.ts";

export type Say = (code: Code, params?: Message["params"]) => string;

export function sayIn(language: Language): Say {
  return (code, params) => worded(message(code, params), language);
}

/** The lines that have something to say. */
export function present(lines: readonly (string | false | undefined)[]): string[] {
  return lines.filter((line): line is string => !!line);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Line breaks and marks that reverse text are made visible, so that a value cannot pass for another line of a card. */
export function oneLine(text: string, most: number): string {
  const flat = text
    .slice(0, most * 2)
    .replace(/\r\n|[\n\r\u2028\u2029]/g, "⏎")
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "�");
  const letters = [...flat];
  return letters.length > most || text.length > most * 2 ? `${letters.slice(0, most - 1).join("")}…` : flat;
}

/** A value in full. Text that could be taken for another kind of value is quoted. */
export function exactly(value: unknown): string {
  const isPlainText = typeof value === "string" && value !== "" && value === value.trim() && value !== "null";
  return isPlainText ? value : JSON.stringify(value ?? null);
}

export function briefly(value: unknown, most = 60): string {
  return value === undefined || value === null ? "none" : oneLine(exactly(value), most);
}

export function fieldsOf(values: Record<string, unknown>): { name: string; value: string }[] {
  return Object.entries(values).map(([name, value]) => ({ name, value: exactly(value) }));
}

export function hostOf(site: string): string {
  return URL.parse(site)?.host ?? site;
}
