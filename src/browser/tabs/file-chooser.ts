import type { CDPSession } from "puppeteer-core";
import { type Clock, SECOND } from "../../clock.ts";
import { InputError } from "../../errors.ts";
import type { PageElement } from "../page/index.ts";
import type { SessionEvents } from "./listeners.ts";
import type { Notifier } from "./notifier.ts";

const LINGER = SECOND;

interface FileField {
  client: CDPSession;
  backendNodeId: number;
  multiple: boolean;
}

/** Stands in for the system's file chooser, which no one may be there to answer. */
export class FileChooser {
  #open?: FileField;
  #told = false;
  readonly #intercepted = new Set<CDPSession>();
  #lingering?: AbortController;

  constructor(
    private readonly notifier: Notifier,
    private readonly clock: Clock,
  ) {}

  /**
   * Intercepts choosers during an action and a moment after it, as a page may open one late. Afterwards a person at the
   * browser gets the real one again.
   */
  intercept(clients: CDPSession[]): Disposable {
    const set = (client: CDPSession, enabled: boolean): void =>
      void client.send("Page.setInterceptFileChooserDialog", { enabled }).catch(() => undefined);
    const release = (): void => {
      for (const client of this.#intercepted) set(client, false);
      this.#intercepted.clear();
    };
    this.#lingering?.abort();
    for (const client of clients) {
      if (!this.#intercepted.has(client)) set(client, true);
      this.#intercepted.add(client);
    }
    return {
      [Symbol.dispose]: () => {
        this.#lingering = new AbortController();
        this.clock.sleep(LINGER, this.#lingering.signal).then(release, () => undefined);
      },
    };
  }

  follow(events: SessionEvents, client: CDPSession): void {
    events.on("Page.fileChooserOpened", ({ backendNodeId, mode }) => {
      this.#open = backendNodeId ? { client, backendNodeId, multiple: mode === "selectMultiple" } : undefined;
      this.#told = false;
      this.notifier.notify();
    });
  }

  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  close(): void {
    this.#open = undefined;
  }

  news(): string[] {
    const isNew = this.isOpen && !this.#told;
    this.#told = true;
    return isNew ? ["A file chooser is open. Give it files with the upload action."] : [];
  }

  /** Opens the chooser of a file field, or of a button that stands for one. */
  async openAt(element: PageElement, ms: number, signal: AbortSignal): Promise<void> {
    const { world, id } = element.handle;
    this.close();
    if (element.facts.kind === "file") {
      const { backendNodeId, attributes = [] } = await world.node(id, "field");
      const multiple = attributes.some((name, index) => index % 2 === 0 && name === "multiple");
      this.#open = { client: world.client, backendNodeId, multiple };
      return;
    }
    await element.click();
    if (await this.notifier.until(() => this.isOpen, ms, signal)) return;
    throw new InputError(`${element.facts.label} was clicked, and opened no file chooser.`);
  }

  async choose(files: string[]): Promise<void> {
    const field = this.#open;
    if (!field) throw new InputError("No file chooser is open. Name the file field or its button.");
    if (files.length > 1 && !field.multiple) throw new InputError("That field takes one file only.");
    this.close();
    if (files.length > 0)
      await field.client.send("DOM.setFileInputFiles", { files, backendNodeId: field.backendNodeId });
  }
}
