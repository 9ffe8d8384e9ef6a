import {
  type ColumnType,
  cellChanges,
  isTotal,
  type PassedLine,
  readColumns,
  type Sheet,
  type TableOptions,
} from "../../datastore/index.ts";
import { InputError } from "../../errors.ts";
import type { Text } from "../../messages/index.ts";
import type { Field } from "../../resources/index.ts";
import type { Values } from "../job.ts";
import type { Change } from "../recipe/change.ts";
import { cellOf, columnTypeOf, valueOfCell } from "./cells.ts";
import { type Columns, type FieldColumn, matchColumns } from "./columns.ts";
import type { Export, Exports } from "./exports.ts";
import { likeliestTies, type Tie, tiesOf } from "./ties.ts";

/** What one line of a sheet asks for. */
export interface Edit {
  line: number;
  /** The record's key, or its value of the unique field. A new line may have neither. */
  id?: string;
  /** The cells that were edited; in a line that was not exported, those that are filled. */
  values: Values;
  exported?: Values;
  problem?: Text;
  /** The line has a word such as "Total", and so is no new record. */
  isTotal: boolean;
}

export interface Edits {
  file: string;
  columns: Columns;
  /** The field by which lines find their records. Absent where that is the key. */
  by?: FieldColumn;
  exports: Export[];
  edits: Edit[];
  /** The cells that were left alone because a program, not the person, had changed them. */
  spoilt: { line: number; column: string }[];
  passed: PassedLine[];
}

interface ImportSettings {
  change: Change;
  exports: Exports;
  target: Pick<Export, "resource" | "site" | "profile">;
  options: TableOptions;
  creates: boolean;
}

/** Reads a sheet as changes to a resource's records. It asks nothing of the site. */
export function readEdits(sheet: Sheet, { change, exports, target, options, creates }: ImportSettings): Edits {
  const columns = matchColumns(sheet, change.allFields, options, creates);
  const types: Record<string, ColumnType> = Object.fromEntries([
    ...[columns.key, columns.tie].flatMap((title) => (title ? [[title, "string"]] : [])),
    ...columns.fields.map(({ title, field }) => [title, columnTypeOf(field.definition)]),
  ]);
  // Without keys, a line that lacks its unique value is a note or a total.
  const key = columns.key || columns.tie ? undefined : columns.unique?.title;
  const table = readColumns(sheet, types, { ...options, key });
  const { file, lines, passed } = table;
  const columnCalled = (title?: string) => table.columns.find((column) => column.title === title);
  const [keys, tied] = [columnCalled(columns.key), columnCalled(columns.tie)];
  const marks = lines.map(({ row }, at) => ({ row, key: keys?.cells[at]?.value, tie: tied?.cells[at]?.value }));

  const changesUnder = (ties: Tie[]) =>
    columns.fields.flatMap(({ title, field }) => {
      const column = columnCalled(title);
      const written = ties.map(({ exported }) =>
        exported && Object.hasOwn(exported.values, field.name)
          ? { cell: cellOf(field.definition, exported.values[field.name]), inCsv: exported.from.format === "csv" }
          : undefined,
      );
      return column ? [{ title, field, written, changes: cellChanges(column, lines, written) }] : [];
    });
  const shareKept = (ties: Tie[]): number => {
    const cells = changesUnder(ties).flatMap(({ written, changes }) =>
      changes.map(({ kind }, at) => written[at] !== undefined && kind !== "edited"),
    );
    return cells.filter(Boolean).length / cells.length;
  };
  const found = marks.some(({ tie }) => tie !== undefined)
    ? tiesOf(exports, marks, target, file)
    : keys && likeliestTies(exports, marks, target, shareKept);
  const by = found ? undefined : columns.unique;
  const ties = found ?? marks.map(({ key }): Tie => ({ key: key === undefined ? undefined : String(key) }));

  const edits = ties.map(
    ({ key, exported, problem }, at): Edit => ({
      line: lines[at]?.row ?? 0,
      id: by ? undefined : key,
      values: {},
      exported: exported?.values,
      problem,
      isTotal: !exported && isTotal(lines[at]?.cells ?? []),
    }),
  );
  const spoilt: Edits["spoilt"] = [];
  for (const { title, field, changes } of changesUnder(ties)) {
    for (const [at, edit] of edits.entries()) {
      const cell = changes[at];
      if (cell?.kind === "spoilt") spoilt.push({ line: edit.line, column: title });
      if (cell?.kind === "edited") take(change, edit, field, cell.value);
      if (field === by?.field && field.name in edit.values) edit.id = String(edit.values[field.name]);
    }
  }
  const sources = [...new Set(ties.flatMap(({ exported }) => exported?.from ?? []))];
  return { file, columns, by, exports: sources, edits, spoilt, passed };
}

/** Puts a cell's value into its line's edit, unless it is the exported value in other words. */
function take(change: Change, edit: Edit, field: Field, cell: unknown): void {
  const { name, definition } = field;
  const exported = edit.exported?.[name];
  try {
    const value = cell === undefined ? (definition.type === "string" ? "" : null) : valueOfCell(field, cell, exported);
    if (exported === undefined || change.differs(name, exported, value)) edit.values[name] = value;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    edit.problem ??= error.text;
  }
}
