import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import { messageOf } from "../errors.ts";
import type { McpSpec } from "../gateway/browser/tools.ts";

export interface Reply {
  text: string;
  /** The path of a picture. */
  image?: string;
  failed?: boolean;
}

export function toTool({ name, description, parameters, readOnly }: McpSpec): Tool {
  const annotations = readOnly === undefined ? undefined : { readOnlyHint: readOnly };
  return { name, description, inputSchema: { ...parameters, type: "object" }, annotations };
}

/** A failure is a result, so that the calling model can read it and do better. */
export function failure(error: unknown): Reply {
  return { text: messageOf(error), failed: true };
}

export async function toResult({ text, image, failed }: Reply): Promise<CallToolResult> {
  const content: CallToolResult["content"] = [{ type: "text", text }];
  if (image) {
    const file = Bun.file(image);
    content.push({ type: "image", mimeType: file.type, data: (await file.bytes()).toBase64() });
  }
  return failed ? { content, isError: true } : { content };
}
