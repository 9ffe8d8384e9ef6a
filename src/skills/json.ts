/** A whole number that a double would round. It stays text, since a rounded id names another row. */
export function isLongInteger(text: string): boolean {
  return /^-?\d{16,}$/.test(text) && !Number.isSafeInteger(Number(text));
}

/** Parses a text as JSON, or gives undefined if it is not JSON. */
export function readJson(text: string): unknown {
  try {
    return JSON.parse(text, /\d{16}/.test(text) ? keepLongIntegers : undefined);
  } catch {
    return undefined;
  }
}

function keepLongIntegers(_key: string, value: unknown, context?: { source?: string }): unknown {
  return typeof value === "number" && isLongInteger(context?.source ?? "") ? context?.source : value;
}

/** A value as it stands in an address, a header or a form. */
export function textOf(value: unknown): string {
  if (value === null) return "";
  if (Array.isArray(value)) return value.map(textOf).join(",");
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export function withoutUndefined<T extends object>(object: T): Partial<T> {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as Partial<T>;
}
