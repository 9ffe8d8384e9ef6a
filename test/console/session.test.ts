import { afterAll, beforeAll, expect, test } from "bun:test";
import puppeteer, { type Browser } from "puppeteer-core";
import { startChromium } from "../support/chromium.ts";
import { httpSession } from "../support/console.ts";
import { Pincer } from "../support/pincer.ts";

const pincer = new Pincer({ PINCER_ALLOW_HOSTS: "127.0.0.1" });
const received: Headers[] = [];
const neighbour = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: ({ headers }) => new Response(String(received.push(headers))),
});
const link = async () => (await pincer.client()).call("console.link", { local: false });
let url: string;

beforeAll(async () => {
  ({ url } = await pincer.serveInside());
});
afterAll(() => Promise.all([pincer[Symbol.asyncDispose](), neighbour.stop(true)]));

async function inBrowser(use: (browser: Browser) => Promise<void>) {
  const chromium = await startChromium({ folder: `${pincer.home.root}/own-browser` });
  const browser = await puppeteer.connect({ browserWSEndpoint: chromium.socketUrl });
  await use(browser).finally(() => browser.close());
  await chromium.exited;
  await chromium.stop();
}

test("what another local port gets from the browser opens nothing, and the browser itself stays signed in", async () => {
  await inBrowser(async (browser) => {
    const page = await browser.newPage();
    await page.goto(await link());
    await page.waitForSelector("#composer");
    await page.goto(`${neighbour.url}console/jobs`);
    const headers = received[0]!;
    expect(headers.get("cookie")).toStartWith("pincer_");
    headers.delete("host");
    expect((await fetch(`${url}/console/jobs`, { headers })).status).toBe(401);
    expect((await page.goto(`${url}/console/jobs`))!.status()).toBe(200);
  });
  await inBrowser(async (browser) => {
    const page = await browser.newPage();
    await page.goto(`${url}/console/chat`);
    await page.waitForSelector("#composer");
  });
});

test.each(["Sign out", "revoke-token"])("%s ends the live views of the console", async (how) => {
  const { post } = await httpSession(await link());
  const opened = await post("/console/browser", { verb: "login", url: neighbour.url.href });
  const view = new URL(opened.headers.get("location")!, url);
  expect(await (await fetch(view)).text()).toContain('href="/console/browser"');
  const step = (name: string, secret: string) =>
    fetch(`${url}${view.pathname}/${name}`, {
      method: "POST",
      headers: { origin: url, authorization: `Bearer ${secret}` },
    });
  const { key } = await (await step("open", view.hash.slice(1))).json();
  expect((await step("check", key)).status).toBe(204);
  await (how === "Sign out" ? post("/console/sign-out") : pincer.json("revoke-token"));
  expect((await step("check", key)).status).toBe(401);
});
