import { isRecord } from "../expressions/index.ts";
import { isFieldName } from "../skills/names.ts";

export type Fields = Record<string, unknown>;

/** A place in a JSON value. */
export type Path = (string | number)[];

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce<unknown>((holder, step) => {
    if (Array.isArray(holder)) return typeof step === "number" ? holder[step] : undefined;
    return isRecord(holder) && Object.hasOwn(holder, step) ? holder[step] : undefined;
  }, value);
}

export function withValueAt(holder: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  const inner = withValueAt(valueAt(holder, [step]), rest, value);
  return typeof step === "number" ? [inner] : { ...(isRecord(holder) && holder), [step]: inner };
}

/** Every place that field names lead to, the shallowest first. Lists are not entered. */
export function placesIn(value: unknown, deepest = 4): [path: string[], value: unknown][] {
  const places: [string[], unknown][] = [[[], value]];
  for (const [path, holder] of places) {
    if (!isRecord(holder) || path.length === deepest) continue;
    for (const [key, inner] of Object.entries(holder)) {
      if (isFieldName(key)) places.push([[...path, key], inner]);
    }
  }
  return places;
}

export function namesIn(path: Path): string[] {
  return path.filter((step) => typeof step === "string");
}

export function lastName(path: Path): string {
  return namesIn(path).at(-1) ?? "";
}

/** The names in a path, where a form's `item[name]` counts as two. */
export function nestedNames(path: Path): string[] {
  return namesIn(path).flatMap((name) => name.split(/[[\]]/).filter(Boolean));
}

export function isScalar(value: unknown): boolean {
  return typeof value !== "object" || value === null;
}

export function isRecordList(value: unknown): value is Fields[] {
  return Array.isArray(value) && value.length > 0 && value.every(isRecord);
}

/** A comma-separated list without its spaces and empty items, which a page may add or drop as it sends one. */
export function itemsIn(list: unknown): string[] {
  const items = String(list ?? "").split(",");
  return items.map((item) => item.trim()).filter(Boolean);
}

/** Equal as a form sees it: "5.0" is 5, an empty text is null, and a list's order means nothing. */
export function same(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item) => b.some((other) => same(item, other)));
  }
  if (!isScalar(a) || !isScalar(b)) return Bun.deepEquals(a, b);
  const [left, right] = [a, b].map((value) => String(value ?? "").replaceAll("\r\n", "\n")) as [string, string];
  if (left === right) return true;
  if ([left, right].every((text) => /^-?\d{1,15}(\.\d+)?$/.test(text))) return Number(left) === Number(right);
  return [left, right].every((text) => /^\d{4}-\d\d-\d\d/.test(text)) && Date.parse(left) === Date.parse(right);
}
