import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import type { Attachment } from "../config/files.ts";
import type { McpSpec } from "../gateway/browser/tools.ts";

export interface Reply {
  text: string;
  image?: Attachment;
  files?: Attachment[];
  failed?: boolean;
}

export function listed({ name, description, parameters, readOnly }: McpSpec): Tool {
  const annotations = readOnly === undefined ? undefined : { readOnlyHint: readOnly };
  return { name, description, inputSchema: { ...parameters, type: "object" }, annotations };
}

export async function toResult({ text, image, files = [], failed }: Reply): Promise<CallToolResult> {
  const unnamed = files.filter(({ path }) => !text.includes(path)).map(({ path }) => `File: ${path}`);
  const content: CallToolResult["content"] = [{ type: "text", text: [text, ...unnamed].join("\n") }];
  if (image) {
    const file = Bun.file(image.path);
    content.push({ type: "image", mimeType: file.type, data: (await file.bytes()).toBase64() });
  }
  return failed ? { content, isError: true } : { content };
}
