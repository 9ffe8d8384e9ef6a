import { existsSync } from "node:fs";
import { cp, mkdir, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import type { Browser, CDPSession } from "puppeteer-core";
import { type Clock, MINUTE } from "../../clock.ts";
import { type Attachment, newFilePath } from "../../config/files.ts";
import type { Home } from "../../config/home.ts";
import type { Log } from "../../config/log.ts";

const LEASE = MINUTE;

export interface DownloadWatcher {
  /** Whether a download of this frame or tab is the watcher's. */
  owns(frameId: string): boolean;
  begin(guid: string, name: string): void;
  end(guid: string, completed: boolean): void;
}

/**
 * Where one browser's downloads go. Chrome has a single setting for all tabs, a person's too, so Pincer holds it
 * only for a minute after each action, and passes on to `~/Downloads` what is not its own.
 */
export class DownloadFolder {
  readonly #watchers = new Set<DownloadWatcher>();
  readonly #openers = new Map<string, string>();
  /** The file names of downloads that no tab of Pincer's began, by their guid. */
  readonly #foreign = new Map<string, string>();
  readonly #path: string;
  #session?: Promise<CDPSession>;
  #lease?: AbortController;
  #holding?: Promise<unknown>;

  constructor(
    private readonly browser: Browser,
    private readonly parts: { home: Home; clock: Clock; log: Log },
  ) {
    this.#path = join(parts.home.files, "downloads");
    browser.once("disconnected", () => this.#lease?.abort());
  }

  watch(watcher: DownloadWatcher): () => void {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  /** Sends downloads to Pincer's folder for the next minute. Through the extension, this has no effect. */
  async hold(): Promise<void> {
    this.#lease?.abort();
    this.#lease = new AbortController();
    this.parts.clock.sleep(LEASE, this.#lease.signal).then(
      () => {
        this.#holding = undefined;
        return this.#setBehaviour("default");
      },
      () => undefined,
    );
    this.#holding ??= this.#setBehaviour("allowAndName");
    await this.#holding;
  }

  /** Takes a finished download. Gives undefined if the browser kept the file, as one on another machine does. */
  async take(guid: string, name: string): Promise<Attachment | undefined> {
    const source = join(this.#path, basename(guid));
    if (!existsSync(source)) return undefined;
    const path = newFilePath(this.parts.home, name);
    await rename(source, path);
    return { kind: "document", path, name };
  }

  async #setBehaviour(behavior: "default" | "allowAndName"): Promise<void> {
    try {
      this.#session ??= this.#connect();
      const session = await this.#session;
      await session.send("Browser.setDownloadBehavior", { behavior, downloadPath: this.#path, eventsEnabled: true });
    } catch (error) {
      this.parts.log.debug({ err: error }, "downloads stay with the browser");
    }
  }

  async #connect(): Promise<CDPSession> {
    const session = await this.browser.target().createCDPSession();
    session.on("Target.targetCreated", ({ targetInfo: { targetId, openerId } }) => {
      if (openerId) this.#openers.set(targetId, openerId);
    });
    session.on("Target.targetDestroyed", ({ targetId }) => this.#openers.delete(targetId));
    session.on("Browser.downloadWillBegin", ({ guid, frameId, suggestedFilename }) => {
      const opener = this.#openers.get(frameId) ?? frameId;
      const owner = [...this.#watchers].find((watcher) => watcher.owns(frameId) || watcher.owns(opener));
      if (owner) owner.begin(guid, suggestedFilename);
      else this.#foreign.set(guid, suggestedFilename);
    });
    session.on("Browser.downloadProgress", ({ guid, state }) => {
      if (state === "inProgress") return;
      for (const watcher of this.#watchers) watcher.end(guid, state === "completed");
      this.#passOn(guid).catch((error) =>
        this.parts.log.warn({ err: error }, "a download could not be moved to ~/Downloads"),
      );
    });
    await session.send("Target.setDiscoverTargets", { discover: true });
    return session;
  }

  async #passOn(guid: string): Promise<void> {
    const name = this.#foreign.get(guid);
    const source = join(this.#path, basename(guid));
    this.#foreign.delete(guid);
    if (name === undefined || !existsSync(source)) return;
    const folder = join(homedir(), "Downloads");
    const plain = join(folder, basename(name));
    await mkdir(folder, { recursive: true });
    await cp(source, existsSync(plain) ? join(folder, `${guid.slice(0, 8)} ${basename(name)}`) : plain);
    await rm(source);
  }
}
