import type { BrowserEvents, CDPSessionEvents, EventEmitter, EventType, Page, PageEvents } from "puppeteer-core";
import { mainSession } from "../page/index.ts";

type Events<All extends Record<EventType, unknown>> = Pick<EventEmitter<All>, "on">;
export type SessionEvents = Events<CDPSessionEvents>;

/** A tab's listeners, removed together. Its browser outlives it, and so does a page that a person only lent. */
export class Listeners {
  readonly browser: Events<BrowserEvents>;
  readonly page: Events<PageEvents>;
  readonly session: SessionEvents;
  readonly #removals = new DisposableStack();

  constructor(page: Page) {
    this.browser = this.#to<BrowserEvents>(page.browser());
    this.page = this.#to<PageEvents>(page);
    this.session = this.#to<CDPSessionEvents>(mainSession(page));
  }

  defer(remove: () => void): void {
    this.#removals.defer(remove);
  }

  removeAll(): void {
    this.#removals.dispose();
  }

  // There is no `once`: puppeteer cannot take such a listener off again.
  #to<All extends Record<EventType, unknown>>(emitter: EventEmitter<All>): Events<All> {
    return {
      on: (type, handler) => {
        this.defer(() => emitter.off(type, handler));
        return emitter.on(type, handler);
      },
    };
  }
}
