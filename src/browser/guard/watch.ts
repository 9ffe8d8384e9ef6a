import type { Browser, CDPSession, Page, Protocol } from "puppeteer-core";
import { messageOf } from "../../errors.ts";

type RefusalOf = (url: string) => Promise<string | undefined>;

interface Guarded {
  /** The target's id, which is also the id of its top frame. */
  target: string;
  report(message: string): void;
  /** A pop-up that has shown nothing yet: if it is refused, it is closed. */
  empty: boolean;
  /** A pop-up that was under way before it could be held, as through the extension: where it lands is checked too. */
  late: boolean;
}

const holdNew = (type: string): Protocol.Target.SetAutoAttachRequest => ({
  autoAttach: true,
  waitForDebuggerOnStart: true,
  flatten: true,
  filter: [{ type }],
});

/** A target can close at any moment, and then there is nothing left to guard. */
const gone = (): void => {};

/** Enforces the guard in one browser. Only documents are held, so the rest of a page loads at full speed. */
export class Watch {
  readonly #guarded = new Map<string, Guarded>();

  private constructor(
    private readonly browser: CDPSession,
    private readonly refusalOf: RefusalOf,
  ) {}

  static async start(browser: Browser, refusalOf: RefusalOf): Promise<Watch> {
    const session = await browser.target().createCDPSession();
    const watch = new Watch(session, refusalOf);
    session.on("Target.attachedToTarget", (event) => watch.#onNewTab(event).catch(gone));
    session.on("Target.targetInfoChanged", ({ targetInfo }) => watch.#onAddress(targetInfo).catch(gone));
    session.on("Target.targetDestroyed", ({ targetId }) => watch.#guarded.delete(targetId));
    await session.send("Target.setDiscoverTargets", { discover: true, filter: [{ type: "page" }] });
    await session.send("Target.setAutoAttach", holdNew("page"));
    return watch;
  }

  async add(page: Page, report: Guarded["report"]): Promise<void> {
    const session = await page.createCDPSession();
    const target = (await session.send("Target.getTargetInfo")).targetInfo.targetId;
    const known = this.#guarded.get(target);
    if (known) {
      const toOpener = known.report;
      known.report = (message) => (known.empty ? toOpener(message) : report(message));
      return session.detach();
    }
    const tab = { target, report, empty: false, late: false };
    this.#guarded.set(target, tab);
    await this.#intercept(session, tab);
  }

  async #onNewTab({ sessionId, targetInfo, waitingForDebugger }: Protocol.Target.AttachedToTargetEvent): Promise<void> {
    const session = this.browser.connection()?.session(sessionId);
    if (!session) return;
    const opener = this.#guarded.get(targetInfo.openerId ?? "");
    if (!opener) {
      session.send("Runtime.runIfWaitingForDebugger").catch(gone);
      await this.browser.send("Target.detachFromTarget", { sessionId });
      return;
    }
    const report = (message: string): void => opener.report(message);
    const popup = { target: targetInfo.targetId, report, empty: true, late: !waitingForDebugger };
    this.#guarded.set(popup.target, popup);
    await Promise.all([this.#interceptAndRun(session, popup), this.#onAddress(targetInfo)]);
  }

  async #intercept(session: CDPSession, tab: Guarded): Promise<void> {
    session.on("Fetch.requestPaused", (event) => this.#decide(session, tab, event).catch(gone));
    // A cross-origin frame is a target of its own, with requests of its own.
    session.on("Target.attachedToTarget", ({ sessionId }) => {
      const frame = session.connection()?.session(sessionId);
      if (frame) this.#interceptAndRun(frame, tab).catch(gone);
    });
    await Promise.all([
      session.send("Fetch.enable", { patterns: [{ resourceType: "Document" }] }),
      session.send("Target.setAutoAttach", holdNew("iframe")),
    ]);
  }

  /** Commands run in order, and a held target may answer none until it runs. */
  async #interceptAndRun(session: CDPSession, tab: Guarded): Promise<void> {
    await Promise.all([this.#intercept(session, tab), session.send("Runtime.runIfWaitingForDebugger")]);
  }

  async #decide(session: CDPSession, tab: Guarded, event: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const { requestId, request, frameId } = event;
    const refusal = await this.refusalOf(request.url).catch(messageOf);
    const isTop = frameId === tab.target;
    if (!refusal) {
      await session.send("Fetch.continueRequest", { requestId });
      return;
    }
    if (isTop) tab.report(refusal);
    // An aborted navigation leaves the page as it was; any other reason would replace it with an error page.
    await session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
    if (isTop && tab.empty) await this.browser.send("Target.closeTarget", { targetId: tab.target });
  }

  async #onAddress({ targetId, url }: Protocol.Target.TargetInfo): Promise<void> {
    const tab = this.#guarded.get(targetId);
    if (!tab || !url.startsWith("http")) return;
    const refusal = tab.late ? await this.refusalOf(url) : undefined;
    if (!refusal) {
      tab.empty = false;
      return;
    }
    tab.report(refusal);
    await this.browser.send("Target.closeTarget", { targetId });
  }
}
