import { z } from "zod";
import { addressOf } from "../../../browser/tabs/index.ts";
import { InputError } from "../../../errors.ts";
import { type ActionContext, CHANGES_PAGE, defineAction } from "../action.ts";
import { act } from "../steps.ts";

export const navigate = defineAction({
  name: "navigate",
  description: "Open an address in the current tab, and return a snapshot of the page.",
  input: z.object({ url: z.string().min(1) }),
  risk: "navigate",
  offered: true,
  ...CHANGES_PAGE,
  mcp: { name: "browser_navigate" },
  cli: { command: "navigate", positionals: ["url"] },
  reach: ({ url }) => ({ opens: url }),
  async run({ url }, { tabs, signal }) {
    const address = addressOf(url);
    return (await tabs.currentOrNew()).navigate(address, signal);
  },
});

function travel(context: ActionContext, steps: 1 | -1): Promise<string> {
  return act(context, async (tab, signal) => {
    const { entries, currentIndex } = await tab.client.send("Page.getNavigationHistory");
    const entry = entries[currentIndex + steps];
    if (!entry) throw new InputError(`This tab has no page to go ${steps < 0 ? "back" : "forward"} to.`);
    tab.view.forget();
    await Promise.all([
      tab.page.waitForNavigation({ waitUntil: [], timeout: 0, signal }),
      tab.client.send("Page.navigateToHistoryEntry", { entryId: entry.id }),
    ]);
    return "";
  });
}

export const goBack = defineAction({
  name: "go_back",
  description: "Go back one page.",
  input: z.object({}),
  risk: "navigate",
  offered: true,
  ...CHANGES_PAGE,
  mcp: { name: "browser_navigate_back" },
  cli: { command: "back" },
  run: (_, context) => travel(context, -1),
});

export const goForward = defineAction({
  name: "go_forward",
  description: "Go forward one page.",
  input: z.object({}),
  risk: "navigate",
  offered: true,
  ...CHANGES_PAGE,
  mcp: { name: "browser_navigate_forward" },
  cli: { command: "forward" },
  run: (_, context) => travel(context, 1),
});

export const getUrl = defineAction({
  name: "get_url",
  description: "Give the current tab's address.",
  input: z.object({}),
  risk: "read",
  offered: true,
  mcp: { name: "browser_get_url" },
  cli: { command: "url" },
  async run(_, { tabs }) {
    const url = tabs.peek()?.url() ?? "about:blank";
    return { text: url, data: { url } };
  },
});

export const aiBrowse = defineAction({
  name: "ai_browse",
  description: "Let the model work towards a goal on the page, for at most 20 steps.",
  input: z.object({ goal: z.string().min(1) }),
  // Each of its steps is judged by itself.
  risk: "read",
  offered: true,
  budgeted: true,
  composite: true,
  mcp: { name: "browser_ai_browse" },
  cli: { command: "browse", positionals: ["goal"] },
  run: ({ goal }, { browse }) => browse(goal),
});
