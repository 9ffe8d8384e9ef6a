import type { CDPSession, Page } from "puppeteer-core";
import { SECOND } from "../../clock.ts";
import { rememberSecrets } from "../../config/mask.ts";
import { charsetOf, decode } from "../../encoding.ts";
import { messageOf } from "../../errors.ts";
import { answers, showBlankPage } from "./blank-page.ts";
import { cookieSecrets } from "./cookie-secrets.ts";
import { pictureOf } from "./picture.ts";
import type { PageRequest, PageResult, PageToken, SitePage } from "./request.ts";
import { type Booking, SendOnce } from "./send-once.ts";
import { borrowSessionStorage } from "./session-storage.ts";
import { isWorldEnded, policyOf, World } from "./world.ts";

const LOAD_TIMEOUT = 20 * SECOND;
/** The time allowed on top of a request's own time-outs, after which the tab counts as not answering. */
const GRACE = 12 * SECOND;
const TOKEN_WAITS = [25, 50, 100, 200, 300, 400, 400, 500];
const COOKIES_KEPT_MS = SECOND;
const MOST_WORLDS_TRIED = 3;

/** One tab that has loaded a site's page, and sends requests from it. */
export class SiteTab {
  /** The address at which loading the page ended, after any redirects. */
  landedAt = "";
  readonly #origin: string;
  readonly #sendOnce: SendOnce;
  #world?: Promise<World>;
  #cookies?: { at: number; values: Promise<string[]> };
  readonly #tokenWaits = new Map<string, Promise<void>>();
  /** The requests in flight. A blocked redirect can be blamed on one only if it was `alone` all the while. */
  readonly #flights = new Set<{ alone: boolean; divertedTo?: string }>();

  private constructor(
    private readonly page: Page,
    private readonly session: CDPSession,
    private readonly site: SitePage,
    newPage: () => Promise<Page>,
  ) {
    this.#origin = new URL(site.url).origin;
    this.#sendOnce = new SendOnce(page, site, newPage);
    // A script cannot tell a blocked redirect from a dropped connection. Only the console names it.
    session.on("Log.entryAdded", ({ entry }) => {
      if (entry.source !== "security" || !entry.text.includes(policyOf(site.reach))) return;
      for (const flight of this.#flights) flight.divertedTo = /'(.+?)'/.exec(entry.text)?.[1];
    });
  }

  static async load(page: Page, site: SitePage, newPage: () => Promise<Page>): Promise<SiteTab> {
    const tab = new SiteTab(page, await page.createCDPSession(), site, newPage);
    await tab.session.send("Log.enable");
    const failure = await page.goto(site.url, { waitUntil: "domcontentloaded", timeout: LOAD_TIMEOUT }).then(
      () => undefined,
      (error: unknown) => /net::\w+/.exec(messageOf(error))?.[0] ?? "its page did not load",
    );
    tab.landedAt = page.url();
    await tab.#currentWorld();
    // A page that asks for a password has answered, and the endpoint may not ask.
    if (failure && failure !== "net::ERR_INVALID_AUTH_CREDENTIALS" && !(await answers(page, site.url)))
      throw new Error(failure);
    return tab;
  }

  async fetch(request: PageRequest, signal: AbortSignal): Promise<PageResult> {
    if (!request.once || request.onlyTokens) return await this.#fetch(request, signal);
    let booked: Booking;
    try {
      booked = await this.#sendOnce.book(request.method);
    } catch (error) {
      return { kind: "unsent", reason: messageOf(error), browser: !this.page.browser().connected };
    }
    using booking = booked;
    return await this.#fetch({ ...request, url: new URL(booking.fragment, request.url).href }, signal);
  }

  /** Sends a request, and tries a new isolated world if the page reloaded before it could leave. */
  async #fetch(request: PageRequest, signal: AbortSignal): Promise<PageResult> {
    let reason = "its page keeps reloading";
    for (let tries = 0; tries < MOST_WORLDS_TRIED; tries++) {
      const opening = this.#currentWorld();
      const ready = await this.#prepare(opening, request).catch(messageOf);
      signal.throwIfAborted();
      if (typeof ready === "string") reason = ready;
      else if (!this.page.isClosed()) {
        const result = await this.#send(ready, request);
        if (result) return result;
      }
      if (this.#world === opening) this.#world = undefined;
      this.#tokenWaits.clear();
    }
    return { kind: "unsent", reason, browser: !this.page.browser().connected };
  }

  async evaluate<Argument, Result>(work: (argument: Argument) => Result, argument: Argument): Promise<Result> {
    for (let tries = 1; ; tries++) {
      const opening = this.#currentWorld();
      try {
        return await (await opening).evaluate(work, argument, GRACE);
      } catch (error) {
        if (!isWorldEnded(error) || tries === MOST_WORLDS_TRIED) throw error;
        if (this.#world === opening) this.#world = undefined;
      }
    }
  }

  /** Loads the page again and takes a PNG of it. No request may be in flight. */
  async picture(): Promise<Uint8Array> {
    const image = await pictureOf(this.page, this.site.url);
    this.landedAt = this.page.url();
    this.#world = undefined;
    this.#tokenWaits.clear();
    return image;
  }

  async #prepare(opening: Promise<World>, request: PageRequest): Promise<World> {
    const world = await opening;
    if (request.tokens.length > 0) {
      const key = JSON.stringify(request.tokens);
      if (!this.#tokenWaits.has(key)) this.#tokenWaits.set(key, this.#awaitTokens(world, request.tokens));
      await this.#tokenWaits.get(key);
    }
    if (!this.#cookies || performance.now() - this.#cookies.at > COOKIES_KEPT_MS) {
      this.#cookies = { at: performance.now(), values: cookieSecrets(this.session, request.url) };
    }
    rememberSecrets(await this.#cookies.values);
    return world;
  }

  /** Sends a request from the page. Gives undefined, with nothing sent, if the isolated world had ended. */
  async #send(world: World, request: PageRequest): Promise<PageResult | undefined> {
    const flight: { alone: boolean; divertedTo?: string } = { alone: true };
    this.#flights.add(flight);
    if (this.#flights.size > 1) for (const one of this.#flights) one.alone = false;
    try {
      const result = await world.call("send", request, { ...request, timeout: 2 * request.timeoutMs + GRACE });
      if (result.kind === "reply") {
        rememberSecrets(result.secrets?.splice(0) ?? []);
        if (result.body && !result.binary)
          result.body = decode(Buffer.from(result.body, "base64"), charsetOf(result.headers)).text;
      }
      if (flight.divertedTo === undefined) return result;
      if (result.kind === "dropped") return { kind: "diverted", to: flight.divertedTo, alone: flight.alone };
      return result.kind === "unsent" ? { kind: "token_refused" } : result;
    } catch (error) {
      if (isWorldEnded(error)) return undefined;
      return { kind: this.page.browser().connected ? "dropped" : "lost" };
    } finally {
      this.#flights.delete(flight);
    }
  }

  /** Polls for the tokens: a page's script may store one a moment after loading, and no event says so. */
  async #awaitTokens(world: World, tokens: PageToken[]): Promise<void> {
    for (const [round, wait] of TOKEN_WAITS.entries()) {
      const missing = await world.call("missing", tokens, { tokens, timeout: GRACE });
      if (missing.length === 0) return;
      for (const { place, name } of round === 1 ? missing : []) {
        if (place === "sessionStorage") await borrowSessionStorage(this.page, this.#origin, name);
      }
      await Bun.sleep(wait);
    }
  }

  #currentWorld(): Promise<World> {
    this.#world ??= this.#openWorld();
    return this.#world;
  }

  /** Opens an isolated world in the page, or in a blank one if the page has left the origin or did not load. */
  async #openWorld(): Promise<World> {
    const open = (): Promise<World | undefined> => World.open(this.session, this.#origin, this.site.reach);
    // A page that is just redirecting itself ends the first attempt.
    const world = await open().catch(open);
    if (world) return world;
    this.landedAt = this.page.url();
    await showBlankPage(this.page, this.session, this.site);
    const blank = await open();
    if (!blank) throw new Error("the browser will not open its address");
    return blank;
  }
}
