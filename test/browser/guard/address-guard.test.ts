import { afterAll, afterEach, beforeEach, expect, test } from "bun:test";
import type { Page } from "puppeteer-core";
import { AddressGuard } from "../../../src/browser/guard/index.ts";
import { until } from "../../support/basics.ts";
import { MODE, testBrowsers } from "../../support/browser.ts";

const reached: string[] = [];
const forbidden = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch(request) {
    reached.push(request.url);
    return new Response("private");
  },
});
const site = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch(request) {
    const query = new URL(request.url).searchParams;
    if (query.has("to")) return Response.redirect(query.get("to")!);
    return new Response(query.get("html") ?? "fine", { headers: { "content-type": "text/html" } });
  },
});
const pageOf = (html: string, host = "127.0.0.1") => `http://${host}:${site.port}/?html=${encodeURIComponent(html)}`;
const redirect = `${site.url}?to=${forbidden.url}`;

const guard = new AddressGuard({
  allowHosts: () => [`127.0.0.1:${site.port}`, `localhost:${site.port}`],
  ownPorts: () => [],
  resolve: async () => ["127.0.0.1"],
});
const { browsers, close } = await testBrowsers();
let page: Page;

beforeEach(async () => {
  reached.length = 0;
  page = await browsers.newPage("default");
  await guard.protect(page);
});
afterEach(() => page.close());
afterAll(async () => {
  await close();
  await Promise.all([site.stop(true), forbidden.stop(true)]);
});

const openAddresses = () =>
  page
    .browser()
    .targets()
    .filter((target) => target.type() === "page")
    .map((target) => target.url());

test("a name that leads to a private address is refused", async () => {
  await expect(guard.check("http://inside.test/")).rejects.toThrow("PINCER_ALLOW_HOSTS");
  await guard.check(site.url.href);
});

test("a redirect is stopped before its request leaves, and the reason is told once", async () => {
  await page.goto(redirect).catch(() => {});
  expect(guard.refusal(page)).toContain("private address");
  expect(guard.refusal(page)).toBeUndefined();
  expect(reached).toEqual([]);
});

test.each([
  ["link", `<a id=go href="${forbidden.url}">go</a>`],
  ["form", `<form method=post action="${forbidden.url}"><button id=go>go</button></form>`],
  ["script", `<button id=go onclick="location='${forbidden.url}'">go</button>`],
])("a %s that leads there leaves the page as it was", async (_, html) => {
  await page.goto(pageOf(html));
  await page.click("#go");
  await until(() => guard.refusal(page));
  expect(await page.$eval("#go", (go) => go.textContent)).toBe("go");
  expect(reached).toEqual([]);
});

test("a frame is stopped, also inside a cross-origin frame", async () => {
  const inner = pageOf(`<p>inner</p><iframe src="${forbidden.url}"></iframe>`, "localhost");
  await page.goto(pageOf(`<iframe src="${forbidden.url}"></iframe><iframe src="${inner}"></iframe>`));
  const frame = await page.waitForFrame((frame) => frame.url() === inner);
  expect(await frame.$eval("p", (p) => p.textContent)).toBe("inner");
  expect(reached).toEqual([]);
});

test.each([
  ["link", `<a id=go target=_blank href="${forbidden.url}">go</a>`],
  ["script", `<button id=go onclick="window.open('${forbidden.url}')">go</button>`],
  ["redirect", `<a id=go target=_blank href="${redirect}">go</a>`],
])("a pop-up that a %s sends there is closed", async (_, html) => {
  await page.goto(pageOf(html));
  const before = (await browsers.status("default")).tabs;
  await page.click("#go");
  await until(() => guard.refusal(page));
  await until(() => openAddresses().length === before);
  // An extension learns of a new tab only once its first request is under way.
  if (MODE !== "extension_relay") expect(reached).toEqual([]);
});

test("an allowed pop-up works, and is guarded in its turn", async () => {
  await page.goto(pageOf(`<a id=go target=_blank href="${pageOf(`<a id=on href="${forbidden.url}">on</a>`)}">go</a>`));
  const opened = new Promise<Page | null>((resolve) => page.once("popup", resolve));
  await page.click("#go");
  const popup = (await opened)!;
  await guard.protect(popup);
  await (await popup.waitForSelector("#on"))!.click();
  await until(() => guard.refusal(popup));
  expect(reached).toEqual([]);
  expect(popup.isClosed()).toBe(false);
  await popup.close();
});

test("a tab that is not guarded goes where it likes", async () => {
  const free = await browsers.newPage("default");
  await free.goto(forbidden.url.href);
  expect(reached).toContain(forbidden.url.href);
  await free.close();
});
