export { csvHeader, csvLine } from "./csv.ts";
export { queryInput } from "./query.ts";
export { MAX_FILE_BYTES, readSheet } from "./sheets/read.ts";
export { isSheet } from "./sheets/sheet.ts";
export { type ColumnType, type Line, typeTable } from "./sheets/table.ts";
export { parseJson } from "./sheets/text.ts";
export { DataStore } from "./store.ts";
