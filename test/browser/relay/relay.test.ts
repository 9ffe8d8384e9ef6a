import { afterAll, expect, test } from "bun:test";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "puppeteer-core";
import { Browsers } from "../../../src/browser/connection/index.ts";
import { buildExtension, installNativeHost } from "../../../src/browser/relay/index.ts";
import { unpackedId } from "../../../src/browser/relay/install-native-host.ts";
import { until } from "../../support/basics.ts";
import { testBrowsers } from "../../support/browser.ts";
import { serveRelay, startExtension } from "../../support/extension.ts";

const site = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch(request) {
    const html = new URL(request.url).searchParams.get("html") ?? "<h1>Shop</h1>";
    return new Response(html, { headers: { "content-type": "text/html", "set-cookie": "user=ann; HttpOnly" } });
  },
});
const pageOf = (html: string, host = "127.0.0.1") => `http://${host}:${site.port}/?html=${encodeURIComponent(html)}`;

const scratch = mkdtempSync(join(tmpdir(), "pincer-relay-"));
const passwordManager = join(scratch, "other");
await Bun.write(join(passwordManager, "menu.html"), "<p>Fill in password</p>");
await Bun.write(
  join(passwordManager, "manifest.json"),
  JSON.stringify({
    manifest_version: 3,
    name: "Other",
    version: "1",
    web_accessible_resources: [{ resources: ["menu.html"], matches: ["<all_urls>"] }],
  }),
);

const folder = mkdtempSync(join(scratch, "chromium-"));

/** The parts of a gateway in relay mode, with no browser paired. */
async function unpaired() {
  const setup = await testBrowsers({ mode: "lazy_local" });
  const browser = { ...setup.settings.browser, mode: "extension_relay" as const };
  return { ...setup, settings: { ...setup.settings, browser } };
}

const setup = await unpaired();
let browsers = new Browsers(setup);
let server = serveRelay(browsers.relay);
await buildExtension(setup.home);
installNativeHost(setup.home, [folder]);
const person = await startExtension(setup.home, { others: [passwordManager], folder });
await person.pair(server.url.host, browsers.relay.newCode().code);

afterAll(async () => {
  await browsers.close();
  await person.stop();
  await setup.close();
  void server.stop(true);
  void site.stop(true);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

const heading = (page: Page) => page.evaluate(() => document.querySelector("h1")?.textContent);
const seenByPincer = async () => (await (await browsers.get("default")).pages()).map((page) => page.url());

async function share(url: string) {
  const tabId = await person.openTab(url);
  await person.clickButton(tabId);
  const page = await until(async () => (await browsers.lent("default")).find((page) => page.url() === url));
  return { tabId, page };
}

async function ownTab(url: string) {
  const page = await browsers.newPage("default");
  await page.goto(url);
  return page;
}

async function restartGateway(port: number | undefined) {
  void server.stop(true);
  await until(() => !browsers.relay.status().connected);
  await browsers.close();
  browsers = new Browsers(setup);
  const back = new Promise((resolve) => browsers.onConnected(resolve));
  server = serveRelay(browsers.relay, port);
  return { back };
}

test("the options page refuses a wrong code and pairs with the right one, until the token is revoked", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const own = cleanUp.adopt(await unpaired(), (parts) => parts.close());
  const person = cleanUp.adopt(await startExtension(own.home), (started) => started.stop());
  const browsers = cleanUp.adopt(new Browsers(own), (made) => made.close());
  const server = cleanUp.adopt(serveRelay(browsers.relay), (served) => void served.stop(true));
  await expect(browsers.get("default")).rejects.toThrow("No browser is paired. Run pincer extension");
  await person.submit(server.url.host, "AAAA-AAAA");
  expect(await until(() => person.textOf("problem"))).toContain("wrong, used or expired");
  expect(await person.badge()).toBe("?");
  await person.pair(server.url.host, browsers.relay.newCode().code);
  expect(await (await browsers.get("default")).version()).toContain("Chrome/");
  expect(await person.badge()).toBe("");

  const browser = await browsers.get("default");
  browsers.relay.revoke();
  expect(browser.connected).toBe(false);
  await until(async () => (await person.badge()) === "!");
  await until(async () => (await person.textOf("status")).includes("Pair it again"));
});

test("Pincer sees a person's tab only from when it is shared until it is taken back", async () => {
  await person.openTab(pageOf("<h1>Private</h1>"));
  await until(async () => (await seenByPincer()).length === 0);
  const { tabId, page } = await share(pageOf("<h1>Shared</h1>"));
  expect([await heading(page), await person.badge(tabId)]).toEqual(["Shared", "ON"]);
  expect(await seenByPincer()).toEqual([page.url()]);

  const unfinished = page.evaluate(() => new Promise(() => {})).catch((error) => error);
  await person.clickButton(tabId);
  expect(await unfinished).toBeInstanceOf(Error);
  await until(() => page.isClosed());
  expect([await seenByPincer(), await person.badge(tabId)]).toEqual([[], ""]);
  expect(await person.tabs()).toContain(pageOf("<h1>Shared</h1>"));
});

test("the extension refuses an order for a tab that is not lent", async () => {
  await person.openTab(pageOf("<h1>Private</h1>"));
  const targets: any[] = await (await fetch(`${person.url}/json/list`)).json();
  const targetId = targets.find(({ url }) => url.includes("Private")).id;
  const session = await (await browsers.get("default")).target().createCDPSession();
  await expect(session.send("Target.closeTarget", { targetId })).rejects.toThrow("not shared with Pincer");
});

test("cookies are read for the tab's own site only, and commands beyond a tab say so", async () => {
  await using page = await ownTab(site.url.href);
  const session = await page.createCDPSession();
  expect((await session.send("Network.getCookies")).cookies).toMatchObject([{ name: "user", value: "ann" }]);
  const elsewhere = session.send("Network.getCookies", { urls: [`http://localhost:${site.port}/`] });
  await expect(elsewhere).rejects.toThrow("own site only");
  await expect(session.send("Storage.getCookies")).rejects.toThrow("reaches beyond one tab");
  await expect(page.browser().cookies()).rejects.toThrow("Chrome does not let an extension use Storage.getCookies");
});

test("a pop-up that the person opens from a shared tab stays theirs, and one that Pincer opens is Pincer's", async () => {
  const link = (name: string) => `<a id=${name} target=_blank href="${pageOf(`<h1>${name}</h1>`)}">${name}</a>`;
  const { tabId, page } = await share(pageOf(link("theirs") + link("ours")));
  await page.$eval("#theirs", (a) => (a as HTMLElement).click());
  await until(async () => (await person.tabs()).includes(pageOf("<h1>theirs</h1>")));
  const opened = new Promise<Page | null>((resolve) => page.once("popup", resolve));
  await page.bringToFront();
  await page.click("#ours");
  await using popup = (await opened)!;
  await popup.waitForSelector("h1");
  expect(await heading(popup)).toBe("ours");
  expect(await seenByPincer()).toEqual([page.url(), popup.url()]);
  await person.clickButton(tabId);
});

test("a file is uploaded by its content, into a cross-origin frame", async () => {
  const inner = pageOf(
    `<input type=file onchange="this.files[0].text().then((text) => document.title = text)">`,
    "localhost",
  );
  await using page = await ownTab(pageOf(`<iframe src="${inner}"></iframe>`));
  const frame = await page.waitForFrame(inner);
  writeFileSync(join(scratch, "stock.csv"), "sku,größe");
  await (await frame.waitForSelector("input"))!.uploadFile(join(scratch, "stock.csv"));
  expect(await until(() => frame.title())).toBe("sku,größe");
});

test("one session leaving does not turn off what another still listens to", async () => {
  await using page = await ownTab(site.url.href);
  const [stays, leaves] = await Promise.all([page.createCDPSession(), page.createCDPSession()]);
  await Promise.all([stays.send("Network.enable"), leaves.send("Network.enable")]);
  await leaves.send("Network.disable");
  await leaves.detach();
  const requests: string[] = [];
  stays.on("Network.requestWillBeSent", ({ request }) => requests.push(request.url));
  await page.evaluate(() => void fetch("/later"));
  await until(() => requests.includes(`${site.url}later`));
});

test("after a navigation detaches the debugger, the same page works again", async () => {
  const { tabId, page } = await share(pageOf("<h1>Before</h1>"));
  const go = (url: string) => person.inWorker((id, url) => chrome.tabs.update(id, { url }), tabId, url);
  await go("chrome://version");
  await until(() =>
    heading(page).then(
      () => false,
      (error) => error.message.includes("Chrome keeps extensions out"),
    ),
  );
  await go(pageOf("<h1>After</h1>"));
  await until(async () => (await heading(page).catch(() => "")) === "After");
  expect(page.url()).toBe(pageOf("<h1>After</h1>"));
  await person.clickButton(tabId);
});

test("another extension's frame in the page is named as the cause, and the tab works once it is gone", async () => {
  const menu = `chrome-extension://${unpackedId(passwordManager)}/menu.html`;
  const gate = Promise.withResolvers<Response>();
  const closer = Bun.serve({ hostname: "127.0.0.1", port: 0, idleTimeout: 0, fetch: () => gate.promise });
  await using page = await ownTab(pageOf("<h1>Sign in</h1>"));
  await page.evaluate(
    (src, closer) => {
      const frame = Object.assign(document.createElement("iframe"), { src });
      setTimeout(() => document.body.append(frame));
      void fetch(closer, { mode: "no-cors" }).then(() => frame.remove());
    },
    menu,
    closer.url.href,
  );
  await until(() =>
    heading(page).then(
      () => false,
      (error) => error.message.includes("Another extension"),
    ),
  );
  gate.resolve(new Response());
  expect(await until(() => heading(page).catch(() => ""))).toBe("Sign in");
  void closer.stop(true);
});

test("a tab whose settings Chrome refuses after attaching again takes no command until it has them all", async () => {
  const { tabId, page } = await share(pageOf("<h1>Guarded</h1>"));
  const session = await page.createCDPSession();
  const held: string[] = [];
  session.on("Fetch.requestPaused", ({ request }) => held.push(request.url));
  await session.send("Fetch.enable");
  const refuse = (methods: string[]) =>
    person.inWorker((methods) => void Object.assign(globalThis, { refused: methods }), methods);
  await refuse(["Runtime.enable", "Fetch.enable"]);
  await person.inWorker(async (tabId) => {
    const { sendCommand } = chrome.debugger;
    (chrome.debugger as any).sendCommand = (target: any, method: string, params: any) =>
      (globalThis as any).refused.includes(method)
        ? Promise.reject(new Error("Cannot access a chrome-extension:// URL of different extension"))
        : sendCommand(target, method, params);
    await chrome.debugger.detach({ tabId });
    (chrome.debugger.onDetach as any).dispatch({ tabId }, "target_closed");
  }, tabId);
  const outcome = () => heading(page).catch((error) => error.message);

  await until(async () => (await outcome()).includes("Another extension"));
  expect(await outcome()).toContain("Another extension");
  await refuse(["Fetch.enable"]);
  expect(await outcome()).toContain("Another extension");
  await refuse([]);
  expect(await outcome()).toBe("Guarded");
  await page.evaluate(() => void fetch("/held"));
  await until(() => held.includes(`${site.url}held`));
  await person.clickButton(tabId);
});

test("when Chrome stops the worker it comes back by itself, with the shared tabs and without Pincer's old ones", async () => {
  const { tabId, page } = await share(pageOf("<h1>Kept</h1>"));
  await ownTab(pageOf("<h1>Left</h1>"));
  const back = new Promise((resolve) => browsers.onConnected(resolve));
  await person.stopWorker();
  expect(await back).toBe("default");
  expect(page.browser().connected).toBe(false);
  expect(await Promise.all((await browsers.lent("default")).map(heading))).toEqual(["Kept"]);
  await until(async () => !(await person.tabs()).includes(pageOf("<h1>Left</h1>")));
  await person.clickButton(tabId);
});

test("an order that arrives after a long sleep is not carried out", async () => {
  const { tabId, page } = await share(pageOf("<h1>Awake</h1>"));
  const back = new Promise((resolve) => browsers.onConnected(resolve));
  await person.inWorker(() => {
    const { now } = Date;
    Date.now = () => now() + 60_000;
  });
  await expect(page.evaluate(() => document.querySelector("h1")!.append(" and late"))).rejects.toThrow();
  await back;
  expect(await Promise.all((await browsers.lent("default")).map(heading))).toEqual(["Awake"]);
  await person.clickButton(tabId);
});

test("the extension finds a restarted gateway", async () => {
  await (await restartGateway(server.port)).back;
  await using page = await ownTab(site.url.href);
  expect(await heading(page)).toBe("Shop");
});

test("the Native Messaging host finds a gateway that has moved to another port", async () => {
  const { back } = await restartGateway(0);
  writeFileSync(setup.home.address, JSON.stringify({ url: server.url.origin, token: "the-gateway-token" }));
  expect(await back).toBe("default");
  expect(await person.inWorker(async () => JSON.stringify(await chrome.storage.session.get()))).not.toContain("token");
});

test("Cancel on Chrome's debugging bar stops everything until the button is clicked", async () => {
  const { tabId } = await share(pageOf("<h1>Cancelled</h1>"));
  await person.inWorker((tabId) => (chrome.debugger.onDetach as any).dispatch({ tabId }, "canceled_by_user"), tabId);
  await until(async () => (await person.badge(tabId)) === "off" && !browsers.relay.status().connected);
  await person.clickButton(tabId);
  await until(() => browsers.relay.status().connected);
  expect(await browsers.lent("default")).toEqual([]);
});
