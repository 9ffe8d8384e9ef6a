import { procedure } from "../../http/procedures.ts";
import type { Parts } from "../parts.ts";
import { mcpCaller, mcpClient } from "./shared.ts";

export function mcpProcedures(parts: Parts) {
  return {
    "mcp.leave": procedure(mcpClient, (client) => parts.tabs.close(mcpCaller(parts, client).conversation)),
  };
}
