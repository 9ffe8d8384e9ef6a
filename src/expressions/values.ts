import { InputError } from "../errors.ts";
import { MAX_SIZE, tooLarge } from "./limits.ts";

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isFunction(value: unknown): boolean {
  if (typeof value === "function") return true;
  return isRecord(value) && (value._jsonata_function === true || value._jsonata_lambda === true);
}

/** Counts a part as often as it appears: a value that holds itself twice at each level is small only in memory. */
export function checkSize(value: unknown): void {
  let size = 0;
  const visit = (part: unknown): void => {
    size += typeof part === "string" ? part.length + 4 : 4;
    if (size > MAX_SIZE) throw tooLarge();
    if (typeof part === "object" && part !== null && !isFunction(part)) Object.values(part).forEach(visit);
  };
  visit(value);
}

/** A result as ordinary JSON, with numbers rounded so that `1300 * 1.1` is 1430. */
export function toPlain(value: unknown): unknown {
  if (typeof value === "number") {
    if (!Number.isFinite(value)) throw new InputError("its result is not a number. Is it a division by zero?");
    return Number.isInteger(value) ? value + 0 : Number(value.toPrecision(15));
  }
  if (isFunction(value)) throw new InputError("its result is a function. Call it, as in $sum(…)");
  if (Array.isArray(value)) return Array.from(value, toPlain);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, toPlain(part)]));
}

/** Whether a value counts as true, as JSONata's `$boolean` has it. */
export function isTrue(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(isTrue);
  return isRecord(value) ? Object.keys(value).length > 0 : Boolean(value);
}

/** Whether a value is a text that spells a plain decimal number, such as `" -19.90"`. */
export function readsAsNumber(value: unknown): boolean {
  return typeof value === "string" && /^\s*[+-]?(\d+(\.\d*)?|\.\d+)\s*$/.test(value);
}
