import { unwatchFile, watchFile } from "node:fs";
import type { Server } from "@modelcontextprotocol/server";
import type { Identity, Link } from "./link.ts";

const LOOK_EVERY_MS = 300;

/**
 * Tells the client when its list of tools is out of date. The gateway is asked only after something was stored, as
 * asking all the time would keep a passive one from leaving.
 */
export class ToolChanges implements Disposable {
  readonly #journal: string;
  #known?: string;

  constructor(
    private readonly server: Server,
    private readonly link: Link,
    private readonly identity: Identity,
  ) {
    this.#journal = `${link.home.database}-wal`;
    watchFile(this.#journal, { interval: LOOK_EVERY_MS, persistent: false }, this.#look);
  }

  listed(digest: string): void {
    this.#known = digest;
  }

  async saw(digest: string | undefined): Promise<void> {
    if (!digest || !this.#known || digest === this.#known) return;
    this.#known = digest;
    await this.server.sendToolListChanged().catch(() => {});
  }

  [Symbol.dispose](): void {
    unwatchFile(this.#journal, this.#look);
  }

  readonly #look = (): void => {
    void this.link
      .running()
      .then(async (gateway) => this.saw(await gateway?.call("mcp.digest", this.identity)))
      .catch(() => {});
  };
}
