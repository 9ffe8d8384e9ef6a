import { resolve } from "node:path";
import { procedure } from "../../http/procedures.ts";
import { DirectBrowser } from "../browser/direct.ts";
import { saveResult } from "../browser/save.ts";
import { browserSpecs, browserTool, filenameOf } from "../browser/tools.ts";
import type { Parts } from "../parts.ts";
import { mcpCall, mcpCaller, nothing } from "./shared.ts";

/** The `pincer browser` commands, `mcp` among them. */
export function browserProcedures(parts: Parts) {
  return {
    "browser.tools": procedure(nothing, browserSpecs),
    "browser.tool": procedure(mcpCall, async ({ name, args, folder, ...client }, signal) => {
      const tool = browserTool(name);
      const result = await new DirectBrowser(parts, mcpCaller(parts, client), folder).run(tool.toArgs(args), signal);
      const filename = filenameOf(tool, args);
      const { text, image, files } = filename ? saveResult(result, resolve(folder, filename)) : result;
      return { text, image, files };
    }),
  };
}
