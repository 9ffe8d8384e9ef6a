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

let lastWriteAt = 0;
let latency = 0;
shop.hook = async ({ isWrite }, next) => {
  if (latency > 0) await Bun.sleep(latency);
  if (isWrite) lastWriteAt = performance.now();
  return next();
};

/** Times a contender, and checks that it changed every row once. */
const checked = (work: () => Promise<unknown>) => async () => {
  const before = totalStock(shop);
  shop.requests.length = 0;
  const ms = await timed(work);
  if (totalStock(shop) - before !== 10 * ROWS) throw new Error("A contender did not change every row once.");
  return { ms, report: performance.now() - lastWriteAt, requests: shop.requests.length };
};

const contenders = {
  Pincer: checked(() => runJob(client)),
  "a loop inside the page": checked(() => page.evaluate(bareLoop, api, headers, RECIPE.concurrency)),
  "a Bun script": checked(() => bareLoop(api, headers, RECIPE.concurrency)),
};
type Name = keyof typeof contenders;

async function compare(rounds: number, rival: Name, atMost: number): Promise<void> {
  const results = await turnAbout(rounds, contenders);
  const of = (name: Name, figure: "ms" | "report" | "requests"): number =>
    median(results[name].map((run) => run[figure]));
  printTable(`${ROWS} rows, ${latency} ms of latency, medians of ${rounds}`, [
    ["", "ms", "Of that, after the last write", "API requests"],
    ...(Object.keys(contenders) as Name[]).map((name) => [
      name,
      of(name, "ms"),
      of(name, "report"),
      of(name, "requests"),
    ]),
  ]);
  target(`Pincer / ${rival}`, of("Pincer", "ms") / of(rival, "ms"), { atMost });
}

await compare(5, "a loop inside the page", 1.5);
latency = 50;
await compare(5, "a Bun script", 1.15);
