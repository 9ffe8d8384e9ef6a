import { headerOf, normalTitle, type Sheet, type TableOptions } from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import { excerpt } from "../../expressions/index.ts";
import { message } from "../../messages/index.ts";
import type { Field } from "../../resources/index.ts";
import { fieldOfColumn, titlesOf } from "./cells.ts";
import { KEY_COLUMN, TIE_COLUMN } from "./exports.ts";

export interface FieldColumn {
  title: string;
  field: Field;
}

/** What each of a sheet's columns stands for. */
export interface Columns {
  /** The titles of the `key` and `_export` columns, as the sheet spells them. */
  key?: string;
  tie?: string;
  fields: FieldColumn[];
  /** The first of them that tells which record a line is about. */
  unique?: FieldColumn;
  unknown: string[];
}

// Compared as other titles are, `_export` would be any sheet's "Export".
export const isTieColumn = (title: string): boolean => title.trim().toLowerCase() === TIE_COLUMN;

/** Matches a sheet's columns to fields. Throws unless one of them tells which record a line is about. */
export function matchColumns(sheet: Sheet, all: Field[], options: TableOptions, creates: boolean): Columns {
  const unique = all.filter(({ definition }) => definition.unique);
  const sought = [TIE_COLUMN, ...unique.flatMap(titlesOf), KEY_COLUMN];
  const header = [...new Set(headerOf(sheet, sought, options).filter(Boolean))];
  const file = sheet.name;
  if (header.length === 0) throw new InputError(message("file.empty", { file }));
  const columns: Columns = { fields: [], unknown: [] };
  for (const title of header) {
    const field = fieldOfColumn(all, title);
    const earlier = columns.fields.find((column) => column.field === field);
    if (earlier) throw new InputError(message("import.twoColumns", { file, one: earlier.title, other: title }));
    if (isTieColumn(title)) columns.tie = title;
    else if (field) columns.fields.push({ title, field });
    else if (normalTitle(title) === KEY_COLUMN) columns.key = title;
    else columns.unknown.push(title);
  }
  columns.unique = unique.flatMap((field) => columns.fields.find((column) => column.field === field) ?? [])[0];
  const found = excerpt(header.join(", "));
  if (!columns.tie && !columns.key && !columns.unique && !(creates && unique.length === 0)) {
    const wanted = [...unique.map(({ name }) => name), KEY_COLUMN].join(", ");
    throw new InputError(message("import.noKeyColumn", { file, wanted, found }));
  }
  if (!columns.tie && !creates && columns.fields.every((column) => column === columns.unique && !columns.key)) {
    const fields = all.map(({ name }) => name).join(", ");
    throw new InputError(message("import.noFieldColumn", { file, fields, found }));
  }
  return columns;
}
