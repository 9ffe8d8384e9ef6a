import { z } from "zod";
import { quote } from "../../../browser/page/index.ts";
import { addressOf, type TabSet } from "../../../browser/tabs/index.ts";
import { InputError } from "../../../errors.ts";
import { type ActionResult, CHANGES_PAGE, defineAction, defineMcp } from "../action.ts";

const targetId = z.string().min(1).describe("A tab's id, such as t2");
const TAB_ACTIONS = { list: "list_tabs", new: "create_tab", close: "close_tab", select: "switch_tab" };

async function listing(tabs: TabSet, ...lead: string[]): Promise<ActionResult> {
  const data = await tabs.list();
  const lines = data.map(
    ({ id, title, url, current }, index) => `- ${index}: ${id}${current ? " (current)" : ""} ${quote(title)} ${url}`,
  );
  return { text: [...lead, lines.join("\n") || "No tab is open."].join("\n"), data };
}

export const listTabs = defineAction({
  name: "list_tabs",
  description: "List this conversation's tabs.",
  input: z.object({ ensure: z.boolean().optional().describe("Open a blank tab if there is none") }),
  risk: "read",
  offered: true,
  mcp: defineMcp({
    name: "browser_tabs",
    description: "List, open, close or select a tab.",
    input: z.object({
      action: z.enum(["list", "new", "close", "select"]),
      index: z
        .int()
        .min(0)
        .optional()
        .describe("The tab's place in the list, from 0; close takes the current tab without it"),
      url: z.string().optional().describe("The address for a new tab"),
    }),
    toArgs: ({ action, index, url }) => ({ action: TAB_ACTIONS[action], target_id: index, url, ensure: true }),
  }),
  cli: { command: "tabs" },
  async run({ ensure }, { tabs }) {
    if (ensure && (await tabs.list()).length === 0) await tabs.currentOrNew();
    return listing(tabs);
  },
});

export const createTab = defineAction({
  name: "create_tab",
  description: "Open a new tab, and make it the current one.",
  input: z.object({ url: z.string().optional() }),
  risk: "navigate",
  offered: true,
  ...CHANGES_PAGE,
  cli: { command: "tab-create", positionals: ["url"] },
  reach: ({ url }) => ({ opens: url }),
  async run({ url }, { tabs, signal }) {
    const address = addressOf(url || "about:blank");
    const tab = await tabs.create();
    const snapshot = await tab.navigate(address, signal).catch(async (error) => {
      await tabs.close(tab);
      throw error;
    });
    return { text: `Opened tab ${tab.id}.\n${snapshot}`, data: { id: tab.id, url: tab.url() } };
  },
});

export const switchTab = defineAction({
  name: "switch_tab",
  description: "Make a tab the current one.",
  input: z.object({ target_id: targetId }),
  risk: "read",
  offered: true,
  ...CHANGES_PAGE,
  cli: { command: "tab-switch", positionals: ["target_id"] },
  async run({ target_id }, { tabs, signal }) {
    const tab = tabs.find(target_id);
    await tabs.switchTo(tab);
    const done = `Switched to tab ${tab.id}.`;
    if (tab.health.dialog) return `${done} A dialog is open in it: ${quote(tab.health.dialog.message())}`;
    tab.view.forget();
    return tab.act(signal, (inner) => tab.view.parsed(inner).then(() => done));
  },
});

export const closeTab = defineAction({
  name: "close_tab",
  description: "Close a tab: the current one, unless another is named.",
  input: z.object({ target_id: targetId.optional() }),
  risk: "navigate",
  offered: true,
  cli: { command: "tab-close", positionals: ["target_id"] },
  async run({ target_id }, { tabs }) {
    if (!target_id) tabs.requireNoLoss();
    const tab = target_id ? tabs.find(target_id) : tabs.peek();
    if (!tab) throw new InputError("No tab is open.");
    await tabs.close(tab);
    return listing(
      tabs,
      tab.page.isClosed() ? `Closed tab ${tab.id}.` : `Let go of tab ${tab.id}, which is a person's own.`,
    );
  },
});

export const closeTabs = defineAction({
  name: "close_tabs",
  description: "Close all of this conversation's tabs.",
  input: z.object({}),
  risk: "navigate",
  offered: false,
  mcp: { name: "browser_close" },
  run: (_, { tabs }) => tabs.closeAll().then(() => "Closed every tab."),
});
