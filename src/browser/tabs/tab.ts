import type { CDPSession, Page } from "puppeteer-core";
import { type Clock, SECOND } from "../../clock.ts";
import { type Attachment, saveFile } from "../../config/files.ts";
import type { Home } from "../../config/home.ts";
import { InputError, PincerError } from "../../errors.ts";
import type { AddressGuard } from "../guard/index.ts";
import {
  allSessions,
  type ContentOptions,
  capture,
  contentText,
  Frames,
  mainSession,
  readContent,
  type Shot,
  StaleError,
  sessionOf,
  View,
} from "../page/index.ts";
import { Activity } from "./activity.ts";
import { addressOf } from "./address.ts";
import type { DownloadFolder } from "./downloads.ts";
import { FileChooser } from "./file-chooser.ts";
import { CLOSED, DialogOpenError, Health, TabLostError } from "./health.ts";
import { Listeners } from "./listeners.ts";
import { Notifier } from "./notifier.ts";
import { PageLog } from "./page-log.ts";
import { type News, TabDownloads } from "./tab-downloads.ts";

/** A tab's time limits, in milliseconds. */
export interface Limits {
  /** The time for an element to appear and become ready. */
  element: number;
  /** The time for an action, a script or a look at the page. */
  action: number;
  navigation: number;
}

export interface TabParts {
  home: Home;
  clock: Clock;
  limits: Limits;
  guard?: AddressGuard;
  folder: DownloadFolder;
  /** The bundled script that Pincer runs inside pages. */
  source: () => Promise<string>;
  nextRef: () => number;
}

const DOWNLOAD_WAIT = 3 * SECOND;
const KEPT_BODY_BYTES = 20_000_000;
const NEVER = new AbortController().signal;

/** One page that a conversation reads and acts on. */
export class Tab {
  /** An id that changes whenever the tab loads a new document. */
  document: string = crypto.randomUUID();
  readonly listeners: Listeners;
  readonly view: View;
  readonly health: Health;
  readonly log = new PageLog();
  readonly activity: Activity;
  readonly chooser: FileChooser;
  readonly downloads: TabDownloads;
  readonly #followed = new WeakSet<CDPSession>();

  constructor(
    readonly id: string,
    readonly page: Page,
    private readonly parts: TabParts,
  ) {
    const notifier = new Notifier(parts.clock);
    const frames = new Frames(page, parts.source, parts.clock);
    this.listeners = new Listeners(page);
    this.view = new View(frames, parts.nextRef, parts.limits.element);
    this.health = new Health(page, parts.clock, this.listeners);
    this.activity = new Activity(frames, notifier);
    this.chooser = new FileChooser(notifier, parts.clock);
    this.downloads = new TabDownloads(page, parts.folder, notifier);
    this.listeners.defer(parts.folder.watch(this.downloads));
    for (const client of allSessions(page)) this.#follow(client);
    this.listeners.page.on("close", () => this.listeners.removeAll());
    this.listeners.page.on("framenavigated", (frame) => this.#follow(sessionOf(frame)));
    this.listeners.session.on("Page.frameNavigated", ({ frame }) => {
      if (frame.parentId) return;
      this.document = crypto.randomUUID();
      this.log.beginDocument(frame.loaderId);
      this.chooser.close();
    });
  }

  get client(): CDPSession {
    return mainSession(this.page);
  }

  get limits(): Limits {
    return this.parts.limits;
  }

  url(): string {
    return this.page.url();
  }

  /** Runs work that has to end in time. A stale ref comes back with a fresh snapshot. */
  run<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>, ms = this.limits.action): Promise<T> {
    return this.health.run(ms, signal, (inner) =>
      work(inner).catch(async (error) => {
        if (!(error instanceof StaleError)) throw error;
        throw new StaleError(
          `Stale ref. ${error.message} Use a ref from this snapshot:\n${await this.view.snapshot()}`,
        );
      }),
    );
  }

  /** Runs input and waits for what it sets going. Returns what `work` says that it did, and what has changed. */
  async act(signal: AbortSignal, work: (signal: AbortSignal) => Promise<string>, ms?: number): Promise<string> {
    if (this.health.dialog) throw new DialogOpenError(this.health.dialog);
    let done: string | undefined;
    try {
      await this.expectDownloads();
      this.activity.reset();
      const downloads = this.downloads.count;
      using _ = this.chooser.intercept(allSessions(this.page));
      done = await this.run(signal, work, ms);
      return [done, await this.#outcome(downloads, signal)].filter(Boolean).join("\n");
    } catch (error) {
      const isOutcome = error instanceof DialogOpenError || (error instanceof TabLostError && this.#closedItself);
      if (isOutcome)
        return [done, error instanceof DialogOpenError ? error.message : "The tab closed."].filter(Boolean).join("\n");
      // Whoever reads the error must not take it for "nothing happened" and do it again.
      throw done && error instanceof PincerError ? new PincerError(`${done} Then: ${error.message}`) : error;
    }
  }

  expectDownloads(): Promise<void> {
    return this.parts.folder.hold();
  }

  /** Goes to an address, and returns a snapshot of the new page. */
  async navigate(address: string, signal: AbortSignal): Promise<string> {
    const url = addressOf(address);
    if (url !== "about:blank") await this.parts.guard?.check(url);
    await this.health
      .takeDialog()
      ?.dismiss()
      .catch(() => undefined);
    const downloads = this.downloads.count;
    const go = async (): Promise<string> => {
      const { errorText, isDownload } = await this.client.send("Page.navigate", { url });
      if (isDownload) await this.downloads.finished(DOWNLOAD_WAIT, signal, downloads + 1);
      if (isDownload || !errorText || errorText.includes("ERR_HTTP_RESPONSE_CODE_FAILURE")) return "";
      const refusal = this.parts.guard?.refusal(this.page);
      if (refusal) throw new InputError(refusal);
      throw new PincerError(`Could not open ${url} (${errorText}). Check the address, and that the site is up.`);
    };
    this.view.forget();
    return this.act(signal, go, this.limits.navigation);
  }

  async screenshot(shot: Shot = {}, signal = NEVER): Promise<Attachment> {
    const picture = await this.run(signal, () => capture(this.view.frames, shot));
    return saveFile(this.parts.home, "photo", `screenshot.${shot.format ?? "png"}`, picture);
  }

  async content(options: ContentOptions, signal = NEVER): Promise<string> {
    return contentText(await this.run(signal, () => readContent(this.view)), options);
  }

  /** What has happened beside the page since the last call. */
  async news(): Promise<News> {
    const { notes, files } = await this.downloads.news();
    return { notes: [this.parts.guard?.refusal(this.page) ?? [], this.chooser.news(), notes].flat(), files };
  }

  get #closedItself(): boolean {
    return this.health.lost === CLOSED && this.page.browser().connected;
  }

  /** Waits for the page to settle after an action, and says what has changed. */
  #outcome(downloadsBefore: number, signal: AbortSignal): Promise<string> {
    const { action, navigation } = this.limits;
    const look = async (inner: AbortSignal): Promise<string> => {
      const settled = await this.activity.settle(action, inner);
      await this.downloads.finished(DOWNLOAD_WAIT, inner, downloadsBefore + this.activity.downloadsAsked);
      const changes = await this.view.changes();
      return [this.#httpErrorNote(changes), changes, settled ? "" : "The page is still loading."]
        .filter(Boolean)
        .join("\n");
    };
    return this.run(signal, look, navigation);
  }

  /** Names the HTTP error of a page that has just opened: only then does `shown` start with "Page ". */
  #httpErrorNote(shown: string): string {
    const { status = 0 } =
      this.log.requests().findLast(({ type, url }) => type === "document" && url === this.url()) ?? {};
    return status >= 400 && shown.startsWith("Page ") ? `The site answered HTTP ${status}.` : "";
  }

  #follow(client: CDPSession): void {
    if (this.#followed.has(client)) return;
    this.#followed.add(client);
    // A frame's session ends with its frame, and must not be kept longer.
    const events = client === this.client ? this.listeners.session : client;
    for (const follower of [this.log, this.activity, this.chooser, this.downloads]) follower.follow(events, client);
    client.send("Network.enable", { maxTotalBufferSize: KEPT_BODY_BYTES }).catch(() => undefined);
  }
}
