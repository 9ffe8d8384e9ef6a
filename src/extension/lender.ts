import type { FromExtension, Order, Params } from "../browser/relay/protocol.ts";
import { showLent, showNothing, showProblem } from "./badge.ts";
import { attach, detach, send } from "./debugger.ts";
import { infoOf, type LentTab, LentTabs } from "./lent-tabs.ts";

/** A pop-up of a shared tab is Pincer's only this soon after Pincer acted there. Otherwise the person opened it. */
const POPUP_MS = 3000;

/** Carries out the gateway's orders on the lent tabs, and tells it what happens to them. It hears of no other tab. */
export class Lender {
  readonly tabs = new LentTabs();
  readonly #actedAt = new WeakMap<LentTab, number>();

  constructor(private readonly tell: (message: FromExtension) => void) {}

  async greet(): Promise<void> {
    this.tell({ type: "hello", tabs: await Promise.all(this.tabs.all().map(infoOf)) });
  }

  async obey(order: Order): Promise<Params> {
    if (order.type === "version") return version();
    if (order.type === "open")
      return { targetId: (await this.#lend(await openTab(order.background), { shared: false })).id };
    const tab = this.tabs.get(order.tab);
    const { tabId } = tab;
    switch (order.type) {
      case "send":
        if (order.method.startsWith("Input.")) this.#actedAt.set(tab, Date.now());
        return send({ tabId, sessionId: order.session }, order.method, order.params);
      case "attach":
        await attach(tabId).catch((error: Error) => {
          showProblem(tabId, error.message);
          throw error;
        });
        showLent(tab);
        return {};
      case "activate":
        await chrome.tabs.update(tabId, { active: true });
        return {};
      case "close":
        await chrome.tabs.remove(tabId);
        return { success: true };
    }
  }

  /** Lends a tab or takes it back, when the toolbar button is pressed. */
  async toggle({ id, url = "" }: chrome.tabs.Tab): Promise<void> {
    if (id === undefined) return;
    if (this.tabs.find(id)) await this.takeBack(id);
    else if (url.startsWith("http")) await this.#lend(id, { shared: true });
    else showProblem(id, "Only a web page can be shared with Pincer.");
  }

  async takeBack(tabId: number): Promise<void> {
    const tab = this.tabs.find(tabId);
    if (!tab) return;
    this.tabs.remove(tab);
    this.tell({ type: "gone", tab: tab.id });
    showNothing(tabId);
    await detach(tabId);
  }

  async takeAllBack(): Promise<void> {
    await Promise.all(this.tabs.all().map(({ tabId }) => this.takeBack(tabId)));
  }

  /** Detaches from every tab, so that none stays held or emulated with no gateway. The tabs stay lent. */
  async detachAll(): Promise<void> {
    await Promise.all(this.tabs.all().map(({ tabId }) => detach(tabId)));
  }

  onEvent({ tabId, sessionId }: chrome.debugger.DebuggerSession, method: string, params: object = {}): void {
    const tab = this.tabs.find(tabId);
    if (tab) this.tell({ type: "event", tab: tab.id, session: sessionId, method, params: { ...params } });
  }

  onDetached(tabId: number | undefined): void {
    const tab = this.tabs.find(tabId);
    if (tab) this.tell({ type: "detached", tab: tab.id });
  }

  async onChanged(tabId: number): Promise<void> {
    const tab = this.tabs.find(tabId);
    const info = tab && (await infoOf(tab).catch(() => undefined));
    // It may have been taken back meanwhile.
    if (!tab || !info || this.tabs.find(tabId) !== tab) return;
    showLent(tab);
    this.tell({ type: "tab", info });
  }

  async onPopup(sourceTabId: number, tabId: number): Promise<void> {
    const source = this.tabs.find(sourceTabId);
    if (!source || (source.shared && Date.now() - (this.#actedAt.get(source) ?? 0) > POPUP_MS)) return;
    await this.#lend(tabId, { shared: false, opener: source.id });
  }

  async #lend(tabId: number, how: Pick<LentTab, "shared" | "opener">): Promise<LentTab> {
    const tab = await this.tabs.add(tabId, how);
    await this.onChanged(tabId);
    return tab;
  }
}

async function openTab(background: boolean): Promise<number> {
  const url = "about:blank";
  // On a Mac, Chrome keeps running with no window.
  const tab = await chrome.tabs
    .create({ url, active: !background })
    .catch(async () => (await chrome.windows.create({ url, focused: false }))?.tabs?.[0]);
  if (tab?.id === undefined) throw new Error("Chrome could not open a tab.");
  // Or Chrome may unload a job's tab to save memory.
  await chrome.tabs.update(tab.id, { autoDiscardable: false });
  return tab.id;
}

function version(): Params {
  const { userAgent } = navigator;
  return { protocolVersion: "1.3", product: /\w*Chrome\/\S+/.exec(userAgent)?.[0] ?? "Chrome", userAgent };
}
