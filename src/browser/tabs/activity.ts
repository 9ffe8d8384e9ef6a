import { SECOND } from "../../clock.ts";
import { acrossDocuments, type Frames, frameIdOf } from "../page/index.ts";
import type { SessionEvents } from "./listeners.ts";
import type { Notifier } from "./notifier.ts";

/** The longest waits for requests and for DOM changes, since a page that polls or animates never settles. */
const LONGEST_FETCHING = 2 * SECOND;
const LONGEST_CHANGING = 150;
/** Chrome reports no end for a reply whose body the page never reads. */
const LONGEST_BODY = 200;
const AWAITED_TYPES = new Set(["Fetch", "XHR", "Script"]);

/** What an action has set going in a tab, so that its result can wait for just that. */
export class Activity {
  /** Requests, loading frames and opening pop-ups. */
  readonly #pending = new Set<string>();
  /** Requests whose headers have come, and whose body has not. */
  readonly #bodies = new Set<string>();
  /** How many downloads the page has asked for since the action began. */
  downloadsAsked = 0;
  #navigating = false;
  #started = 0;

  constructor(
    private readonly frames: Frames,
    private readonly notifier: Notifier,
  ) {}

  follow(events: SessionEvents): void {
    const isMain = (frameId: string): boolean => frameId === frameIdOf(this.frames.page.mainFrame());
    events.on("Network.requestWillBeSent", ({ requestId, type = "" }) => {
      if (AWAITED_TYPES.has(type)) this.start(requestId);
    });
    events.on("Network.responseReceived", ({ requestId }) => {
      if (this.#pending.has(requestId)) this.#bodies.add(requestId);
      this.#pending.delete(requestId);
      this.notifier.notify();
    });
    events.on("Network.loadingFinished", ({ requestId }) => this.end(requestId));
    events.on("Network.loadingFailed", ({ requestId }) => this.end(requestId));
    events.on("Page.frameRequestedNavigation", ({ frameId, disposition, url }) => {
      if (disposition === "currentTab" && url.startsWith("http")) this.start(frameId);
    });
    events.on("Page.frameStartedLoading", ({ frameId }) => {
      if (isMain(frameId)) this.#navigating = true;
      this.start(frameId);
    });
    events.on("Page.lifecycleEvent", ({ frameId, name }) => {
      if (isMain(frameId) && name === "DOMContentLoaded") this.#navigating = false;
      this.notifier.notify();
    });
    events.on("Page.frameStoppedLoading", ({ frameId }) => {
      if (isMain(frameId)) this.#navigating = false;
      this.end(frameId);
    });
    events.on("Page.frameDetached", ({ frameId }) => this.end(frameId));
    events.on("Page.downloadWillBegin", ({ frameId }) => this.end(frameId));
  }

  start(what: string): void {
    this.#pending.add(what);
    this.#started++;
  }

  end(what: string): void {
    this.#pending.delete(what);
    this.#bodies.delete(what);
    this.notifier.notify();
  }

  /** Starts afresh for a new action, which need not wait for what was under way before it. */
  reset(): void {
    this.#pending.clear();
    this.#bodies.clear();
    this.downloadsAsked = 0;
    this.#navigating = false;
  }

  /** Waits for the page to settle. Returns false if it was still busy when the time was up. */
  async settle(loadMs: number, signal: AbortSignal): Promise<boolean> {
    const { clock } = this.frames;
    let end: number | undefined;
    for (;;) {
      if (!(await this.notifier.until(() => !this.#navigating, loadMs, signal))) return false;
      end ??= clock.now() + LONGEST_FETCHING;
      const isQuiet = await this.notifier.until(() => this.#pending.size === 0, end - clock.now(), signal);
      await this.notifier.until(() => this.#bodies.size === 0, LONGEST_BODY, signal);
      this.#bodies.clear();
      const started = this.#started;
      this.downloadsAsked += await acrossDocuments(async () =>
        (await this.frames.main()).call("rest", LONGEST_CHANGING),
      );
      if (!isQuiet || this.#started === started) return isQuiet;
    }
  }
}
