import { type Clock, systemClock } from "../../clock.ts";
import { shopApp } from "./app.ts";
import { Catalogue } from "./catalogue.ts";
import { Sessions } from "./sessions.ts";

export { SHOP_LOGIN } from "./app.ts";
export type { Product } from "./products.ts";

interface ShopOptions {
  products: number;
  /** Any free one by default. */
  port?: number;
  clock?: Clock;
  /** Stands in front of every request; `next` is the shop's own answer. */
  around?: (request: Request, next: () => Promise<Response>) => Response | Promise<Response>;
}

export interface Shop {
  url: string;
  catalogue: Catalogue;
  sessions: Sessions;
  stop(): Promise<void>;
}

/** Starts a small shop on loopback. It lives in memory, and is gone when it stops. */
export function startShop({ products, port = 0, clock = systemClock, around }: ShopOptions): Shop {
  const catalogue = new Catalogue(products, clock);
  const sessions = new Sessions();
  const app = shopApp(catalogue, sessions);
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port,
    idleTimeout: 0,
    fetch: (request) => (around ? around(request, async () => app.fetch(request)) : app.fetch(request)),
  });
  return { url: server.url.origin, catalogue, sessions, stop: () => server.stop(true) };
}
