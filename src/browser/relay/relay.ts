import { type Clock, SECOND } from "../../clock.ts";
import type { Log } from "../../config/log.ts";
import type { Db } from "../../db/index.ts";
import { BrowserLostError, type Link } from "../connection/link.ts";
import { Extension, type Socket } from "./extension.ts";
import { linkThrough } from "./link.ts";
import { Pairing, type Trade } from "./pairing.ts";

/** The extension tries again more often than this, so one that is running is never missed. */
const TIME_TO_RETURN = 8 * SECOND;

const AWAY = "The extension is not connected. Open Chrome on the paired computer; if its badge says off, click it.";

export interface RelayStatus {
  pairedAt?: number;
  connected: boolean;
  sharedTabs: number;
}

/** The gateway's side of the extension: who may connect, and the one that is connected. */
export class Relay {
  readonly #pairing: Pairing;
  #extension: Extension | undefined;
  #arrival = new AbortController();

  constructor(
    private readonly deps: { db: Db; clock: Clock; log: Log },
    private readonly onArrival: () => void,
  ) {
    this.#pairing = new Pairing(deps.db, deps.clock);
  }

  newCode(): { code: string; expiresAt: number } {
    return this.#pairing.newCode();
  }

  pair(code: string): Trade {
    const trade = this.#pairing.trade(code);
    if (trade.kind === "paired") this.close();
    return trade;
  }

  accepts(token: string): boolean {
    return this.#pairing.accepts(token);
  }

  revoke(): void {
    this.#pairing.revoke();
    this.close();
  }

  status(): RelayStatus {
    const tabs = [...(this.#connected()?.tabs.values() ?? [])];
    return {
      pairedAt: this.#pairing.pairedAt(),
      connected: this.#connected() !== undefined,
      sharedTabs: tabs.filter(({ shared }) => shared).length,
    };
  }

  /** Takes a socket whose token was accepted. It replaces an older one, which a laptop's sleep can leave half open. */
  accept(socket: Socket): { message(text: string): void; close(): void } {
    this.close();
    const extension = new Extension(socket, () => {
      this.deps.log.info("extension connected");
      this.#arrival.abort();
      this.#arrival = new AbortController();
      this.onArrival();
    });
    this.#extension = extension;
    return {
      message: (text) => {
        try {
          extension.receive(text);
        } catch (error) {
          this.deps.log.warn({ err: error }, "the extension is of another version: run pincer extension and reload it");
          extension.close();
        }
      },
      close: () => extension.close(),
    };
  }

  async link(): Promise<Link> {
    if (this.#pairing.pairedAt() === undefined) {
      throw new BrowserLostError("No browser is paired. Run pincer extension, then load and pair the extension.");
    }
    if (!this.#connected()) await this.deps.clock.sleep(TIME_TO_RETURN, this.#arrival.signal).catch(() => {});
    const extension = this.#connected();
    if (!extension) throw new BrowserLostError(AWAY);
    return linkThrough(extension).catch((error) => {
      extension.close();
      throw new BrowserLostError(AWAY, { cause: error });
    });
  }

  close(): void {
    this.#extension?.close();
  }

  #connected(): Extension | undefined {
    return this.#extension?.ready ? this.#extension : undefined;
  }
}
