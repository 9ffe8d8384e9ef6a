import type { Page } from "puppeteer-core";
import { type Clock, MINUTE, SECOND } from "../../clock.ts";
import { PincerError } from "../../errors.ts";
import { type Language, message as sentence, type Text, worded } from "../../messages/index.ts";
import type { Browsers } from "../connection/index.ts";
import type { AddressGuard } from "../guard/index.ts";
import { parseMessage, type Size, type ToViewer } from "./protocol.ts";
import { ignore } from "./screen.ts";
import { LiveView } from "./view.ts";

export interface LoginRequest {
  profile: string;
  url: string;
  person: string;
  conversation: string;
  /** The job that waits for this login. */
  job?: string;
  /** A tab to show as it is, in place of a new one at `url`. It stays open afterwards. */
  page?: Page;
  /** The page of the console that the view leads back to. */
  returnTo?: string;
}

export interface Socket {
  send(text: string): unknown;
  close(): void;
}

export interface Listener {
  message(text: string): void;
  close(): void;
}

export interface VisitParts {
  browsers: Browsers;
  guard: AddressGuard;
  clock: Clock;
  locales?: { of(person: string): { language: Language } };
}

const IDLE_MS = 15 * MINUTE;

/** An opened link, until Done. It outlives its socket: a phone drops that while the person fetches a code. */
export class Visit {
  readonly #over = new AbortController();
  readonly #cleanup = new AsyncDisposableStack();
  readonly #starting: Promise<void>;
  #view: LiveView | undefined;
  #tab: Page | undefined;
  #socket: Socket | undefined;
  #size: Size | undefined;
  #notice: Text | undefined;
  #lastUse: number;

  constructor(
    private readonly request: LoginRequest,
    private readonly parts: VisitParts,
    private readonly onEnd: (done: boolean) => void,
  ) {
    this.#lastUse = parts.clock.now();
    this.#starting = this.#start().catch((error) => {
      this.#notice = error instanceof PincerError ? error.text : sentence("live.notOpened");
    });
    this.#watch().catch(ignore);
  }

  /** Connects a viewer, and closes the socket of any earlier one. */
  connect(socket: Socket): Listener {
    const previous = this.#socket;
    this.#send({ type: "end", done: false, text: this.#worded(sentence("live.elsewhere")) });
    this.#socket = socket;
    previous?.close();
    return {
      message: (text) => this.#socket === socket && this.#receive(text),
      close: () => {
        if (this.#socket === socket) this.#socket = undefined;
      },
    };
  }

  async end(text: Text, done = false): Promise<void> {
    if (this.#over.signal.aborted) return;
    this.#over.abort();
    this.#send({ type: "end", done, text: this.#worded(text) });
    this.#socket?.close();
    this.#socket = undefined;
    await this.#starting;
    await this.#cleanup.disposeAsync().catch(ignore);
    this.onEnd(done);
  }

  get ended(): boolean {
    return this.#over.signal.aborted;
  }

  async #start(): Promise<void> {
    const { browsers, guard } = this.parts;
    const { profile, url, page } = this.request;
    this.#cleanup.use(browsers.hold(profile));
    const tab = page ?? this.#cleanup.adopt(await browsers.newPage(profile), (own) => own.close());
    await guard.protect(tab);
    const view = new LiveView(tab, {
      send: (message) => this.#send(message),
      notify: (text) => {
        this.#notice = text;
      },
      adopt: (popup) => browsers.adopt(profile, popup),
      startUrl: url,
    });
    this.#cleanup.defer(() => view.close());
    this.#tab = tab;
    this.#view = view;
    if (this.#size) view.handle(this.#size);
    if (page) return;
    tab.goto(url, { waitUntil: "domcontentloaded", timeout: 0 }).catch(() => {
      this.#notice ??= guard.refusal(tab) ?? sentence("live.notLoaded", { host: new URL(url).host });
    });
  }

  #receive(text: string): void {
    const message = parseMessage(text);
    if (!message) return;
    if (message.type !== "seen") this.#lastUse = this.parts.clock.now();
    if (message.type === "size") this.#size = message;
    if (message.type === "leave") void this.end(sentence("live.ended"));
    else if (message.type !== "done") this.#view?.handle(message);
    else void this.end(sentence(this.request.returnTo ? "live.finishedInConsole" : "live.finished"), true);
  }

  /** Watches for what draws nothing: a refused address, a lost tab, and a person who has left. */
  async #watch(): Promise<void> {
    const { clock, guard } = this.parts;
    await this.#starting;
    while (clock.now() - this.#lastUse < IDLE_MS) {
      const tab = this.#tab;
      this.#notice ??= tab && guard.refusal(tab);
      if (this.#socket && (!tab || tab.isClosed() || !tab.browser().connected)) {
        return this.end(sentence("live.lost", { why: this.#notice ?? sentence("live.tabClosed") }));
      }
      if (this.#socket && this.#notice) {
        this.#send({ type: "notice", text: this.#worded(this.#notice) });
        this.#notice = undefined;
      }
      await clock.sleep(SECOND / 2, this.#over.signal);
    }
    await this.end(sentence("live.unused"));
  }

  #worded(text: Text): string {
    return worded(text, this.parts.locales?.of(this.request.person).language);
  }

  #send(message: ToViewer): void {
    this.#socket?.send(JSON.stringify(message));
  }
}
