import { z } from "zod";
import { procedure } from "../../http/procedures.ts";
import { McpConversation, type McpParts } from "../mcp-clients/conversation.ts";
import { allSpecs, toolsDigest } from "../mcp-clients/tools.ts";
import type { Parts } from "../parts.ts";
import { mcpCall, mcpCaller, mcpClient } from "./shared.ts";

/** The procedures that `pincer mcp` calls. */
export function mcpProcedures(parts: McpParts & Pick<Parts, "browsers" | "tabs">) {
  return {
    "mcp.tools": procedure(mcpClient, (client) => {
      const caller = mcpCaller(parts, client);
      return { specs: allSpecs(parts, caller), digest: toolsDigest(parts, caller) };
    }),
    "mcp.digest": procedure(mcpClient, (client) => toolsDigest(parts, mcpCaller(parts, client))),
    "mcp.call": procedure(mcpCall, ({ name, args, folder, ...client }, signal) =>
      new McpConversation(parts, mcpCaller(parts, client), signal).call(name, args, folder),
    ),
    "mcp.answer": procedure(
      mcpClient.extend({ id: z.string(), approved: z.boolean() }),
      ({ id, approved, ...client }, signal) =>
        new McpConversation(parts, mcpCaller(parts, client), signal).answer(id, approved),
    ),
    "mcp.leave": procedure(mcpClient, async (client) => {
      const { conversation } = mcpCaller(parts, client);
      parts.marks.forget(conversation);
      await parts.tabs.close(conversation);
    }),
  };
}
