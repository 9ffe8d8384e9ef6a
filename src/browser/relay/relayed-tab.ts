import type { Protocol } from "puppeteer-core";
import { Debuggee } from "./debuggee.ts";
import type { Extension } from "./extension.ts";
import type { Params, TabInfo } from "./protocol.ts";
import { TabBlockedError } from "./shared.ts";
import type { Endpoint, Session, Switchboard } from "./switchboard.ts";

/** Commands whose effect lasts as long as the debugger stays attached. A later one replaces the earlier. */
const SETTING =
  /\.enable$|^Emulation\.set|^Target\.setAutoAttach|^Page\.(set(Lifecycle|Intercept|BypassCSP)|startScreencast)|^Network\.(setExtra|setUserAgent|setCache|emulate)/;
const ADDITION = /^(Page\.addScriptToEvaluateOnNewDocument|Runtime\.addBinding)$/;

interface Setting {
  method: string;
  params: Params;
}

/**
 * One of the extension's tabs, as the "tab" target that puppeteer expects above each page. Chrome detaches the debugger
 * while a tab shows something that an extension may not touch; this attaches it again, as it was.
 */
export class RelayedTab implements Endpoint {
  readonly sessions = new Set<Session>();
  readonly page: Debuggee;
  info: Protocol.Target.TargetInfo;
  readonly #id: string;
  readonly #settings = new Map<string, Setting>();
  /** The settings that have been put back since the debugger was last detached. */
  #restored = new WeakSet<Setting>();
  #attached: Promise<void> | undefined;
  #lostTrack = false;
  #contextsAreStale = false;

  constructor(
    tab: TabInfo,
    private readonly board: Switchboard,
    private readonly extension: Extension,
  ) {
    this.#id = tab.id;
    this.info = targetInfo("tab", tab);
    this.page = new Debuggee(targetInfo("page", tab), board, (...command) => this.#send(...command));
  }

  run(session: Session, method: string, params: Params): Params {
    if (method === "Target.setAutoAttach") this.board.autoAttach(session, params, [this.page]);
    return {};
  }

  update(tab: TabInfo): void {
    this.info = targetInfo("tab", tab);
    this.page.info = targetInfo("page", tab);
    if (this.#lostTrack) this.attach().catch(() => {});
  }

  /** Attaches the debugger to the tab. Rejects with the cause where Chrome does not allow that. */
  attach(): Promise<void> {
    if (this.#attached) return this.#attached;
    const attempt = this.#attach().catch((error) => {
      if (this.#attached === attempt) {
        this.#attached = undefined;
        this.#lostTrack = true;
      }
      throw error;
    });
    this.#attached = attempt;
    return attempt;
  }

  onEvent(method: string, params: Params, session?: string): void {
    // Old contexts are cleared only when a new one comes. With none, puppeteer would wait and never try the tab again.
    if (this.#contextsAreStale && session === undefined && method === "Runtime.executionContextCreated") {
      this.#contextsAreStale = false;
      this.page.onEvent("Runtime.executionContextsCleared", {});
    }
    this.page.find(session)?.onEvent(method, params);
  }

  onDebuggerDetached(): void {
    this.#attached = undefined;
    this.#restored = new WeakSet();
    this.#lostTrack = true;
    this.#contextsAreStale = true;
    this.page.dropChildren();
  }

  end(): void {
    this.page.end();
    for (const session of this.sessions) this.board.detach(session);
  }

  async #send(method: string, params: Params, session?: string): Promise<Params> {
    if (session === undefined) this.#remember(method, params);
    await this.attach();
    return this.#ask(method, params, session);
  }

  #ask(method: string, params: Params, session?: string): Promise<Params> {
    return this.extension.ask({ type: "send", tab: this.#id, session, method, params });
  }

  #remember(method: string, params: Params): void {
    if (method.endsWith(".disable")) this.#settings.delete(method.replace(/disable$/, "enable"));
    else if (method.startsWith("Emulation.clear")) this.#settings.delete(method.replace("clear", "set"));
    else if (SETTING.test(method)) this.#settings.set(method, { method, params });
    else if (ADDITION.test(method)) {
      this.#settings.set(JSON.stringify(params), { method, params: { ...params, runImmediately: true } });
    }
  }

  async #attach(): Promise<void> {
    await this.extension.ask({ type: "attach", tab: this.#id });
    if (!this.#lostTrack) return;
    this.#lostTrack = false;
    const { frameTree } = await this.#ask("Page.getFrameTree", {});
    this.#announce(frameTree as Protocol.Page.FrameTree);
    const missing = [...this.#settings.values()].filter((setting) => !this.#restored.has(setting));
    const outcomes = await Promise.allSettled(missing.map((setting) => this.#restore(setting)));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }

  /**
   * Puts a setting back. If Chrome blocks that, the attaching fails, since one of the settings is the address guard.
   */
  async #restore(setting: Setting): Promise<void> {
    const restored = this.#restored;
    await this.#ask(setting.method, setting.params).catch((error) => {
      if (error instanceof TabBlockedError) throw error;
    });
    restored.add(setting);
  }

  /** Tells puppeteer where the frames went meanwhile. */
  #announce({ frame, childFrames = [] }: Protocol.Page.FrameTree): void {
    if (frame.parentId) this.page.onEvent("Page.frameAttached", { frameId: frame.id, parentFrameId: frame.parentId });
    this.page.onEvent("Page.frameNavigated", { frame, type: "Navigation" });
    for (const child of childFrames) this.#announce(child);
  }
}

function targetInfo(type: "tab" | "page", { id, url, title, opener }: TabInfo): Protocol.Target.TargetInfo {
  const targetId = type === "page" ? id : `tab-${id}`;
  return { targetId, type, url, title, openerId: opener, attached: true, canAccessOpener: false };
}
