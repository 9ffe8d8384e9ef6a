import { type ChannelStatus, DeliveryError } from "../chat/channel.ts";
import { type Clock, MINUTE, SECOND } from "../clock.ts";
import type { Log } from "../config/log.ts";
import { messageOf } from "../errors.ts";

const FIRST_WAIT = SECOND / 4;
const LONGEST_WAIT = 15 * SECOND;

/** Listens until the connection ends or fails, and calls `up` once it works. */
type Listen = (up: (detail: string) => void, signal: AbortSignal) => Promise<void>;

/** Keeps one connection to a platform, and says how it is doing. */
export class Reconnector {
  status: ChannelStatus;
  #stopping = new AbortController();
  #running?: Promise<void>;

  constructor(
    private readonly platform: string,
    private readonly log: Log,
    private readonly clock: Clock,
  ) {
    this.status = { ok: false, problem: `Not yet connected to ${platform}.`, connecting: true };
  }

  start(listen: Listen): void {
    if (this.#running) return;
    this.#stopping = new AbortController();
    this.#running = this.#keep(listen, this.#stopping.signal);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#running;
    this.#running = undefined;
    this.status = { ok: false, problem: `The connection to ${this.platform} is stopped.` };
  }

  async #keep(listen: Listen, signal: AbortSignal): Promise<void> {
    let wait = FIRST_WAIT;
    while (!signal.aborted) {
      const began = this.clock.now();
      let asked = 0;
      try {
        await listen((detail) => this.#report({ ok: true, detail }), signal);
      } catch (error) {
        if (signal.aborted) return;
        this.#report({ ok: false, problem: messageOf(error) });
        if (error instanceof DeliveryError) asked = error.retryAfterMs ?? 0;
      }
      // Only a connection that lasted counts as mended: two pollers each succeed for a moment.
      if (this.clock.now() - began > MINUTE) wait = FIRST_WAIT;
      await this.clock.sleep(Math.max(wait, asked), signal).catch(() => {});
      wait = Math.min(wait * 2, LONGEST_WAIT);
    }
  }

  #report(status: ChannelStatus): void {
    if (Bun.deepEquals(status, this.status)) return;
    this.status = status;
    if (status.ok) this.log.info(`${this.platform}: ${status.detail}`);
    else this.log.warn(status.problem);
  }
}
