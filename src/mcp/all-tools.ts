import { Server, type ServerContext } from "@modelcontextprotocol/server";
import { version } from "../../package.json";
import { PincerError } from "../errors.ts";
import type { McpReply } from "../gateway/mcp-clients/conversation.ts";
import { PAGE_HINTS } from "./browser.ts";
import type { GatewayClient, Identity } from "./gateway-client.ts";
import { canAsk, Questions } from "./questions.ts";
import { failure, toResult, toTool } from "./results.ts";
import { ToolChanges } from "./tool-changes.ts";

const INSTRUCTIONS = `Pincer works in a person's logged-in browser. Prefer a site's skills to the browser_ tools, and one plan_batch to a loop of writes. A call that needs approval is put to the person; you cannot approve it, and get_outcome says what became of it. Large results are pointers (ref_…): read one with query_stored_data, or pass it as any argument. ${PAGE_HINTS}`;

/** The server of `pincer mcp`: every tool, where `browserServer` has only the browser's. */
export function allToolsServer(gateway: GatewayClient, identity: Identity): Server {
  const capabilities = { tools: { listChanged: true } };
  const server = new Server({ name: "pincer", version }, { capabilities, instructions: INSTRUCTIONS });
  const questions = new Questions();
  const changes = new ToolChanges(server, gateway, identity);
  server.onclose = () => changes[Symbol.dispose]();

  /** Takes the person's answer. The client brings it by repeating the call, which must not be planned again. */
  async function answered(ticket: string, context: ServerContext): Promise<McpReply> {
    const answer = questions.take(ticket, context);
    if (!answer) throw new PincerError("That question is no longer open, so this answer changed nothing.");
    const { asked, approved } = answer;
    if (approved === undefined) return asked;
    return gateway.call("mcp.answer", { ...identity, id: asked.card.id, approved }, context.mcpReq.signal);
  }

  server.setRequestHandler("tools/list", async () => {
    const { specs, digest } = await gateway.call("mcp.tools", identity);
    changes.noteListed(digest);
    return { tools: specs.map(toTool) };
  });
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: args = {} } }, context) => {
    const ticket = context.mcpReq.requestState<string>();
    try {
      const reply = await (ticket === undefined
        ? gateway.call("mcp.call", { ...identity, name, args, folder: process.cwd() }, context.mcpReq.signal)
        : answered(ticket, context));
      await changes.notifyIfChanged(reply.toolsDigest);
      const { card } = reply;
      const asks = card && !ticket && name !== "get_outcome" && canAsk(context, server.getClientCapabilities());
      return asks ? questions.ask({ ...reply, card }) : await toResult(reply);
    } catch (error) {
      return toResult(failure(error));
    }
  });
  return server;
}
