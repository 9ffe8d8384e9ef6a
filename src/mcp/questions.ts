import {
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import type { McpReply } from "../gateway/mcp-clients/conversation.ts";

const KEY = "approval";
const MOST_OPEN = 100;
const capabilities = z.object({
  elicitation: z.object({ form: z.unknown().optional(), url: z.unknown().optional() }).optional(),
});

export type Asking = McpReply & { card: NonNullable<McpReply["card"]> };

/** Newer clients state what they can do with each request, and older ones once, at the start. */
export function canAsk({ mcpReq }: ServerContext, atStart: ClientCapabilities | undefined): boolean {
  const envelope: Record<string, unknown> = mcpReq.envelope ?? {};
  const { elicitation } = capabilities.parse(envelope[CLIENT_CAPABILITIES_META_KEY] ?? atStart ?? {});
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

/**
 * Cards put to the person by elicitation. An answer travels outside a call's arguments, where a model cannot write, and
 * counts only with the random ticket of its question.
 */
export class Questions {
  readonly #open = new Map<string, Asking>();

  ask(reply: Asking): InputRequiredResult {
    const ticket = crypto.randomUUID();
    this.#open.set(ticket, reply);
    const [oldest] = this.#open.keys();
    if (oldest && this.#open.size > MOST_OPEN) this.#open.delete(oldest);
    // A field that has to be ticked, as some clients accept an empty form without showing it.
    const approve = { type: "boolean", title: "Approve" } as const;
    const question = inputRequired.elicit({
      message: `${reply.card.text}\n(Or answer with: pincer jobs approve ${reply.card.id})`,
      requestedSchema: { type: "object", properties: { approve }, required: ["approve"] },
    });
    return inputRequired({ inputRequests: { [KEY]: question }, requestState: ticket });
  }

  /** The question that a request answers. `approved` is absent where the person only closed it. */
  take(ticket: string, { mcpReq }: ServerContext): { asked: Asking; approved?: boolean } | undefined {
    const asked = this.#open.get(ticket);
    if (!asked) return undefined;
    this.#open.delete(ticket);
    const answer = inputResponse(mcpReq.inputResponses, KEY);
    if (answer.kind !== "elicit" || answer.action === "cancel") return { asked };
    if (answer.action === "decline") return { asked, approved: false };
    const approved = answer.content?.approve;
    return typeof approved === "boolean" ? { asked, approved } : { asked };
  }
}
