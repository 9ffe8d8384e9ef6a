import type { CDPSession } from "puppeteer-core";
import { InputError } from "../../errors.ts";
import type { PageElement } from "../page/index.ts";
import type { Pulse } from "./pulse.ts";

interface FileField {
  client: CDPSession;
  backendNodeId: number;
  multiple: boolean;
}

/** Stands in for the system's file chooser, which no one may be there to answer. */
export class Chooser {
  #open?: FileField;
  #told = false;

  constructor(private readonly pulse: Pulse) {}

  follow(client: CDPSession): void {
    client.on("Page.fileChooserOpened", ({ backendNodeId, mode }) => {
      this.#open = backendNodeId ? { client, backendNodeId, multiple: mode === "selectMultiple" } : undefined;
      this.#told = false;
      this.pulse.beat();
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
    if (await this.pulse.until(() => this.isOpen, ms, signal)) return;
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
