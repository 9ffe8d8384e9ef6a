import type { Dialog, Page } from "puppeteer-core";
import { type Clock, SECOND } from "../../clock.ts";
import { PincerError } from "../../errors.ts";
import { allSessions, DocumentGoneError, mainSession, quote, within } from "../page/index.ts";
import type { Listeners } from "./listeners.ts";

const PROBE = SECOND;
const LONGEST_MESSAGE = 500;
export const CLOSED = "The tab was closed";
const BROWSER_GONE = "The browser went away";

/** While a dialog is open, its page can neither be read nor acted on. */
export class DialogOpenError extends PincerError {
  constructor(dialog: Dialog) {
    const message = dialog.type() === "beforeunload" ? "Leave this page?" : dialog.message().slice(0, LONGEST_MESSAGE);
    super(`A dialog (${dialog.type()}) is open: ${quote(message)}. Accept or dismiss it with handle_dialog.`);
  }
}

export class TabLostError extends PincerError {}

/** All that can cut work on a tab short: a dialog, a crash, a lost browser, and a page that hangs. */
export class Health {
  /** Why the tab can no longer be used. */
  lost?: string;
  /** Whether a call has already failed with `lost` as its reason. */
  lossReported = false;
  #dialog?: Dialog;
  readonly #running = new Set<AbortController>();

  constructor(
    private readonly page: Page,
    private readonly clock: Clock,
    listeners: Listeners,
  ) {
    listeners.browser.on("disconnected", () => this.#lose(BROWSER_GONE));
    listeners.page.on("error", () => this.#lose("The tab crashed"));
    listeners.page.on("close", () => this.#lose(CLOSED));
    listeners.page.on("dialog", (dialog) => {
      this.#dialog = dialog;
      this.#interrupt(new DialogOpenError(dialog));
    });
    // A person at the browser may answer it.
    listeners.session.on("Page.javascriptDialogClosed", () => {
      this.#dialog = undefined;
    });
  }

  get dialog(): Dialog | undefined {
    return this.#dialog;
  }

  /** Hands the open dialog to whoever will answer it. */
  takeDialog(): Dialog | undefined {
    const dialog = this.#dialog;
    this.#dialog = undefined;
    return dialog;
  }

  /** Runs work for at most `ms`. Its signal aborts with whatever cut it short, so that it sends no further input. */
  async run<T>(ms: number, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    if (this.#dialog && !this.lost) throw new DialogOpenError(this.#dialog);
    const own = new AbortController();
    const either = AbortSignal.any([signal, own.signal]);
    this.#running.add(own);
    try {
      if (this.lost) throw this.#lostError();
      const finished = await Promise.race([
        work(either).then((value) => ({ value })),
        this.clock.sleep(ms, either).catch(() => either.throwIfAborted()),
      ]);
      if (finished) return finished.value;
      own.abort();
      throw new PincerError(`The page took longer than ${ms / SECOND} s. ${await this.#recover()}`);
    } catch (error) {
      // A call that a closing tab or browser cuts short fails a moment before the news of that comes.
      if (error instanceof DocumentGoneError || !(error instanceof PincerError))
        await this.clock.sleep(PROBE, either).catch(() => undefined);
      if (!this.page.browser().connected) this.#lose(BROWSER_GONE);
      this.lossReported = this.lost !== undefined;
      throw this.lost ? this.#lostError() : error;
    } finally {
      this.#running.delete(own);
      own.abort();
    }
  }

  /** After a time-out, stops the loading and any endless script. Returns advice for the error message. */
  async #recover(): Promise<string> {
    await within(this.clock, PROBE, mainSession(this.page).send("Page.stopLoading")).catch(() => undefined);
    const clients = allSessions(this.page);
    const outcomes = await Promise.all(
      clients.map(async (client) => {
        const probe = (ms: number): Promise<unknown> =>
          within(
            this.clock,
            ms,
            client.send("Runtime.evaluate", { expression: "0" }).catch(() => true),
          );
        if (await probe(PROBE)) return "answers";
        // Chrome does not let an extension do this.
        client.send("Runtime.terminateExecution").catch(() => undefined);
        return (await probe(3 * PROBE)) ? "stopped" : "hangs";
      }),
    );
    if (outcomes[0] === "hangs") this.#lose("The tab stopped answering");
    const remedy = "Look at the page before you try again.";
    return outcomes.includes("stopped") ? `A script that would not end was stopped. ${remedy}` : remedy;
  }

  #lostError(): TabLostError {
    return new TabLostError(`${this.lost}. Navigate again to go on in a new tab.`);
  }

  #lose(reason: string): void {
    this.lost ??= reason;
    this.#interrupt(this.#lostError());
  }

  #interrupt(error: Error): void {
    for (const run of this.#running) run.abort(error);
  }
}
