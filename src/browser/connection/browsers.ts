import type { Browser, Page } from "puppeteer-core";
import { type Clock, SECOND } from "../../clock.ts";
import type { Home } from "../../config/home.ts";
import type { Log } from "../../config/log.ts";
import type { Settings } from "../../config/settings.ts";
import type { Db } from "../../db/index.ts";
import { Relay } from "../relay/relay.ts";
import { Connection } from "./connection.ts";
import { keepDrawing } from "./keep-drawing.ts";
import { BrowserLostError, type Link } from "./link.ts";
import { startLocal } from "./local.ts";
import { OpenedTabs } from "./opened-tabs.ts";
import { DEFAULT_PROFILE, type Profile, Profiles } from "./profiles.ts";
import { connectRemote } from "./remote.ts";

interface Dependencies {
  db: Db;
  home: Home;
  settings: Settings;
  clock: Clock;
  log: Log;
}

export interface BrowserStatus extends Profile {
  connected: boolean;
  version?: string;
  tabs: number;
  /** The process id, where Pincer started this Chrome. */
  pid?: number;
}

/** Every profile's browser. Nothing above this knows which mode a profile has. */
export class Browsers {
  readonly profiles: Profiles;
  readonly relay: Relay;
  readonly #connections = new Map<string, Connection>();
  readonly #listeners = new Set<(profile: string) => void>();
  readonly #drawing = new WeakSet<Page>();
  #closed = false;

  constructor(private readonly deps: Dependencies) {
    this.profiles = new Profiles(deps, (profile, work) => this.#connection(profile).stop(work));
    this.relay = new Relay(deps, () => {
      if (deps.settings.browser.mode === "extension_relay") this.#announce(DEFAULT_PROFILE);
    });
  }

  /** Gives the profile's browser, which is started or reconnected if need be. */
  async get(profile: string): Promise<Browser> {
    return (await this.#connection(profile).get()).browser;
  }

  /** Gives the profile's browser if it is connected, and never starts one. */
  current(profile: string): Browser | undefined {
    return this.#connections.get(profile)?.current?.browser;
  }

  /** Whether the person has the profile's browser in front of them. Never starts one. */
  isOnScreen(profile: string): boolean {
    return this.#connections.get(profile)?.current?.onScreen ?? false;
  }

  /** Opens a tab of Pincer's own: if a crash leaves it behind, the next connection closes it. */
  async newPage(profile: string, { background = false } = {}): Promise<Page> {
    using _ = this.hold(profile);
    const { browser, firstTabs } = await this.#connection(profile).get();
    try {
      const page = await browser.newPage({ background });
      await this.#adopt(profile, page, background ? undefined : firstTabs);
      return page;
    } catch (error) {
      if (browser.connected) throw error;
      throw new BrowserLostError("The browser went away while a tab was opening. Try again.");
    }
  }

  /** Makes a pop-up one of Pincer's own tabs. */
  adopt(profile: string, page: Page): Promise<void> {
    return this.#adopt(profile, page);
  }

  /** The tabs that a person has shared through the extension. They are never Pincer's to close. */
  async lent(profile: string): Promise<Page[]> {
    const pages = await (await this.#connection(profile).get()).lent();
    // Not waited for: a tab that shows a dialog does not answer.
    void Promise.allSettled(pages.map((page) => this.#keepDrawing(page)));
    return pages;
  }

  /** Keeps the browser from being closed as idle, until the result is disposed. */
  hold(profile: string): Disposable {
    return this.#connection(profile).hold();
  }

  async status(profile: string): Promise<BrowserStatus> {
    const browser = this.current(profile);
    return {
      ...this.profiles.get(profile),
      connected: browser !== undefined,
      version: await browser?.version().catch(() => undefined),
      tabs: browser?.targets().filter((target) => target.type() === "page").length ?? 0,
      pid: browser?.process()?.pid,
    };
  }

  /** Closes a Chrome that Pincer started. In any other, closes Pincer's own tabs and disconnects. */
  async stop(profile: string): Promise<void> {
    await this.#connection(profile).stop();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([...this.#connections.values()].map((connection) => connection.stop()));
    this.relay.close();
  }

  onConnected(listener: (profile: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async #adopt(profile: string, page: Page, firstTabs?: string[]): Promise<void> {
    await Promise.all([this.#connection(profile).tabs.record(page), this.#keepDrawing(page, firstTabs)]);
  }

  async #keepDrawing(page: Page, firstTabs?: string[]): Promise<void> {
    if (this.#drawing.has(page)) return;
    this.#drawing.add(page);
    await keepDrawing(page, firstTabs);
  }

  #announce(profile: string): void {
    for (const listener of this.#listeners) listener(profile);
  }

  #connection(profile: string): Connection {
    const known = this.#connections.get(profile);
    if (known) return known;
    const { db, settings, clock, log } = this.deps;
    const connection = new Connection({
      profile: this.profiles.get(profile).id,
      open: () => this.#open(profile),
      onConnected: () => this.#announce(profile),
      tabs: new OpenedTabs(db, profile),
      idleMs: settings.browser.idleSeconds * SECOND,
      clock,
      log,
    });
    this.#connections.set(profile, connection);
    return connection;
  }

  async #open(profile: string): Promise<Link> {
    if (this.#closed) throw new BrowserLostError("The gateway is stopping. Try again once it is back.");
    const place = this.profiles.placeOf(profile);
    switch (place.mode) {
      case "lazy_local":
        return startLocal(place.folder, this.deps.settings.browser);
      case "direct_cdp":
        return connectRemote(place.cdpUrl);
      case "extension_relay":
        return this.relay.link();
    }
  }
}
