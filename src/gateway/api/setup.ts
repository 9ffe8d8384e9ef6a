import type { Parts } from "../parts.ts";

export function setupProcedures(_parts: Parts) {
  return {};
}
