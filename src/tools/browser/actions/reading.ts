import { z } from "zod";
import { quote, readTable } from "../../../browser/page/index.ts";
import { defineAction, defineMcp } from "../action.ts";
import { filename, look, mcpElement, optionalElement, ref, withRef } from "../steps.ts";

const selection = {
  search: z.string().optional().describe("Only the lines and rows that hold these words"),
  page: z.int().min(1).optional().describe("One page of a long snapshot, from 1"),
};

export const observe = defineAction({
  name: "observe",
  description: "Give a snapshot of the page with a ref for each control: of a large page, what is near the viewport.",
  input: z.object({ ref: ref.optional().describe("Only this part of the page"), ...selection }),
  risk: "read",
  offered: true,
  budgeted: true,
  pictured: true,
  mcp: defineMcp({
    name: "browser_snapshot",
    input: z.object({ target: mcpElement.target, ref: mcpElement.ref, ...selection, filename }),
    toArgs: withRef,
  }),
  cli: { command: "snapshot", positionals: ["ref"] },
  run: ({ ref, ...wanted }, context) =>
    look(context, async (tab, signal) => {
      const scope = await optionalElement(tab, ref, signal);
      return tab.view.snapshot(wanted, scope && (await tab.view.scopeOf(scope)));
    }),
});

const textInput = {
  maxLength: z.int().min(1).max(1_000_000).default(15_000).describe("In characters"),
  offset: z.int().min(0).optional().describe("Where to go on from"),
  includeLinks: z.boolean().optional(),
  includeHeadings: z.boolean().optional(),
};

export const getContent = defineAction({
  name: "get_content",
  description: "Give the page's title, address and text.",
  input: z.object(textInput),
  risk: "read",
  offered: true,
  budgeted: true,
  mcp: { name: "browser_get_content" },
  cli: { command: "content" },
  run: async (options, { tabs, signal }) => (await tabs.current()).content(options, signal),
});

/** The same, as a tool of its own for the model. */
export const readPageContent = {
  ...getContent,
  name: "read_page_content",
  description: "Read the text of the page in the current tab, with its links and headings if asked.",
  offered: false,
  mcp: undefined,
  cli: undefined,
};

export const getTable = defineAction({
  name: "get_table",
  description: "Give a table of the page as rows, which a recipe can take: the longest, unless one is named.",
  input: z.object({ ref: ref.optional() }),
  risk: "read",
  offered: true,
  mcp: { name: "browser_get_table" },
  cli: { command: "table", positionals: ["ref"] },
  run: ({ ref }, context) =>
    look(context, async (tab, signal) => {
      const { columns, rows, others } = await readTable(tab.view, (await optionalElement(tab, ref, signal))?.handle);
      const lines = [
        `${rows.length} rows of ${columns.map(quote).join(", ")}:`,
        ...rows.map((row) => JSON.stringify(row)),
        ...(others.length > 0 ? ["Other tables:", ...others] : []),
      ];
      return { text: lines.join("\n"), data: rows };
    }),
});
