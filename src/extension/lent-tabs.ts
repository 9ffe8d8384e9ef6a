import type { TabInfo } from "../browser/relay/protocol.ts";

export interface LentTab {
  tabId: number;
  /** The tab's CDP target id, which is all that the gateway knows it by. */
  id: string;
  shared: boolean;
  opener?: string;
}

/** The tabs that Pincer may use: those shared by the person, and those it opened. The list outlives the worker. */
export class LentTabs {
  #tabs: LentTab[] = [];

  async load(): Promise<void> {
    const { tabs = [] } = await chrome.storage.session.get<{ tabs?: LentTab[] }>("tabs");
    const open = await chrome.tabs.query({});
    this.#tabs = tabs.filter(({ tabId }) => open.some(({ id }) => id === tabId));
  }

  all(): readonly LentTab[] {
    return this.#tabs;
  }

  find(tabId: number | undefined): LentTab | undefined {
    return this.#tabs.find((tab) => tab.tabId === tabId);
  }

  /** Every order from the gateway passes through here. */
  get(id: string): LentTab {
    const tab = this.#tabs.find((tab) => tab.id === id);
    if (!tab) throw new Error("Target closed: that tab is not shared with Pincer.");
    return tab;
  }

  async add(tabId: number, how: Pick<LentTab, "shared" | "opener">): Promise<LentTab> {
    const target = (await chrome.debugger.getTargets()).find((target) => target.tabId === tabId);
    if (!target) throw new Error("Target closed: the tab is gone.");
    const tab = { tabId, id: target.id, ...how };
    this.#save([...this.#tabs.filter((other) => other.tabId !== tabId), tab]);
    return tab;
  }

  remove(tab: LentTab): void {
    this.#save(this.#tabs.filter((other) => other !== tab));
  }

  #save(tabs: LentTab[]): void {
    this.#tabs = tabs;
    void chrome.storage.session.set({ tabs });
  }
}

export async function infoOf({ tabId, ...tab }: LentTab): Promise<TabInfo> {
  const { url, pendingUrl, title = "" } = await chrome.tabs.get(tabId);
  return { ...tab, url: url || pendingUrl || "about:blank", title };
}
