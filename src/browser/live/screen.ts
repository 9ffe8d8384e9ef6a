import type { CDPSession, Page } from "puppeteer-core";
import { findFields, revealFocus } from "./in-page.ts";
import { combine, perform } from "./input.ts";
import type { Choices, Field, Input, Size } from "./protocol.ts";
import { SelectLists } from "./select.ts";

/** Drops an error, as from a tab that has just navigated or closed. It is never logged: it could quote a password. */
export const ignore = (): void => {};

/** One tab, as pictures out and input in. Closing it gives the tab its own size back. */
export class Screen {
  readonly selects: SelectLists;
  readonly #session: Promise<CDPSession>;
  readonly #inputs: Input[] = [];
  #performing: Promise<void> | undefined;
  #extent = { width: 0, height: 0 };
  #size: Size | undefined;

  constructor(
    readonly page: Page,
    onFrame: (jpeg: string) => void,
    onChoices: (choices: Choices) => void,
  ) {
    this.selects = new SelectLists(page, onChoices);
    this.#session = page.createCDPSession();
    page.on("load", this.#refit);
    this.#session.then((session) => {
      session.on("Page.screencastFrame", ({ data, metadata, sessionId }) => {
        session.send("Page.screencastFrameAck", { sessionId }).catch(ignore);
        const { deviceWidth, deviceHeight, pageScaleFactor } = metadata;
        this.#extent = { width: deviceWidth / pageScaleFactor, height: deviceHeight / pageScaleFactor };
        onFrame(data);
        // A real window takes its own size back whenever it is laid out again, as when a bar appears in it.
        if (deviceWidth !== this.#size?.width) this.#resize(session).catch(ignore);
      });
    }, ignore);
  }

  /** Lays the page out for the viewer's screen, and starts the pictures afresh. */
  async fit(size: Size): Promise<void> {
    const shrank = size.height < (this.#size?.height ?? 0);
    this.#size = size;
    const session = await this.#session;
    await Promise.all([
      this.#resize(session),
      session.send("Emulation.setTouchEmulationEnabled", { enabled: size.touch }),
      session.send("Page.stopScreencast"),
      session.send("Page.startScreencast", { format: "jpeg", quality: 80 }),
    ]);
    if (shrank) await this.page.evaluate(revealFocus);
  }

  fields(): Promise<Field[]> {
    return this.page.evaluate(findFields).catch(() => []);
  }

  /** Queues an input. Inputs are made one at a time, in order. */
  push(input: Input): void {
    const last = this.#inputs.at(-1);
    const both = last && combine(last, input);
    if (both) this.#inputs.pop();
    this.#inputs.push(both ?? input);
    this.#performing ??= this.#performAll();
  }

  async close(): Promise<void> {
    this.#size = undefined;
    this.page.off("load", this.#refit);
    const session = await this.#session;
    await Promise.allSettled([
      session.send("Page.stopScreencast"),
      // Through the extension, these two outlast the session.
      session.send("Emulation.clearDeviceMetricsOverride"),
      session.send("Emulation.setTouchEmulationEnabled", { enabled: false }),
    ]);
    await session.detach();
  }

  /** Starts the pictures again after a navigation, which can lose the last one. A still page would send no other. */
  readonly #refit = (): void => {
    if (this.#size) this.fit(this.#size).catch(ignore);
  };

  async #resize(session: CDPSession): Promise<void> {
    if (!this.#size) return;
    const { width, height, touch } = this.#size;
    await session.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 0, mobile: touch });
  }

  async #performAll(): Promise<void> {
    const session = await this.#session.catch(ignore);
    for (let input = this.#inputs.shift(); input && session; input = this.#inputs.shift()) {
      if ("phase" in input && input.phase === "start") await this.selects.expectTap();
      await perform(input, { page: this.page, session, extent: this.#extent }).catch(ignore);
    }
    this.#performing = undefined;
  }
}
