import { InputError } from "../../errors.ts";
import { type McpTool, mcpTools } from "../../tools/browser/index.ts";
import type { ToolSpec } from "../../tools/call.ts";
import { parametersOf } from "../../tools/tool.ts";

export interface McpSpec extends ToolSpec {
  readOnly?: boolean;
}

export function browserSpecs(): McpSpec[] {
  return mcpTools.map(({ input, name, description, readOnly }) => ({
    name,
    description,
    readOnly,
    parameters: parametersOf(input),
  }));
}

export function findBrowserTool(name: string): McpTool | undefined {
  return mcpTools.find((tool) => tool.name === name);
}

export function browserTool(name: string): McpTool {
  const tool = findBrowserTool(name);
  if (!tool) throw new InputError(`There is no tool ${JSON.stringify(name)}. List the tools.`);
  return tool;
}

/** The file that a call of a browser tool wants its result in. */
export function filenameOf(tool: McpTool, args: Record<string, unknown>): string | undefined {
  return "filename" in tool.input.shape && typeof args.filename === "string" ? args.filename || undefined : undefined;
}
