import type { Extension } from "./extension.ts";
import type { Params, TabEvent, TabInfo } from "./protocol.ts";
import { RelayedTab } from "./relayed-tab.ts";
import { type Endpoint, filterOf, passes, type Session, Switchboard } from "./switchboard.ts";

/** Stands in for Chrome's browser target, which no extension may reach, as a browser of only Pincer's tabs. */
export class RelayedBrowser implements Endpoint {
  readonly info = { targetId: "browser", type: "browser", url: "", title: "", attached: true, canAccessOpener: false };
  readonly sessions = new Set<Session>();
  readonly board: Switchboard;
  readonly tabs = new Map<string, RelayedTab>();

  constructor(private readonly extension: Extension) {
    this.board = new Switchboard(this, () => extension.close());
    extension.onClose = () => this.board.onclose?.();
    extension.onTabEvent = (event) => this.#onTabEvent(event);
    for (const tab of extension.tabs.values()) this.#add(tab);
  }

  async run(session: Session, method: string, params: Params): Promise<Params> {
    switch (method) {
      case "Browser.getVersion":
        return this.extension.ask({ type: "version" });
      case "Target.getBrowserContexts":
        return { browserContextIds: [] };
      case "Target.getTargets":
        return { targetInfos: [...this.tabs.values()].map(({ page }) => page.info) };
      case "Target.getTargetInfo":
        return { targetInfo: this.#find(params).info };
      case "Target.setDiscoverTargets":
        session.discovers = params.discover ? filterOf(params) : undefined;
        for (const target of [this, ...this.#targets()]) this.#tell([session], "Target.targetCreated", target);
        return {};
      case "Target.setAutoAttach":
        this.board.autoAttach(session, params, this.#targets());
        return {};
      case "Target.attachToTarget":
        return { sessionId: this.board.attach(session, this.#find(params)).id };
      case "Target.createTarget":
        return this.extension.ask({ type: "open", background: params.background === true });
      case "Target.activateTarget":
        return this.extension.ask({ type: "activate", tab: String(params.targetId) });
      case "Target.closeTarget":
        return this.extension.ask({ type: "close", tab: String(params.targetId) });
      default:
        throw new Error(`Chrome does not let an extension use ${method}. It works in lazy_local and direct_cdp.`);
    }
  }

  #onTabEvent(event: TabEvent): void {
    const tab = this.tabs.get(event.type === "tab" ? event.info.id : event.tab);
    switch (event.type) {
      case "event":
        tab?.onEvent(event.method, event.params, event.session);
        if (event.method.startsWith("Page.download")) this.#tellOfDownload(event.method, event.params);
        break;
      case "detached":
        tab?.onDebuggerDetached();
        break;
      case "tab":
        if (tab) this.#update(tab, event.info);
        else this.#add(event.info);
        break;
      case "gone":
        if (tab) this.#remove(tab);
    }
  }

  #add(info: TabInfo): void {
    const tab = new RelayedTab(info, this.board, this.extension);
    this.tabs.set(info.id, tab);
    for (const target of [tab, tab.page]) {
      this.#tell(this.sessions, "Target.targetCreated", target);
      for (const session of this.sessions) if (passes(session.attaches, target)) this.board.attach(session, target);
    }
  }

  #update(tab: RelayedTab, info: TabInfo): void {
    tab.update(info);
    this.#tell(this.sessions, "Target.targetInfoChanged", tab.page);
  }

  #remove(tab: RelayedTab): void {
    this.tabs.delete(tab.page.info.targetId);
    tab.end();
    for (const target of [tab.page, tab]) this.#tell(this.sessions, "Target.targetDestroyed", target);
  }

  #tell(sessions: Iterable<Session>, event: string, target: Endpoint): void {
    const params = { targetInfo: target.info, targetId: target.info.targetId };
    for (const session of sessions) if (passes(session.discovers, target)) this.board.emit(session, event, params);
  }

  /** Downloads are listened for on the browser, and an extension hears of them only from the page. */
  #tellOfDownload(method: string, params: Params): void {
    for (const session of this.sessions) this.board.emit(session, method.replace("Page", "Browser"), params);
  }

  #targets(): Endpoint[] {
    return [...this.tabs.values()].flatMap((tab) => [tab, tab.page]);
  }

  #find({ targetId }: Params): Endpoint {
    const all = [this, ...[...this.tabs.values()].flatMap((tab) => [tab, ...tab.page.family()])];
    const target = all.find(({ info }) => info.targetId === targetId);
    if (!target) throw new Error("No target with given id found");
    return target;
  }
}
