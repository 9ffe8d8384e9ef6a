import type { CDPSession, Page, Protocol } from "puppeteer-core";
import { type Answer, bypassServiceWorker, Courier } from "./courier.ts";
import type { SitePage } from "./request.ts";

/** A courier that is set aside for one request. */
export interface Booking extends Disposable {
  /** The URL fragment that marks the request as this booking's. A fragment never reaches the site. */
  fragment: string;
}

/** Holds a tab's marked requests, has a courier send each of them once, and gives the tab the answer. */
export class SendOnce {
  readonly #idle: Courier[] = [];
  readonly #booked = new Map<string, { courier: Courier; method: string; networkId?: string }>();
  /** By request id: what `#disarm` waits on, called once the request has failed and is held again. */
  readonly #disarming = new Map<string, () => void>();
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

  /** Readies a courier. All that can fail before the request leaves is done here, so that it counts as unsent. */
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
    const onDisarmed = this.#disarming.get(requestId);
    if (onDisarmed) return onDisarmed();
    // The request that follows a redirect may be held at its answer too.
    if (event.responseErrorReason || event.responseStatusCode) {
      return void (await session.send("Fetch.continueRequest", { requestId }));
    }
    const booked =
      this.#booked.get(request.urlFragment ?? "") ??
      [...this.#booked.values()].find((one) => networkId && one.networkId === networkId);
    // A redirect that has turned the write into a GET is an ordinary request.
    if (booked?.method !== request.method) return void (await session.send("Fetch.continueRequest", { requestId }));
    booked.networkId = networkId;
    await this.#disarm(session, event);
    const answer = await booked.courier.deliver(request);
    await session.send("Fetch.fulfillRequest", { requestId, ...withAbsoluteLocation(answer, request.url) });
  }

  /**
   * If Pincer is killed, Chrome lets every held request go, and the site would get this one after the courier's. So it
   * is first made to fail, by a scheme that no fetch can use, and is then held at its error. Cookies ignore the change.
   */
  async #disarm(session: CDPSession, { requestId, request }: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    const { promise: failed, resolve } = Promise.withResolvers<void>();
    this.#disarming.set(requestId, resolve);
    try {
      const url = request.url.replace(/^http/, "ws");
      await session.send("Fetch.continueRequest", { requestId, url, interceptResponse: true });
      await failed;
    } finally {
      this.#disarming.delete(requestId);
    }
  }
}

/** Makes a redirect's address absolute, or Chrome would resolve it against the disarmed request's `ws:` address. */
function withAbsoluteLocation(answer: Answer, url: string): Answer {
  const responseHeaders = answer.responseHeaders?.map(({ name, value }) => ({
    name,
    value: /^location$/i.test(name) ? (URL.parse(value, url)?.href ?? value) : value,
  }));
  return { ...answer, responseHeaders };
}
