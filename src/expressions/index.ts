export { dateVariables, isoDate } from "./dates.ts";
export { evaluate } from "./evaluate.ts";
export { isReservedName } from "./functions.ts";
export { excerpt, LimitError } from "./limits.ts";
export { checkPath, isPlainName, jsonPath, queryPath, selectPath } from "./paths.ts";
export { checkPattern, matchesPattern } from "./patterns.ts";
export { checkTemplate, checkVariables, isExpression, render, sourceOf, usesVariable } from "./templates.ts";
export { checkSize, isRecord } from "./values.ts";
