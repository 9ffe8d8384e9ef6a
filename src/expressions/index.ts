export type { Mismatch } from "./comparisons.ts";
export { dateVariables } from "./dates.ts";
export { type Comparison, type Dependency, dependencyText } from "./dependencies.ts";
export { evaluate } from "./evaluate.ts";
export { isReservedName } from "./functions.ts";
export { keysBuiltBy } from "./keys.ts";
export { excerpt, LimitError } from "./limits.ts";
export { type Observer, observedBy } from "./observer.ts";
export { checkPath, isPlainName, jsonPath, queryPath, selectPath } from "./paths.ts";
export { checkPattern, matchesPattern } from "./patterns.ts";
export {
  checkTemplate,
  checkVariables,
  dependenciesIn,
  expressionsIn,
  isExpression,
  render,
  sourceOf,
  usesVariable,
} from "./templates.ts";
export { checkSize, isRecord, isTrue, readsAsNumber } from "./values.ts";
