import type { CDPSession } from "puppeteer-core";
import { type Clock, SECOND } from "../../clock.ts";
import type { Log } from "../../config/log.ts";
import { messageOf } from "../../errors.ts";
import { BrowserLostError, type Link } from "./link.ts";
import type { OpenedTabs } from "./opened-tabs.ts";

const CHECK_EVERY = 10 * SECOND;
const TIME_TO_ANSWER = 30 * SECOND;

interface Dependencies {
  profile: string;
  open(): Promise<Link>;
  onConnected(): void;
  tabs: OpenedTabs;
  idleMs: number;
  clock: Clock;
  log: Log;
}

type Live = Link & { session: CDPSession };

/** One profile's browser: made at first use, made again when lost, and closed when long unused. */
export class Connection {
  #live: Live | undefined;
  /** Opening and ending take turns, so that two Chromes never meet in one folder. */
  #turn: Promise<unknown> = Promise.resolve();
  #opening: Promise<Link> | undefined;
  #holds = 0;
  #usedAt = 0;

  constructor(private readonly deps: Dependencies) {}

  get current(): Link | undefined {
    return this.#live?.browser.connected ? this.#live : undefined;
  }

  get tabs(): OpenedTabs {
    return this.deps.tabs;
  }

  async get(): Promise<Link> {
    this.#usedAt = this.deps.clock.now();
    if (this.current) return this.current;
    this.#opening ??= this.#inTurn(() => this.#open()).finally(() => {
      this.#opening = undefined;
    });
    return this.#opening;
  }

  hold(): Disposable {
    const held = new DisposableStack();
    this.#holds++;
    held.defer(() => {
      this.#holds--;
      this.#usedAt = this.deps.clock.now();
    });
    return held;
  }

  /** Ends the connection and then runs `meanwhile`, during which no browser starts. */
  stop(meanwhile?: () => Promise<void>): Promise<void> {
    return this.#inTurn(() => this.#end().then(meanwhile));
  }

  #inTurn<T>(step: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(step);
    this.#turn = result.catch(() => {});
    return result;
  }

  async #open(): Promise<Link> {
    const { profile, open, onConnected, tabs, clock, log } = this.deps;
    await this.#end();
    const link = await open();
    try {
      const session = await link.browser.target().createCDPSession();
      await tabs.closeAll(session);
      this.#live = { ...link, session };
    } catch (error) {
      await link.end();
      throw new BrowserLostError(`The browser went away while Pincer connected (${messageOf(error)}). Try again.`);
    }
    this.#usedAt = clock.now();
    log.info({ profile }, "browser connected");
    void this.#watch(this.#live);
    onConnected();
    return link;
  }

  async #end(): Promise<void> {
    const live = this.#live;
    if (!live) return;
    this.#live = undefined;
    if (!live.owned) await this.deps.tabs.closeAll(live.session).catch(() => {});
    await live.end();
    this.deps.log.info({ profile: this.deps.profile }, "browser disconnected");
  }

  /** Ends the link when it is lost or idle. A machine that vanishes closes no socket, so silence counts as lost. */
  async #watch(live: Live): Promise<void> {
    const { clock, idleMs } = this.deps;
    const lost = new AbortController();
    live.browser.once("disconnected", () => lost.abort());
    const isIdle = (): boolean => live.owned && this.#holds === 0 && clock.now() - this.#usedAt >= idleMs;
    try {
      do {
        await clock.sleep(Math.min(CHECK_EVERY, idleMs), lost.signal);
        await live.session.send("Browser.getVersion", undefined, { timeout: TIME_TO_ANSWER });
      } while (!isIdle());
    } catch {
      // Lost, which ends the same way.
    }
    if (this.#live === live) await this.stop();
  }
}
