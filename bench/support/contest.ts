import type { TestShop } from "../../test/support/shop.ts";
import { median, printTable, timed, turnAbout } from "./measure.ts";
import { totalStock } from "./shop.ts";

export const LATENCY_MS = 50;

/** How a script goes through the sample shop's products. */
export interface Loop {
  atOnce: number;
  /** Rows in a request. */
  size: number;
  readsAfter: boolean;
}

/** A script with no plan, check or journal, which makes the requests that the main job does. */
export async function bareScript(shop: TestShop): Promise<(loop: Loop) => Promise<void>> {
  const login = await fetch(shop.loginUrl, { redirect: "manual" });
  const cookie = login.headers.getSetCookie()[0]?.split(";")[0] ?? "";
  const page = await (
    await fetch(new URL(login.headers.get("location") ?? "", shop.url), { headers: { cookie } })
  ).text();
  const token = /name="csrf-token" content="([^"]+)"/.exec(page)?.[1] ?? "";
  const headers = { cookie, "x-csrf-token": token, "content-type": "application/json" };
  const call = async (path: string, body?: object): Promise<any> => {
    const write = body && { method: "PATCH", body: JSON.stringify(body) };
    return await (await fetch(`${shop.url}/admin/api/products${path}`, { headers, ...write })).json();
  };
  const edit = ({ stock }: { stock: number }): object => ({ stock: stock + 10, startsAt: "2030-01-01" });

  return async ({ atOnce, size, readsAfter }) => {
    const inLanes = async <Item>(items: Item[], work: (item: Item) => Promise<unknown>): Promise<unknown> => {
      const queue = items.values();
      const lane = async (): Promise<void> => {
        for (const item of queue) await work(item);
      };
      return await Promise.all(Array.from({ length: atOnce }, lane));
    };
    const first = await call("?limit=100&page=1");
    const pages: number[][] = [first.products.map(({ id }: { id: number }) => id)];
    const later = Array.from({ length: Math.ceil(first.count / 100) - 1 }, (_, at) => at + 2);
    await inLanes(later, async (number) => {
      pages.push((await call(`?limit=100&page=${number}`)).products.map(({ id }: { id: number }) => id));
    });
    await inLanes(size > 1 ? pages : pages.flat().map((id) => [id]), async (ids) => {
      const path = size > 1 ? `/batch?ids=${ids}` : `/${ids[0]}`;
      const { product, products } = await call(path);
      if (product) await call(path, edit(product));
      else await call("/batch", { products: products.map((one: any) => ({ id: one.id, ...edit(one) })) });
      if (readsAfter) await call(path);
    });
  };
}

export function withLatency(shop: TestShop): void {
  shop.hook = async (_, next) => {
    await Bun.sleep(LATENCY_MS);
    return next();
  };
}

/** Times one piece of work, and checks that it changed every row once. */
export async function checked(shop: TestShop, work: () => Promise<unknown>): Promise<{ ms: number; requests: number }> {
  const before = totalStock(shop);
  shop.requests.length = 0;
  shop.writes.length = 0;
  const ms = await timed(work);
  if (totalStock(shop) - before !== 10 * shop.products().length)
    throw new Error("A contender did not change every row once.");
  return { ms, requests: shop.requests.length };
}

/** Runs Pincer and the script turn about, prints both, and gives their medians in ms. */
export async function contest(
  title: string,
  shop: TestShop,
  rounds: number,
  contenders: Record<"pincer" | "script", () => Promise<unknown>>,
): Promise<Record<"pincer" | "script", number>> {
  const results = await turnAbout(rounds, {
    pincer: () => checked(shop, contenders.pincer),
    script: () => checked(shop, contenders.script),
  });
  const of = (name: keyof typeof results, figure: "ms" | "requests"): number =>
    median(results[name].map((run) => run[figure]));
  printTable(`${title}, ${LATENCY_MS} ms of latency, medians of ${rounds}`, [
    ["", "ms", "API requests"],
    ["Pincer", of("pincer", "ms"), of("pincer", "requests")],
    ["A bare script", of("script", "ms"), of("script", "requests")],
  ]);
  return { pincer: of("pincer", "ms"), script: of("script", "ms") };
}
