import type { CDPSession, Page, Protocol } from "puppeteer-core";
import { SECOND } from "../../clock.ts";
import { showBlankPage } from "./blank-page.ts";
import { MAX_REPLY_BYTES, type SitePage } from "./request.ts";

type Paused = Protocol.Fetch.RequestPausedEvent;
type Header = Protocol.Fetch.HeaderEntry;
export type Answer = Omit<Protocol.Fetch.FulfillRequestRequest, "requestId">;

const TIME_FOR_COOKIES = 2 * SECOND;
/** Headers that describe the bytes on the wire, and so do not fit a body that is handed on decoded. */
const WIRE_HEADER = /^(content-(encoding|length)|transfer-encoding|set-cookie)$/i;

/**
 * A blank tab that sends one request over a connection of its own.
 *
 * Chrome repeats a request only where its connection had been used before. A `credentialless` frame shares no
 * connection with anything outside its top document, so each request leaves from such a frame in a new document.
 * The frame has no cookies: the request brings its own, and those of the answer are handed back.
 */
export class Courier {
  #ready: Promise<unknown> | undefined;

  private constructor(
    readonly page: Page,
    private readonly session: CDPSession,
  ) {}

  static async open(page: Page, site: SitePage): Promise<Courier> {
    const session = await page.createCDPSession();
    await Promise.all([bypassServiceWorker(session), page.setBypassCSP(true)]);
    await showBlankPage(page, session, site);
    await session.send("Fetch.enable", { patterns: [{ urlPattern: "http*" }] });
    return new Courier(page, session);
  }

  /** Loads a new document, unless the present one is unused. That also ends a request that was left unanswered. */
  prepare(): Promise<unknown> {
    this.#ready ??= Promise.all([
      this.page.waitForNavigation(),
      this.page.evaluate(() => {
        // A frame without `srcdoc` would use its parent's connections.
        const html = '<title>Pincer</title><link rel="icon" href="data:,"><iframe credentialless srcdoc=" "></iframe>';
        location.replace(URL.createObjectURL(new Blob([html], { type: "text/html" })));
      }),
    ]);
    return this.#ready;
  }

  /** Sends the request once, and follows no redirect. Rejects if no whole answer comes. */
  async deliver(request: Protocol.Network.Request): Promise<Answer> {
    await this.prepare();
    this.#ready = undefined;
    const { session } = this;
    const answered = Promise.withResolvers<Paused>();
    const cookies = Promise.withResolvers<Header[]>();
    const onPaused = (event: Paused): void => {
      if (event.responseErrorReason) answered.reject(new Error(event.responseErrorReason));
      else if (event.responseStatusCode) answered.resolve(event);
      else this.#forward(event, request).catch(answered.reject);
    };
    // Chrome names the cookies of an answer in this event alone.
    const onHeaders = ({ headers }: Protocol.Network.ResponseReceivedExtraInfoEvent): void => {
      const lines = Object.entries(headers).flatMap(([name, all]) =>
        /^set-cookie$/i.test(name) ? all.split("\n") : [],
      );
      cookies.resolve(lines.map((value) => ({ name: "set-cookie", value })));
    };
    session.on("Fetch.requestPaused", onPaused).on("Network.responseReceivedExtraInfo", onHeaders);
    try {
      const ended = (): void => answered.reject(new Error("The request ended with no answer"));
      this.#start(request).then(ended, ended);
      const { requestId, responseStatusCode = 0, responseHeaders = [] } = await answered.promise;
      const redirects = responseStatusCode >= 300 && responseStatusCode < 400;
      const body = redirects ? "" : await this.#bodyOf(requestId);
      session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" }).catch(() => {});
      const setCookies = await Promise.race([cookies.promise, Bun.sleep(TIME_FOR_COOKIES).then(() => [])]);
      const headers = [...responseHeaders.filter(({ name }) => !WIRE_HEADER.test(name)), ...setCookies];
      return { responseCode: responseStatusCode, responseHeaders: headers, body };
    } finally {
      session.off("Fetch.requestPaused", onPaused).off("Network.responseReceivedExtraInfo", onHeaders);
    }
  }

  /** Closes the tab once it has loaded: Chrome ignores a request to close one that is changing its document. */
  close(): void {
    void Promise.allSettled([this.#ready]).then(() => this.page.close().catch(() => {}));
  }

  /**
   * Starts the request as a HEAD, which does no harm if Pincer is killed just then. `#forward` gives it its method, its
   * body, and the headers that a script may not set.
   */
  #start({ url, headers }: Protocol.Network.Request): Promise<unknown> {
    const hasCookies = Object.keys(headers).some((name) => /^cookie$/i.test(name));
    const init: RequestInit = {
      method: "HEAD",
      headers,
      cache: "no-store",
      credentials: hasCookies ? "include" : "same-origin",
    };
    const expression = `frames[0].fetch(${JSON.stringify(url)}, ${JSON.stringify(init)}).then(() => {}, () => {})`;
    // The sender has a time-out of its own.
    return this.session.send("Runtime.evaluate", { expression, awaitPromise: true }, { timeout: 0 });
  }

  #forward({ requestId, request: seen }: Paused, request: Protocol.Network.Request): Promise<unknown> {
    if (seen.method === "OPTIONS") {
      // A preflight that really left would use the connection first. The answer is still checked against CORS.
      const responseHeaders = headerList({
        "access-control-allow-origin": new URL(this.page.url()).origin,
        "access-control-allow-credentials": "true",
        "access-control-allow-methods": request.method,
        "access-control-allow-headers": Object.keys(request.headers).join(","),
      });
      return this.session.send("Fetch.fulfillRequest", { requestId, responseCode: 204, responseHeaders });
    }
    const parts = request.postDataEntries?.map(({ bytes = "" }) => Buffer.from(bytes, "base64"));
    return this.session.send("Fetch.continueRequest", {
      requestId,
      method: request.method,
      headers: headerList(request.headers),
      postData: parts && Buffer.concat(parts).toString("base64"),
      interceptResponse: true,
    });
  }

  /** Reads a reply's body in base64. It stops just past the size limit, which the sender then reports. */
  async #bodyOf(requestId: string): Promise<string> {
    const { stream: handle } = await this.session.send("Fetch.takeResponseBodyAsStream", { requestId });
    const chunks: Buffer[] = [];
    for (let size = 0, ended = false; !ended && size <= MAX_REPLY_BYTES; ) {
      const { data, base64Encoded, eof } = await this.session.send("IO.read", { handle, size: 2 ** 20 });
      const chunk = Buffer.from(data, base64Encoded ? "base64" : "utf8");
      chunks.push(chunk);
      size += chunk.length;
      ended = eof;
    }
    this.session.send("IO.close", { handle }).catch(() => {});
    return Buffer.concat(chunks).toString("base64");
  }
}

/** Keeps a site's service worker out of the tab. It would send requests itself, where they cannot be intercepted. */
export async function bypassServiceWorker(session: CDPSession): Promise<void> {
  await session.send("Network.enable", { maxTotalBufferSize: 0, maxResourceBufferSize: 0 });
  await session.send("Network.setBypassServiceWorker", { bypass: true });
}

function headerList(headers: Record<string, string>): Header[] {
  return Object.entries(headers).map(([name, value]) => ({ name, value }));
}
