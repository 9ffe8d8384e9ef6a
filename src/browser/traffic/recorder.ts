import type { CDPSession, Page, Protocol } from "puppeteer-core";
import type { Exchange, TokenSource } from "./exchange.ts";
import { type PageValue, readPageValues } from "./page-values.ts";
import { type Screen, watchScreen } from "./screen.ts";
import { findToken, isScriptHeader, tokenFieldsOf } from "./tokens.ts";

const MOST_EXCHANGES = 1000;
const LARGEST_BODY = 4_000_000;
const MOST_CHARACTERS = 50_000_000;

export interface TrafficRecording {
  /** Resolves once the calls that are under way have ended. A page that polls may keep it waiting. */
  settled(): Promise<void>;
  /** Those that were answered, in the order that they began. Works after the tab has closed, too. */
  exchanges(): Exchange[];
  stop(): Promise<void>;
}

/** Records the pages that a tab loads, the forms that it posts, and the calls that its scripts make. */
export async function recordTraffic(page: Page): Promise<TrafficRecording> {
  const recorder = new Recorder(page, await page.createCDPSession());
  await recorder.start();
  return recorder;
}

function lowerCased(headers: Protocol.Network.Headers): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}

class Recorder implements TrafficRecording {
  readonly #page: Page;
  readonly #session: CDPSession;
  readonly #exchanges = new Map<string, Exchange>();
  readonly #sources = new Map<string, Promise<TokenSource | undefined>>();
  readonly #work = new Set<Promise<unknown>>();
  readonly #open = new Map<string, () => void>();
  #characters = 0;
  #screen?: Screen;

  constructor(page: Page, session: CDPSession) {
    this.#page = page;
    this.#session = session;
  }

  async start(): Promise<void> {
    this.#session.on("Network.requestWillBeSent", (event) => this.#track(this.#began(event)));
    this.#session.on("Network.responseReceived", ({ requestId, response }) => this.#answered(requestId, response));
    this.#session.on("Network.loadingFinished", ({ requestId }) => this.#track(this.#finished(requestId)));
    this.#session.on("Network.loadingFailed", ({ requestId }) => this.#ended(requestId));
    this.#page.on("close", this.#endAll);
    // Durable, because many pages navigate the moment that a save is answered.
    await this.#session.send("Network.enable", {
      maxPostDataSize: LARGEST_BODY,
      maxResourceBufferSize: LARGEST_BODY,
      maxTotalBufferSize: MOST_CHARACTERS,
      enableDurableMessages: true,
    });
    // A browser that allows no script gives fields without their labels.
    await this.#watchScreen().catch(() => {});
  }

  async #watchScreen(): Promise<void> {
    const name = `pincer${crypto.randomUUID().slice(0, 8)}`;
    this.#session.on("Runtime.bindingCalled", (call) => {
      if (call.name === name) this.#screen = JSON.parse(call.payload);
    });
    await this.#session.send("Page.enable");
    await this.#session.send("Runtime.enable");
    await this.#session.send("Runtime.addBinding", { name, executionContextName: name });
    const script = { source: `(${watchScreen})("${name}")`, worldName: name, runImmediately: true };
    await this.#session.send("Page.addScriptToEvaluateOnNewDocument", script);
  }

  async settled(): Promise<void> {
    while (this.#work.size > 0) await Promise.all(this.#work);
  }

  exchanges(): Exchange[] {
    return [...this.#exchanges.values()].filter(({ status }) => status > 0);
  }

  async stop(): Promise<void> {
    this.#page.off("close", this.#endAll);
    this.#session.removeAllListeners("Network.requestWillBeSent");
    this.#exchanges.clear();
    this.#sources.clear();
    this.#endAll();
    await this.#session.detach().catch(() => {});
  }

  #ended(requestId: string): void {
    this.#open.get(requestId)?.();
    this.#open.delete(requestId);
  }

  readonly #endAll = (): void => {
    for (const requestId of this.#open.keys()) this.#ended(requestId);
  };

  /** Notes work for `settled`. It may fail where its page has gone, and the rest of the recording is still good. */
  #track(work: Promise<void>): void {
    const tracked = work.catch(() => {}).finally(() => this.#work.delete(tracked));
    this.#work.add(tracked);
  }

  async #began({ requestId, request, type, redirectResponse }: Protocol.Network.RequestWillBeSentEvent): Promise<void> {
    const isNavigation = type === "Document";
    if (type !== "XHR" && type !== "Fetch" && !isNavigation) return;
    if (redirectResponse) this.#redirected(requestId, redirectResponse, request.url);
    else this.#track(new Promise((ended) => this.#open.set(requestId, ended)));
    const exchange: Exchange = {
      method: request.method,
      url: request.url,
      requestHeaders: lowerCased(request.headers),
      requestBody: request.postData,
      status: 0,
      responseHeaders: {},
      page: this.#page.url(),
      isNavigation,
      screen: request.method === "GET" ? undefined : this.#screen,
    };
    this.#exchanges.set(requestId, exchange);
    // Chrome leaves out the body of a form that has a file control.
    if (request.hasPostData && request.postData === undefined) {
      exchange.requestBody = (await this.#session.send("Network.getRequestPostData", { requestId })).postData;
    }
    this.#makeRoom(exchange.requestBody);
    if (!isNavigation) await this.#trace(exchange);
  }

  /** Each hop is an exchange of its own, and the earlier ones learn where it all ended. */
  #redirected(requestId: string, response: Protocol.Network.Response, to: string): void {
    this.#answered(requestId, response);
    const hop = this.#exchanges.get(requestId);
    this.#exchanges.delete(requestId);
    if (hop) this.#exchanges.set(`${requestId} ${hop.url}`, hop);
    for (const [id, exchange] of this.#exchanges) if (id.startsWith(`${requestId} `)) exchange.landedAt = to;
  }

  /** Finds where the page keeps a request's tokens, at once, since they rotate. No value is handed into the page. */
  async #trace(exchange: Exchange): Promise<void> {
    let places: Promise<PageValue[]> | undefined;
    const sourceOf = (value: string): Promise<TokenSource | undefined> => {
      const known = this.#sources.get(value);
      if (known) return known;
      places ??= this.#page.evaluate(readPageValues);
      const source = places.then(
        (found) => findToken(value, found),
        () => void this.#sources.delete(value),
      );
      this.#sources.set(value, source);
      return source;
    };
    const traced = async (values: [string, string][]): Promise<Record<string, TokenSource>> => {
      const sources = await Promise.all(values.map(([, value]) => sourceOf(value)));
      return Object.fromEntries(sources.flatMap((source, at) => (source ? [[values[at]?.[0], source]] : [])));
    };
    const headers = Object.entries(exchange.requestHeaders).filter(([name]) => isScriptHeader(name));
    [exchange.tokens, exchange.fieldTokens] = await Promise.all([traced(headers), traced(tokenFieldsOf(exchange))]);
  }

  #answered(requestId: string, { status, headers }: Protocol.Network.Response): void {
    const exchange = this.#exchanges.get(requestId);
    if (exchange) Object.assign(exchange, { status, responseHeaders: lowerCased(headers) });
  }

  async #finished(requestId: string): Promise<void> {
    this.#ended(requestId);
    const exchange = this.#exchanges.get(requestId);
    if (!exchange) return;
    const { body, base64Encoded } = await this.#session.send("Network.getResponseBody", { requestId });
    exchange.responseBody = base64Encoded ? Buffer.from(body, "base64").toString() : body;
    this.#makeRoom(exchange.responseBody);
  }

  /** A long recording forgets its oldest exchanges. */
  #makeRoom(added = ""): void {
    this.#characters += added.length;
    for (const [id, { requestBody = "", responseBody = "" }] of this.#exchanges) {
      if (this.#exchanges.size <= MOST_EXCHANGES && this.#characters <= MOST_CHARACTERS) return;
      this.#characters -= requestBody.length + responseBody.length;
      this.#exchanges.delete(id);
    }
  }
}
