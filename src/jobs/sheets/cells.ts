import { type CellValue, type ColumnType, normalTitle } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import { excerpt } from "../../expressions/index.ts";
import { message } from "../../messages/index.ts";
import type { Field, FieldDefinition } from "../../resources/index.ts";
import { isList, isNumeric } from "../../resources/types.ts";

const SEPARATOR = /\s*[,，]\s*/;

/** A field's value as an export writes it. A set whose items would not survive commas is JSON, as a list is. */
export function cellOf(field: FieldDefinition | undefined, value: unknown): CellValue {
  if (value === undefined || value === null) return null;
  if (field?.type === "set" && Array.isArray(value) && value.every(isPlainItem)) return value.join(",");
  const isPlain = typeof value === "string" || typeof value === "number" || typeof value === "boolean";
  return isPlain && field?.type !== "json" ? value : JSON.stringify(value);
}

function isPlainItem(item: unknown): boolean {
  return typeof item === "number" || (typeof item === "string" && /^[^\s,，[](?:[^,，]*[^\s,，])?$/.test(item));
}

/** A workbook's number format for a field's column. */
export function formatOf(field: FieldDefinition | undefined): string | undefined {
  const type = field && columnTypeOf(field);
  return type === "string" ? "@" : field?.type === "date" ? "yyyy-mm-dd" : undefined;
}

export function columnTypeOf({ type }: FieldDefinition): ColumnType {
  if (isNumeric(type)) return "number";
  return type === "boolean" ? type : type === "date" || type === "datetime" ? "date" : "string";
}

/** What a filled cell says, once it is read as its column's type. `like` is a value that the field has held. */
export function valueOfCell({ name, definition: { type } }: Field, cell: unknown, like?: unknown): unknown {
  if (typeof cell !== "string" || !(isList(type) || type === "json")) return cell;
  if (type === "json" || (type === "list" ? /^\[/ : /^\[.*\]$/s).test(cell)) {
    try {
      return JSON.parse(cell);
    } catch {
      if (type !== "set") throw new InputError(message("import.notJson", { field: name, value: excerpt(cell) }));
    }
  }
  const holdsNumbers = Array.isArray(like) && like.length > 0 && like.every((item) => typeof item === "number");
  const items = cell.split(SEPARATOR).filter(Boolean);
  return items.map((item) => (holdsNumbers && String(Number(item)) === item ? Number(item) : item));
}

/** What a column may be called: by the field's name, or by its title in any language. */
export function titlesOf({ name, definition: { title = {} } }: Field): string[] {
  return [name, ...(typeof title === "string" ? [title] : Object.values(title))].flatMap((one) => one || []);
}

/** A field's name goes before another field's title. */
export function fieldOfColumn(fields: readonly Field[], column: string): Field | undefined {
  const isColumn = (title: string): boolean => normalTitle(title) === normalTitle(column);
  return fields.find(({ name }) => isColumn(name)) ?? fields.find((field) => titlesOf(field).some(isColumn));
}
