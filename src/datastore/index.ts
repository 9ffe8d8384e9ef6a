export { csvHeader, csvLine } from "./csv.ts";
export { queryInput } from "./query.ts";
export { forgetReadings, rememberedReading, rememberReading } from "./readings.ts";
export { recordLists } from "./records.ts";
export { type CellChange, cellChanges, isRewritten } from "./sheets/edited.ts";
export { normal as normalTitle } from "./sheets/header.ts";
export { AmbiguousCell, type CellQuestion, type Reading, readingSchema, type TableOptions } from "./sheets/options.ts";
export { isTotal, type PassedLine } from "./sheets/passed.ts";
export { MAX_FILE_BYTES, readSheet } from "./sheets/read.ts";
export { isSheet, type Sheet } from "./sheets/sheet.ts";
export {
  type ColumnType,
  headerOf,
  type Line,
  readColumns,
  recordsOf as recordsOfSheet,
  typeTable,
} from "./sheets/table.ts";
export { parseJson } from "./sheets/text.ts";
export { type CellValue, type SheetFormat, type WrittenColumn, writeSheet } from "./sheets/write.ts";
export { DataStore, type Extent } from "./store.ts";
