import { unwatchFile, watchFile } from "node:fs";
import type { Server } from "@modelcontextprotocol/server";
import type { GatewayClient, Identity } from "./gateway-client.ts";

const POLL_MS = 300;

/**
 * Tells the client when its list of tools is out of date. The gateway is asked only after something was stored, as
 * asking all the time would keep a passive one from leaving.
 */
export class ToolChanges implements Disposable {
  readonly #writeAheadLog: string;
  #known?: string;

  constructor(
    private readonly server: Server,
    private readonly gateway: GatewayClient,
    private readonly identity: Identity,
  ) {
    this.#writeAheadLog = `${gateway.home.database}-wal`;
    watchFile(this.#writeAheadLog, { interval: POLL_MS, persistent: false }, this.#check);
  }

  noteListed(digest: string): void {
    this.#known = digest;
  }

  async notifyIfChanged(digest: string | undefined): Promise<void> {
    if (!digest || !this.#known || digest === this.#known) return;
    this.#known = digest;
    await this.server.sendToolListChanged().catch(() => {});
  }

  [Symbol.dispose](): void {
    unwatchFile(this.#writeAheadLog, this.#check);
  }

  readonly #check = (): void => {
    void this.gateway
      .running()
      .then(async (running) => this.notifyIfChanged(await running?.call("mcp.digest", this.identity)))
      .catch(() => {});
  };
}
