import type { Parts } from "../parts.ts";

export function learnProcedures(_parts: Parts) {
  return {};
}
