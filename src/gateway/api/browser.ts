import type { Parts } from "../parts.ts";

export function browserProcedures(_parts: Parts) {
  return {};
}
