export type { Action, ActionCall, ActionContext, ActionResult, ActionRisk } from "./action.ts";
export { readPageContent } from "./actions/reading.ts";
export { actions } from "./catalogue.ts";
export { type Description, describeAction } from "./describe.ts";
export { type McpTool, mcpTools } from "./mcp-tools.ts";
export { browserToolDescription, browserToolSchema } from "./model-tool.ts";
export { parseAction } from "./parse.ts";
export { runAction } from "./run.ts";
