import { z } from "zod";
import { evaluate as runScript } from "../../../browser/page/index.ts";
import { defineAction, defineMcp } from "../action.ts";
import { filename, look, mcpElement, optionalElement, ref, withRef } from "../steps.ts";

export const evaluate = defineAction({
  name: "evaluate",
  description: "Run JavaScript in the page and give its result as JSON.",
  input: z.object({
    script: z.string().min(1).describe("An expression, statements, or a function"),
    ref: ref.optional().describe("An element, which a function gets as its argument"),
  }),
  risk: "always",
  offered: true,
  pictured: true,
  mcp: defineMcp({
    name: "browser_evaluate",
    input: z.object({ function: z.string().describe("() => { … }, or (element) => { … }"), ...mcpElement, filename }),
    toArgs: (args) => ({ ...withRef(args), script: args.function }),
  }),
  cli: { command: "evaluate", positionals: ["script"] },
  reach: ({ script, ref }) => ({ targets: [ref], fields: { Script: script } }),
  async run({ script, ref }, context) {
    await (await context.tabs.current()).expectDownloads();
    return look(context, async (tab, signal) => {
      const data = await runScript(tab.page, script, (await optionalElement(tab, ref, signal))?.handle);
      return { text: JSON.stringify(data) ?? "undefined", data };
    });
  },
});
