export { csvHeader, csvLine } from "./csv.ts";
export { queryInput } from "./query.ts";
export { forgetReadings, rememberedReading, rememberReading } from "./readings.ts";
export { recordLists } from "./records.ts";
export { cellChanges, isRewritten } from "./sheets/edited.ts";
export { normalTitle } from "./sheets/header.ts";
export { AmbiguousCell, type CellQuestion, type Reading, readingSchema, type TableOptions } from "./sheets/options.ts";
export { isTotal, type PassedLine } from "./sheets/passed.ts";
export { MAX_FILE_BYTES, readSheet } from "./sheets/read.ts";
export { isSheet, type Sheet } from "./sheets/sheet.ts";
export {
  type ColumnType,
  headerOf,
  type Line,
  readColumns,
  recordsOfSheet,
  typeTable,
} from "./sheets/table.ts";
export { parseJson } from "./sheets/text.ts";
export { type CellValue, type SheetFormat, writeSheet } from "./sheets/write.ts";
export { DataStore, type Extent } from "./store.ts";
