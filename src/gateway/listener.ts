import type { Server } from "bun";
import { DEFAULT_PORT, type Settings } from "../config/settings.ts";
import { messageOf, PincerError } from "../errors.ts";
import { LARGEST_REQUEST } from "../http/procedures.ts";
import { type SocketData, websocket } from "../http/relay.ts";

export type Handler = (request: Request, server: Server<SocketData>) => Response | Promise<Response>;

export interface Handlers {
  main: Handler;
  /** The API alone, on `browser.port`. */
  browser: Handler;
  /** The extension's routes alone, on `browser.extensionRelayPort`. */
  relay: Handler;
}

const LAST_REPLIES_MS = 1000;

/** The gateway's ports. */
export class Listener {
  readonly #servers = new Map<keyof Handlers, Server<SocketData>>();

  constructor(
    private readonly settings: Settings,
    private readonly passive: boolean,
  ) {}

  listen(handlers: Handlers): void {
    const { server, browser } = this.settings;
    // A passive gateway leaves the usual port to a `serve` of another home, unless the extension will look there.
    const usual = this.passive && browser.mode !== "extension_relay" ? 0 : DEFAULT_PORT;
    const main = server.port ?? usual;
    const ports = { main, browser: browser.port, relay: browser.extensionRelayPort };
    for (const name of ["main", "browser", "relay"] as const) {
      const port = ports[name];
      if (port === undefined || (name !== "main" && port === main && port !== 0)) continue;
      this.#servers.set(name, this.#open(port, handlers[name]));
    }
  }

  get ports(): number[] {
    return [...this.#servers.values()].flatMap(({ port }) => port ?? []);
  }

  get url(): string {
    return this.#urlAt(this.#servers.get("main")?.port);
  }

  get relayUrl(): string | undefined {
    const relay = this.#servers.get("relay");
    return relay && this.#urlAt(relay.port);
  }

  /** Where `serve` listens, which a passive gateway may not. */
  get servingUrl(): string {
    return this.passive ? this.#urlAt(this.settings.server.port ?? DEFAULT_PORT) : this.url;
  }

  async close(): Promise<void> {
    const servers = [...this.#servers.values()];
    await Promise.race([Promise.all(servers.map((server) => server.stop())), Bun.sleep(LAST_REPLIES_MS)]);
    for (const server of servers) void server.stop(true);
  }

  #urlAt(port: number | undefined): string {
    const { host } = this.settings.server;
    const name = { "0.0.0.0": "127.0.0.1", "::": "::1" }[host] ?? host;
    return `http://${name.includes(":") ? `[${name}]` : name}:${port}`;
  }

  #open(port: number, fetch: Handler): Server<SocketData> {
    const { host } = this.settings.server;
    try {
      // Planning a large job keeps a request silent for minutes.
      return Bun.serve({
        hostname: host,
        port,
        fetch,
        websocket,
        idleTimeout: 0,
        development: false,
        maxRequestBodySize: 2 * LARGEST_REQUEST,
      });
    } catch (error) {
      if (this.passive && port !== 0) return this.#open(0, fetch);
      throw new PincerError(
        `Cannot listen on ${host}:${port} (${messageOf(error)}). Set PINCER_HOST or PINCER_PORT to another.`,
      );
    }
  }
}
