import { type PageElement, siteOf } from "../../browser/page/index.ts";
import { addressOf, type Tab, type TabSet } from "../../browser/tabs/index.ts";
import { InputError } from "../../errors.ts";
import type { ActionCall, Reach } from "./action.ts";

/** What a card shows of a call. It is read from the page, never taken from the caller's word. */
export interface Description {
  title: string;
  fields: { name: string; value: string }[];
  /** The origin of the frame that is really touched. */
  site?: string;
  /** The address that it would open: its own, or that of the link that it presses. */
  opens?: string;
  /** The document that it was described on. */
  document?: string;
}

async function elementsOf(tab: Tab, { targets = [], focus }: Reach, signal: AbortSignal): Promise<PageElement[]> {
  const named = targets.filter((target) => target !== undefined);
  if (named.length === 0 && !focus) return [];
  return tab.run(signal, async (inner) => {
    if (named.length > 0) return Promise.all(named.map((target) => tab.view.element(target, inner)));
    const focused = await tab.view.frames.focused();
    return focused ? [await tab.view.at(focused, inner)] : [];
  });
}

/** Describes a call without making it. A wrong ref or selector fails here as it would in `runAction`. */
export async function describeAction(
  { action, input }: ActionCall,
  tabs: TabSet,
  signal = new AbortController().signal,
): Promise<Description> {
  const tab = tabs.peek();
  const reach = action.reach?.(input, tab) ?? {};
  if (reach.targets) tabs.requireNoLoss();
  if (!tab && reach.targets?.some(Boolean)) throw new InputError("No page is open. Navigate to one first.");
  const elements = tab ? await elementsOf(tab, reach, signal) : [];
  const sites = new Set(elements.map(({ facts }) => facts.site));
  if (sites.size > 1) throw new InputError("Those elements belong to different sites. Act on one site at a time.");
  const ofElements = elements.flatMap(({ description, facts }, index) => {
    const text = reach.texts?.[index];
    const entered = text === undefined ? [] : [{ name: "Text", value: facts.secret ? "••••" : text || "(nothing)" }];
    return [{ name: "Element", value: description }, ...entered];
  });
  const others = Object.entries(reach.fields ?? {}).flatMap(([name, value]) => (value ? [{ name, value }] : []));
  const link = reach.presses ? elements[0]?.facts.link : undefined;
  const opens = reach.opens ? addressOf(reach.opens) : link?.startsWith("http") ? link : undefined;
  const words = action.name.replace(/_ref$/, "").replaceAll("_", " ");
  return {
    title: words.charAt(0).toUpperCase() + words.slice(1),
    fields: [...ofElements, ...others, ...(opens ? [{ name: "Address", value: opens }] : [])],
    site: elements[0]?.facts.site ?? (tab && siteOf(tab.page.mainFrame())),
    opens,
    document: tab?.document,
  };
}
