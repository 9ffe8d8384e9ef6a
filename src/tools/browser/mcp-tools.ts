import type { z } from "zod";
import { parseInput } from "../../errors.ts";
import { actions } from "./catalogue.ts";

export interface McpTool {
  name: string;
  description: string;
  input: z.ZodObject;
  readOnly: boolean;
  /** The arguments for `parseAction`. A `filename` is left to the process that serves MCP. */
  toArgs(args: unknown): Record<string, unknown>;
}

export const mcpTools: readonly McpTool[] = actions.flatMap((action): McpTool[] => {
  const { mcp } = action;
  if (!mcp) return [];
  const input = mcp.input ?? action.input;
  const standsForOthers = "action" in input.shape || action.composite === true;
  return [
    {
      name: mcp.name,
      description: mcp.description ?? action.description,
      input,
      readOnly: action.risk === "read" && !standsForOthers,
      toArgs(args) {
        const parsed = parseInput(input, args ?? {}, mcp.name);
        return { action: action.name, ...(mcp.toArgs?.(parsed) ?? parsed) };
      },
    },
  ];
});
