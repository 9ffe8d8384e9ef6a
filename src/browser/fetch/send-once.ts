import type { CDPSession, Page, Protocol } from "puppeteer-core";
import { bypassServiceWorker, Courier } from "./courier.ts";
import type { SitePage } from "./request.ts";

/** A courier that is set aside for one request. */
export interface Booking extends Disposable {
  /** Put on the request's address, it marks the request. A fragment never reaches the site. */
  fragment: string;
}

/** Holds a tab's marked requests, has a courier send each of them once, and gives the tab the answer. */
export class SendOnce {
  readonly #idle: Courier[] = [];
  readonly #booked = new Map<string, { courier: Courier; method: string; networkId?: string }>();
  #holding: Promise<void> | undefined;

  constructor(
    private readonly page: Page,
    private readonly site: SitePage,
    private readonly newPage: () => Promise<Page>,
  ) {
    page.once("close", () => {
      for (const courier of this.#idle.splice(0)) courier.close();
    });
  }

  /** All that can fail before the request leaves is done here, so that such a failure counts as unsent. */
  async book(method: string): Promise<Booking> {
    this.#holding ??= this.#holdRequests();
    await this.#holding;
    const courier = await this.#readyCourier();
    const fragment = `#${crypto.randomUUID()}`;
    this.#booked.set(fragment, { courier, method });
    return {
      fragment,
      [Symbol.dispose]: () => {
        this.#booked.delete(fragment);
        if (this.page.isClosed()) return courier.close();
        courier.prepare().catch(() => {});
        this.#idle.push(courier);
      },
    };
  }

  async #readyCourier(): Promise<Courier> {
    const idle = this.#idle.shift();
    const page = idle?.page ?? (await this.newPage());
    try {
      const courier = idle ?? (await Courier.open(page, this.site));
      await courier.prepare();
      return courier;
    } catch (error) {
      page.close().catch(() => {});
      if (idle) return this.#readyCourier();
      throw error;
    }
  }

  async #holdRequests(): Promise<void> {
    const session = await this.page.createCDPSession();
    session.on("Fetch.requestPaused", (event) => {
      const { requestId } = event;
      this.#answer(session, event)
        .catch(() => session.send("Fetch.failRequest", { requestId, errorReason: "ConnectionClosed" }))
        .catch(() => {});
    });
    await bypassServiceWorker(session);
    await session.send("Fetch.enable", { patterns: [{ resourceType: "XHR" }, { resourceType: "Fetch" }] });
  }

  async #answer(session: CDPSession, event: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const { requestId, request, networkId } = event;
    const booked =
      this.#booked.get(request.urlFragment ?? "") ??
      [...this.#booked.values()].find((one) => networkId && one.networkId === networkId);
    // A redirect that has turned the write into a GET is an ordinary request.
    if (booked?.method !== request.method) return void (await session.send("Fetch.continueRequest", { requestId }));
    booked.networkId = networkId;
    await session.send("Fetch.fulfillRequest", { requestId, ...(await booked.courier.deliver(request)) });
  }
}
