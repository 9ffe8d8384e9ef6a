// A whole job (plan, journaled writes, checks, screenshot) against a bare loop that makes the same API requests.
import { launch } from "puppeteer-core";
import { chromeFlags } from "../src/browser/connection/chrome-flags.ts";
import { findChrome } from "../src/browser/connection/find-chrome.ts";
import { median, printTable, target, timed, turnAbout } from "./support/measure.ts";
import { RECIPE, runJob, startRig, totalStock } from "./support/shop.ts";

const ROWS = 600;

/** Runs in Bun, and from its source text in a page. */
async function bareLoop(api: string, headers: Record<string, string>, atOnce: number): Promise<void> {
  const call = async (path: string, init?: RequestInit) =>
    (await fetch(api + path, { headers, cache: "no-store", ...init })).json();
  const ids: number[] = [];
  for (let page = 1, count = 1; ids.length < count; page++) {
    const listing = await call(`?limit=100&page=${page}`);
    count = listing.count;
    ids.push(...listing.products.map(({ id }: { id: number }) => id));
  }
  const work = async (): Promise<void> => {
    for (let id = ids.shift(); id !== undefined; id = ids.shift()) {
      const { product } = await call(`/${id}`);
      const body = JSON.stringify({ stock: product.stock + 10, startsAt: "2030-01-01" });
      await call(`/${id}`, { method: "PATCH", body });
    }
  };
  await Promise.all(Array.from({ length: atOnce }, work));
}

await using rig = await startRig(ROWS);
const { shop, client } = rig;
await using browser = await launch({ executablePath: findChrome(), args: chromeFlags(true), networkEnabled: false });
const page = await browser.newPage();
await page.goto(shop.loginUrl);
const api = `${shop.url}/admin/api/products`;
const cookie = (await browser.cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
const token = await page.$eval("meta[name=csrf-token]", (meta) => meta.content);
const headers = { cookie, "x-csrf-token": token, "content-type": "application/json" };

/** Times a contender, and checks that it changed every row once. */
const checked = (work: () => Promise<unknown>) => async () => {
  const before = totalStock(shop);
  shop.requests.length = 0;
  const ms = await timed(work);
  if (totalStock(shop) - before !== 10 * ROWS) throw new Error("A contender did not change every row once.");
  return { ms, requests: shop.requests.length };
};

async function compare(title: string, rounds: number, bare: () => Promise<unknown>, atMost: number): Promise<void> {
  const results = await turnAbout(rounds, { pincer: checked(() => runJob(client)), bare: checked(bare) });
  const ms = (name: keyof typeof results): number => median(results[name].map(({ ms }) => ms));
  printTable(`${title}, medians of ${rounds}`, [
    ["", "ms", "API requests"],
    ["Pincer", ms("pincer"), median(results.pincer.map(({ requests }) => requests))],
    ["Bare", ms("bare"), median(results.bare.map(({ requests }) => requests))],
  ]);
  target("Pincer / bare", ms("pincer") / ms("bare"), { atMost });
}

const inPage = (): Promise<void> => page.evaluate(bareLoop, api, headers, RECIPE.concurrency);
await compare(`${ROWS} rows, no latency, against a loop inside the page`, 5, inPage, 1.5);

shop.hook = async (_, next) => {
  await Bun.sleep(50);
  return next();
};
const inBun = (): Promise<void> => bareLoop(api, headers, RECIPE.concurrency);
await compare(`${ROWS} rows, 50 ms of latency, against a Bun script`, 3, inBun, 1.15);
