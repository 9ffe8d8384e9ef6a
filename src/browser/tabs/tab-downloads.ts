import type { Page } from "puppeteer-core";
import type { Attachment } from "../../config/files.ts";
import { frameIdOf, quote } from "../page/index.ts";
import type { DownloadFolder, DownloadWatcher } from "./downloads.ts";
import type { SessionEvents } from "./listeners.ts";
import type { Notifier } from "./notifier.ts";

/** What happened beside an action, such as a download or a new tab, to be added to its result. */
export interface News {
  notes: string[];
  files: Attachment[];
}

interface Download {
  name: string;
  state: "running" | "completed" | "failed" | "told";
}

/** The downloads of one tab. The tab and the browser both report them, and either may be the only one. */
export class TabDownloads implements DownloadWatcher {
  readonly #downloads = new Map<string, Download>();

  constructor(
    private readonly page: Page,
    private readonly folder: DownloadFolder,
    private readonly notifier: Notifier,
  ) {}

  follow(events: SessionEvents): void {
    events.on("Page.downloadWillBegin", ({ guid, suggestedFilename }) => this.begin(guid, suggestedFilename));
    events.on("Page.downloadProgress", ({ guid, state }) => {
      if (state !== "inProgress") this.end(guid, state === "completed");
    });
  }

  owns(frameId: string): boolean {
    return this.page.frames().some((frame) => frameIdOf(frame) === frameId);
  }

  begin(guid: string, name: string): void {
    if (!this.#downloads.has(guid)) this.#downloads.set(guid, { name, state: "running" });
    this.notifier.notify();
  }

  end(guid: string, completed: boolean): void {
    const download = this.#downloads.get(guid);
    if (download?.state === "running") download.state = completed ? "completed" : "failed";
    this.notifier.notify();
  }

  /** How many downloads have ever begun in this tab. */
  get count(): number {
    return this.#downloads.size;
  }

  /** Waits until at least `count` downloads have begun and none is running. */
  finished(ms: number, signal: AbortSignal, count = 0): Promise<boolean> {
    const isOver = (): boolean => this.#downloads.values().every(({ state }) => state !== "running");
    return this.notifier.until(() => this.count >= count && isOver(), ms, signal);
  }

  /** Tells of each finished download once. */
  async news(): Promise<News> {
    const news: News = { notes: [], files: [] };
    for (const [guid, download] of this.#downloads) {
      const { name, state } = download;
      if (state === "running") news.notes.push(`${quote(name)} is still downloading; a later action will bring it.`);
      else download.state = "told";
      if (state === "failed") news.notes.push(`The download of ${quote(name)} failed or was cancelled.`);
      if (state !== "completed") continue;
      const file = await this.folder.take(guid, name);
      news.notes.push(`Downloaded ${quote(name)} to ${file?.path ?? "the browser's own download folder"}`);
      if (file) news.files.push(file);
    }
    return news;
  }
}
