import type { Parts } from "../parts.ts";

export function mcpProcedures(_parts: Parts) {
  return {};
}
