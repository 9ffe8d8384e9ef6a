import { parse as parseDisposition } from "content-disposition";
import type { Page } from "puppeteer-core";
import { type Clock, MINUTE, untilAborted } from "../../clock.ts";
import { type Attachment, saveFile } from "../../config/files.ts";
import type { Home } from "../../config/home.ts";
import type { Log } from "../../config/log.ts";
import { knownSecrets, MASK } from "../../config/mask.ts";
import { messageOf, PincerError } from "../../errors.ts";
import { BrowserLostError, type Browsers } from "../connection/index.ts";
import { pictureOf } from "./picture.ts";
import type { PageRequest, PageResult, Reply, SitePage } from "./request.ts";
import { SiteTab } from "./site-tab.ts";

const IDLE = MINUTE;

/** A site's tab and how many calls use it. Once retired it takes no more, and closes after the last. */
interface Slot {
  key: string;
  site: SitePage;
  page: Promise<Page>;
  tab: Promise<SiteTab>;
  users: number;
  lastUsed: number;
  retired: AbortController;
}

export interface Fetched {
  result: PageResult;
  /** The address at which loading the page ended, such as a login page's. */
  landedAt?: string;
  /** The next request gets a newly loaded page. Those in flight finish on the old one. */
  retire(): void;
}

/** Pincer's own background tabs, from which skills call their sites. Never a conversation's, or a person's. */
export class SiteTabs {
  readonly #slots = new Map<string, Slot>();

  constructor(private readonly parts: { browsers: Browsers; home: Home; clock: Clock; log: Log }) {}

  /**
   * Sends a request from the site's tab, which is opened if need be. The signal counts only until the request leaves.
   */
  async fetch(site: SitePage, request: PageRequest, signal: AbortSignal): Promise<Fetched> {
    using _ = this.parts.browsers.hold(site.profile);
    const slot = this.#slotFor(site);
    const retire = (): void => this.#retire(slot);
    slot.users++;
    try {
      const tab = await untilAborted(slot.tab.catch(messageOf), signal);
      if (typeof tab === "string") {
        const browser = !(await slot.page.catch(() => undefined))?.browser().connected;
        return { result: { kind: "unsent", reason: tab, browser }, retire };
      }
      const result = await tab.fetch({ ...request, once: request.once && this.sendsOnce(site.profile) }, signal);
      // A new tab finds out whether the site is there at all, before anything more is sent.
      if (!["reply", "same_tokens", "new_tokens", "timeout"].includes(result.kind)) retire();
      if (result.kind === "reply" && request.read === "file") result.file = this.#save(result);
      return { result, landedAt: tab.landedAt, retire };
    } finally {
      slot.users--;
      slot.lastUsed = this.parts.clock.now();
      if (slot.retired.signal.aborted) retire();
    }
  }

  /** Runs a function that sends nothing, such as one that parses a page. It takes and gives JSON. */
  async evaluate<Argument, Result>(
    site: SitePage,
    work: (argument: Argument) => Result,
    argument: Argument,
    signal: AbortSignal,
  ): Promise<Result> {
    using _ = this.parts.browsers.hold(site.profile);
    const slot = this.#slotFor(site);
    slot.users++;
    try {
      return await untilAborted(
        slot.tab.then((tab) => tab.evaluate(work, argument)),
        signal,
      );
    } finally {
      slot.users--;
      if (slot.retired.signal.aborted) this.#retire(slot);
    }
  }

  /** Whether a request marked `once` is kept from Chrome's own repeat. That takes a Chrome that Pincer started. */
  sendsOnce(profile: string): boolean {
    return this.parts.browsers.profiles.get(profile).mode === "lazy_local";
  }

  /** Takes a picture of a page, in a tab that has no request in flight. */
  async screenshot(profile: string, url: string, signal: AbortSignal): Promise<Attachment> {
    using _ = this.parts.browsers.hold(profile);
    // Going to an address with a fragment may not load its page again.
    const slots = url.includes("#") ? [] : [...this.#slots.values()];
    const idle = slots.find(({ site, users }) => users === 0 && site.profile === profile && site.url === url);
    try {
      const image = await (idle ? this.#pictureIn(idle, signal) : this.#pictureInNewTab(profile, url, signal));
      return saveFile(this.parts.home, "photo", "screenshot.png", image);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof BrowserLostError) throw error;
      throw new PincerError(`No screenshot of ${url}: ${messageOf(error)}. Check the skill's api.page.`);
    }
  }

  close(): void {
    for (const slot of this.#slots.values()) this.#retire(slot);
  }

  /** Takes the picture in an idle tab, which saves starting a renderer. A request that comes meanwhile gets another. */
  async #pictureIn(slot: Slot, signal: AbortSignal): Promise<Uint8Array> {
    this.#slots.delete(slot.key);
    slot.users++;
    try {
      const image = await untilAborted(
        slot.tab.then((tab) => tab.picture()),
        signal,
      );
      if (!slot.retired.signal.aborted && !this.#slots.has(slot.key)) this.#slots.set(slot.key, slot);
      return image;
    } finally {
      slot.users--;
      if (this.#slots.get(slot.key) !== slot) this.#retire(slot);
    }
  }

  async #pictureInNewTab(profile: string, url: string, signal: AbortSignal): Promise<Uint8Array> {
    const page = await this.#newPage(profile);
    return await untilAborted(pictureOf(page, url), signal).finally(() => void page.close().catch(() => {}));
  }

  #slotFor(site: SitePage): Slot {
    const key = `${site.profile} ${site.url} ${site.reach}`;
    const known = this.#slots.get(key);
    if (known) return known;
    const page = this.#newPage(site.profile);
    const tab = page.then((opened) => {
      const retire = (): void => this.#retire(slot);
      const browser = opened.browser().on("disconnected", retire);
      slot.retired.signal.addEventListener("abort", () => browser.off("disconnected", retire));
      return SiteTab.load(opened.once("close", retire), site, () => this.#newPage(site.profile));
    });
    const slot = { key, site, page, tab, users: 0, lastUsed: this.parts.clock.now(), retired: new AbortController() };
    this.#slots.set(key, slot);
    tab
      .then(() => this.#untilUnused(slot))
      .catch(() => {})
      .finally(() => this.#retire(slot));
    return slot;
  }

  async #newPage(profile: string): Promise<Page> {
    const page = await this.parts.browsers.newPage(profile, { background: true });
    page.on("dialog", (dialog) => void dialog.dismiss().catch(() => {}));
    page.once("error", () => {
      this.parts.log.warn({ profile }, "A site tab crashed");
      page.close().catch(() => {});
    });
    return page;
  }

  async #untilUnused(slot: Slot): Promise<void> {
    const { clock } = this.parts;
    while (slot.users > 0 || clock.now() < slot.lastUsed + IDLE) await clock.sleep(IDLE / 2, slot.retired.signal);
  }

  #retire(slot: Slot): void {
    if (this.#slots.get(slot.key) === slot) this.#slots.delete(slot.key);
    slot.retired.abort();
    if (slot.users === 0) slot.page.then((page) => page.close()).catch(() => {});
  }

  /** Saves a reply as a file, with known secrets masked. */
  #save({ body, binary, headers, url, status }: Reply): Attachment | undefined {
    if (body === undefined || status >= 300) return undefined;
    const offered = parseDisposition(headers["content-disposition"] ?? "").parameters.filename;
    const name = offered || URL.parse(url)?.pathname.split("/").at(-1) || "download";
    // The file goes to a person. Latin-1 keeps every other byte as it is.
    const bytes = Buffer.from(body, binary ? "base64" : "utf8").toString("latin1");
    const shown = knownSecrets().reduce((rest, secret) => rest.replaceAll(secret, MASK), bytes);
    return saveFile(this.parts.home, "document", name, Buffer.from(shown, "latin1"));
  }
}
