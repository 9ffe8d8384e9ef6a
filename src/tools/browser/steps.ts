import { z } from "zod";
import type { PageElement } from "../../browser/page/index.ts";
import type { Tab } from "../../browser/tabs/index.ts";
import type { ActionContext } from "./action.ts";

export const ref = z
  .string()
  .min(1)
  .describe(
    "A ref such as e12, a mark's number, a CSS selector, or a point: e12@20,30 in an element, 120,340 in the viewport",
  );
export const selector = z.string().min(1).describe("A CSS selector that matches one element, or a ref");

/** How Playwright MCP names an element: `target`, or `ref` in its older releases. */
export const mcpElement = {
  element: z.string().optional().describe("The element in words"),
  target: ref.optional(),
  ref: z.string().optional().describe("The same as target"),
};
export const filename = z.string().optional().describe("A file to save the result in");

export function withRef<T extends { target?: string; ref?: string }>({ target, ...args }: T): Record<string, unknown> {
  return { ...args, ref: target ?? args.ref };
}

/** Reads from the current tab, within the time limit. */
export async function look<T>(context: ActionContext, work: (tab: Tab, signal: AbortSignal) => Promise<T>): Promise<T> {
  const tab = await context.tabs.current();
  return tab.run(context.signal, (signal) => work(tab, signal));
}

/** Acts on the current tab. `work` says what it did, and what has changed is added to that. */
export async function act(
  context: ActionContext,
  work: (tab: Tab, signal: AbortSignal) => Promise<string>,
): Promise<string> {
  const tab = await context.tabs.current();
  return tab.act(context.signal, (signal) => work(tab, signal));
}

export function actOn(
  context: ActionContext,
  target: string,
  work: (element: PageElement, tab: Tab) => Promise<string>,
): Promise<string> {
  return act(context, async (tab, signal) => work(await tab.view.element(target, signal), tab));
}

export async function optionalElement(
  tab: Tab,
  target: string | undefined,
  signal: AbortSignal,
): Promise<PageElement | undefined> {
  return target === undefined ? undefined : tab.view.element(target, signal);
}
