import type { Browser, Page } from "puppeteer-core";
import { SECOND } from "../../clock.ts";
import type { Log } from "../../config/log.ts";
import { InputError } from "../../errors.ts";
import type { Browsers } from "../connection/index.ts";
import { within } from "../page/index.ts";
import { type Recorded, type Recording, startRecording } from "../recording/index.ts";
import type { DownloadFolder } from "./downloads.ts";
import { TabLostError } from "./health.ts";
import { Tab, type TabParts } from "./tab.ts";
import type { News } from "./tab-downloads.ts";

const MOST_TABS = 20;
const TITLE_WAIT = SECOND;
const POPUP = "pop-up";

interface Parts extends Omit<TabParts, "folder"> {
  browsers: Browsers;
  profile: string;
  log: Log;
  folderOf: (browser: Browser) => DownloadFolder;
}

interface TabSummary {
  id: string;
  title: string;
  url: string;
  current: boolean;
}

/** The tabs of one conversation in one profile. */
export class TabSet {
  lastUsed: number;
  /** The open tabs. The current one is last. */
  #tabs: Tab[] = [];
  /** A person's own tabs, which are never closed. */
  readonly #lent = new WeakSet<Tab>();
  /** Lent tabs wait here, so that none becomes current unless it is switched to. */
  #offered: Tab[] = [];
  readonly #notes: (() => string | undefined)[] = [];
  /** The tab that was current when it was lost, until a result has said which tab took its place. */
  #lost?: Tab;
  #count = 0;
  #opening?: Promise<Tab>;
  #queue: Promise<unknown> = Promise.resolve();
  #recording?: Recording;

  constructor(private readonly parts: Parts) {
    this.lastUsed = parts.clock.now();
  }

  get guarded(): boolean {
    return this.parts.guard !== undefined;
  }

  /** The current tab, if there is one. Never starts a browser. */
  peek(): Tab | undefined {
    const current = this.#tabs.at(-1);
    if (current?.health.lost) this.#lost = current;
    for (const tab of this.#tabs) if (tab.health.lost) void this.#discard(tab);
    return this.#tabs.at(-1);
  }

  /** Throws once after the current tab was lost, so that what was meant for it is not done in another. */
  requireNoLoss(): void {
    this.peek();
    if (this.#lost && !this.#lost.health.lossReported) throw new TabLostError(`Nothing was done. ${this.#takeLoss()}`);
  }

  async current(): Promise<Tab> {
    this.requireNoLoss();
    return this.currentOrNew();
  }

  /** Gives the current tab or a new one, and does not fail if the last one was lost. */
  async currentOrNew(): Promise<Tab> {
    this.lastUsed = this.parts.clock.now();
    const tab = this.peek();
    if (tab) return tab;
    this.#opening ??= this.create().finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  /** Runs one action at a time, and keeps the browser open meanwhile. */
  exclusively<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(async () => {
      using _ = this.parts.browsers.hold(this.parts.profile);
      this.lastUsed = this.parts.clock.now();
      return await work();
    });
    this.#queue = result.catch(() => undefined);
    return result;
  }

  async create(): Promise<Tab> {
    if (this.#tabs.length >= MOST_TABS) throw new InputError(`${MOST_TABS} tabs are open. Close one first.`);
    const page = await this.parts.browsers.newPage(this.parts.profile);
    await this.parts.guard?.protect(page).catch(async (error) => {
      await page.close().catch(() => undefined);
      throw error;
    });
    return this.#makeCurrent(this.#add(page));
  }

  /** Lists the tabs in the order in which they were opened, with those that a person has shared. */
  async list(): Promise<TabSummary[]> {
    const { browsers, profile, clock } = this.parts;
    const current = this.peek();
    for (const page of await browsers.lent(profile)) {
      if (!this.#all.some((tab) => tab.page === page)) this.#offer(page);
    }
    return Promise.all(
      this.#all.map(async (tab) => {
        // The history is kept by the browser, so it answers even while the page hangs.
        const history = await within(clock, TITLE_WAIT, tab.client.send("Page.getNavigationHistory")).catch(
          () => undefined,
        );
        return {
          id: tab.id,
          title: history?.entries[history.currentIndex]?.title ?? "",
          url: tab.url(),
          current: tab === current,
        };
      }),
    );
  }

  /** Finds a tab by its id, or by its place in the list, counted from 0. */
  find(name: string): Tab {
    this.peek();
    const all = this.#all;
    const tab = /^\d+$/.test(name) ? all[Number(name)] : all.find(({ id }) => id === name);
    if (tab) return tab;
    throw new InputError(`There is no tab ${name}. Open tabs: ${all.map(({ id }) => id).join(", ") || "none"}.`);
  }

  async switchTo(tab: Tab): Promise<void> {
    await this.parts.guard?.protect(tab.page);
    await tab.page.bringToFront();
    await this.#makeCurrent(tab);
  }

  async close(tab: Tab): Promise<void> {
    await this.#discard(tab);
    const current = this.peek();
    if (current) await this.#recording?.follow(current.page);
  }

  async closeAll(): Promise<void> {
    this.#recording?.discard();
    this.#recording = undefined;
    await Promise.all(this.#all.map((tab) => this.#discard(tab)));
    for (const tab of this.#offered.splice(0)) tab.listeners.removeAll();
  }

  async news(): Promise<News> {
    const own = [this.#takeLoss(), ...this.#notes.splice(0).map((note) => note())].filter((note) => note !== undefined);
    const ofTabs = await Promise.all(this.#tabs.map((tab) => tab.news()));
    return {
      notes: [...own, ...ofTabs.flatMap(({ notes }) => notes)],
      files: ofTabs.flatMap(({ files }) => files),
    };
  }

  get recording(): boolean {
    return this.#recording !== undefined;
  }

  async startRecording(): Promise<void> {
    if (this.#recording) throw new InputError("A recording is running already. Stop it first.");
    this.#recording = await startRecording((await this.current()).page, this.parts.home, this.parts.clock);
  }

  stopRecording(): Promise<Recorded> {
    const recording = this.#recording;
    if (!recording) throw new InputError("No recording is running. Start one first.");
    this.#recording = undefined;
    return recording.stop();
  }

  markClick(x: number, y: number): void {
    this.#recording?.markClick(x, y);
  }

  get #all(): Tab[] {
    const tabs = [...this.#tabs, ...this.#offered.filter((tab) => !tab.health.lost)];
    return tabs.sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
  }

  #takeLoss(): string | undefined {
    const [now, lost] = [this.peek(), this.#lost];
    this.#lost = undefined;
    const next = now ? `The current tab is ${now.id} (${now.url()}).` : "Navigate again to go on in a new tab.";
    return lost && `Tab ${lost.id} (${lost.url()}) is gone. ${lost.health.lost}. ${next}`;
  }

  #offer(page: Page): void {
    const tab = this.#add(page);
    this.#lent.add(tab);
    this.#offered.push(tab);
  }

  async #makeCurrent(tab: Tab): Promise<Tab> {
    const others = this.#tabs.filter((other) => other !== tab);
    this.#offered = [
      ...this.#offered.filter((other) => other !== tab),
      ...others.filter((other) => this.#lent.has(other)),
    ];
    this.#tabs = [...others.filter((other) => !this.#lent.has(other)), tab];
    await this.#recording?.follow(tab.page);
    return tab;
  }

  #add(page: Page): Tab {
    const tab = new Tab(`t${++this.#count}`, page, { ...this.parts, folder: this.parts.folderOf(page.browser()) });
    tab.listeners.session.on("Page.windowOpen", () => tab.activity.start(POPUP));
    tab.listeners.page.on("popup", (popup) => {
      if (!popup || !this.#tabs.includes(tab)) return;
      this.#adopt(popup)
        .catch((error) => this.parts.log.debug({ err: error }, "a pop-up closed at once"))
        .finally(() => tab.activity.end(POPUP));
    });
    return tab;
  }

  async #adopt(page: Page): Promise<void> {
    if (this.#tabs.length >= MOST_TABS) return page.close();
    const tab = this.#add(page);
    this.#tabs.unshift(tab);
    this.#notes.push(() =>
      tab.health.lost ? undefined : `A new tab opened: ${tab.id} at ${tab.url()}. Switch to it to use it.`,
    );
    await Promise.all([this.parts.browsers.adopt(this.parts.profile, page), this.parts.guard?.protect(page)]);
  }

  async #discard(tab: Tab): Promise<void> {
    this.#tabs = this.#tabs.filter((other) => other !== tab);
    if (!this.#lent.has(tab)) await tab.page.close().catch(() => undefined);
    else if (!this.#offered.includes(tab)) this.#offered.push(tab);
  }
}
