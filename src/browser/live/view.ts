import type { Dialog, Page } from "puppeteer-core";
import { message as sentence, type Text } from "../../messages/index.ts";
import { goBack, reload } from "./history.ts";
import { refusesAutomation } from "./in-page.ts";
import type { FromViewer, Size, ToViewer } from "./protocol.ts";
import { ignore, Screen } from "./screen.ts";

interface Parts {
  send(message: ToViewer): void;
  notify(text: Text): void;
  adopt(popup: Page): Promise<void>;
  startUrl: string;
}

/** A tab and its pop-ups, of which the newest is on show. It keeps nothing of what passes through it. */
export class LiveView {
  readonly #main: Screen;
  readonly #popups = new Set<Screen>();
  #screen: Screen;
  #size: Size | undefined;
  #dialog: Dialog | undefined;
  /** The newest picture, while the viewer has not yet said that it has `seen` the one before. */
  #unsent: string | undefined;
  #awaitsSeen = false;
  #describing = false;
  #stale = false;
  #refused = false;
  #closed = false;

  constructor(
    private readonly tab: Page,
    private readonly parts: Parts,
  ) {
    this.#main = this.#screenOf(tab);
    this.#screen = this.#main;
    tab.on("popup", this.#onPopup).on("dialog", this.#onDialog);
  }

  handle(message: Exclude<FromViewer, { type: "done" | "leave" }>): void {
    switch (message.type) {
      case "size":
        // Every connection starts with this, so whatever the last one missed is sent again.
        this.#size = message;
        this.#awaitsSeen = false;
        this.#screen.fit(message).catch(ignore);
        if (this.#dialog) this.#onDialog(this.#dialog);
        break;
      case "seen":
        this.#awaitsSeen = false;
        this.#sendFrame();
        break;
      case "answer":
        (message.accept ? this.#dialog?.accept(message.text) : this.#dialog?.dismiss())?.catch(ignore);
        this.#dialog = undefined;
        break;
      case "back":
        this.#back().catch(ignore);
        break;
      case "reload":
        reload(this.#screen.page, this.parts.startUrl).catch(ignore);
        break;
      case "choose":
        this.#screen.selects.choose(message.indexes).catch(ignore);
        break;
      default:
        this.#screen.push(message);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.tab.off("popup", this.#onPopup).off("dialog", this.#onDialog);
    await this.#dialog?.dismiss().catch(ignore);
    await Promise.allSettled([this.#main.close(), ...[...this.#popups].map(({ page }) => page.close())]);
  }

  readonly #onPopup = (popup: Page | null): void => {
    if (!popup || popup.isClosed()) return;
    const screen = this.#screenOf(popup);
    this.#popups.add(screen);
    popup.on("popup", this.#onPopup).on("dialog", this.#onDialog);
    popup.once("close", () => {
      this.#popups.delete(screen);
      this.#show([...this.#popups].at(-1) ?? this.#main);
    });
    this.parts
      .adopt(popup)
      .catch(ignore)
      .then(() => this.#popups.has(screen) && this.#show(screen));
  };

  readonly #onDialog = (dialog: Dialog): void => {
    this.#dialog = dialog;
    this.parts.send({ type: "dialog", kind: dialog.type(), message: dialog.message() });
  };

  #show(screen: Screen): void {
    this.#screen = screen;
    if (this.#size && !this.#closed) screen.fit(this.#size).catch(ignore);
  }

  #screenOf(page: Page): Screen {
    const onFrame = (jpeg: string): void => {
      if (this.#screen.page !== page) return;
      this.#unsent = jpeg;
      this.#sendFrame();
      this.#describe().catch(ignore);
    };
    return new Screen(page, onFrame, (choices) => this.parts.send({ type: "choices", ...choices }));
  }

  /** One picture travels at a time, so a slow line skips pictures and does not fall behind. */
  #sendFrame(): void {
    if (this.#awaitsSeen || !this.#unsent) return;
    this.parts.send({ type: "frame", jpeg: this.#unsent });
    this.#unsent = undefined;
    this.#awaitsSeen = true;
  }

  /** Tells the viewer the page's host and text fields. Calls that come meanwhile are merged into one more round. */
  async #describe(): Promise<void> {
    this.#stale = true;
    if (this.#describing) return;
    this.#describing = true;
    while (this.#stale) {
      this.#stale = false;
      const screen = this.#screen;
      const fields = await screen.fields();
      const { host = "", protocol } = URL.parse(screen.page.url()) ?? {};
      this.parts.send({ type: "page", host, secure: protocol === "https:", popup: screen.page !== this.tab, fields });
      const refused = await screen.page.evaluate(refusesAutomation).catch(() => false);
      if (refused && !this.#refused) this.parts.notify(sentence("live.refusesRobots"));
      this.#refused = refused;
    }
    this.#describing = false;
  }

  async #back(): Promise<void> {
    const { page } = this.#screen;
    if (page !== this.tab) await page.close();
    else if (!(await goBack(page))) this.parts.notify(sentence("live.firstPage"));
  }
}
