import { expect } from "bun:test";
import { until } from "./basics.ts";
import type { Mode } from "./browser.ts";
import { layCable } from "./cable.ts";
import { startChromium } from "./chromium.ts";
import { startExtension } from "./extension.ts";
import { freePort, Pincer } from "./pincer.ts";
import type { TestShop } from "./shop.ts";

/** `pincer serve` with a browser of that mode. Where the browser is another machine's, `cable` lies between them. */
export async function serveIn(mode: Mode, cleanUp: AsyncDisposableStack, env: Record<string, string> = {}) {
  const port = freePort();
  const chromium = mode === "direct_cdp" ? cleanUp.adopt(await startChromium(), (one) => one.stop()) : undefined;
  const cable = cleanUp.use(await layCable(chromium?.port ?? port));
  const place: Record<string, string> = chromium
    ? { PINCER_CDP_URL: `http://${cable.host}` }
    : { PINCER_BROWSER_MODE: mode };
  const pincer = cleanUp.use(new Pincer({ PINCER_PORT: String(port), ...place, ...env }));
  await pincer.serve();
  if (mode !== "extension_relay") return { pincer, cable, chromium };
  const { path, code } = await pincer.json("extension");
  const extension = cleanUp.adopt(await startExtension(pincer.home, { built: path }), (one) => one.stop());
  await extension.pair(cable.host, code);
  return { pincer, cable, chromium: extension, extension };
}

/** The sample shop's restock of its backpacks, watched from the shop's side. */
export function watchRestock(shop: TestShop) {
  const before = shop.snapshot();
  const ids = shop.products({ tag: "backpack", status: "active" }).map(({ id }) => id);
  const start = shop.writes.length;
  const written = () => shop.writes.slice(start);
  return {
    rows: ids.length,
    written,
    /** Once `count` writes are in, the next ones reach the shop and their replies are kept back, until `release`. */
    holdAfter(count: number) {
      const { promise, resolve } = Promise.withResolvers<void>();
      shop.hook = async ({ isWrite }, next) => {
        const response = await next();
        if (isWrite && written().length > count) await promise;
        return response;
      };
      return { reached: () => until(() => written().length > count, "the middle of the job"), release: resolve };
    },
    expectEachOnce() {
      const stocks = before.map(({ id, stock }) => (ids.includes(id) ? stock + 10 : stock));
      expect(shop.products().map(({ stock }) => stock)).toEqual(stocks);
      expect(
        written()
          .map(({ id }) => id)
          .sort((a, b) => a - b),
      ).toEqual(ids);
    },
  };
}
