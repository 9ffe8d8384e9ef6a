import { afterAll, afterEach, beforeAll, expect, test } from "bun:test";
import { type Browser, connect, type Page, type Viewport } from "puppeteer-core";
import { AddressGuard } from "../../../src/browser/guard/index.ts";
import { type LoginRequest, Logins } from "../../../src/browser/live/index.ts";
import { createLog } from "../../../src/config/log.ts";
import { SHOP_LOGIN } from "../../../src/demo/shop/index.ts";
import { loginRoutes } from "../../../src/http/login/index.ts";
import { websocket } from "../../../src/http/relay.ts";
import { until } from "../../support/basics.ts";
import { startChromium, testBrowsers } from "../../support/browser.ts";
import { PHONE, Viewer } from "../../support/live-view.ts";
import { startTestShop } from "../../support/shop.ts";

const MOBILE = '<meta name="viewport" content="width=device-width">';
const PAGES: Record<string, string> = {
  "/form": `${MOBILE}<input id=name><p><button id=ask onclick="document.title=prompt('Code <b>?')">Ask</button><div style="height:3000px">`,
  "/sso": `${MOBILE}<button id=go onclick="window.open(location.origin.replace('127.0.0.1','localhost')+'/popup','sso','width=500,height=600')">Go</button>
    <script>onmessage = (event) => { document.title = event.data }</script>`,
  "/popup": `<form style="margin:700px 0 0 600px" onsubmit="opener.postMessage(code.value,'*');window.close()"><input id=code style="font-size:30px"></form>`,
  "/wide": `<input id=code style="margin:600px 0 0 440px;width:100px;font-size:30px">`,
  "/lists": `${MOBILE}<label>Status <select id=one onchange="document.title=value"><option>Active<optgroup label=Hidden><option>Draft<option disabled>Locked</optgroup>${"<option>More".repeat(12)}</select></label>
    <p><select id=many multiple><option selected>Tent<option>Pack<option>Stove</select><p><iframe srcdoc="<select><option>A<option>B</select>"></iframe>`,
  "/post": `${MOBILE}<form method=post action="/saved"><button id=save>Save</button></form>`,
  "/saved": `${MOBILE}<a id=on href=/form>On</a>`,
  "/rejected": `${MOBILE}<h1>Couldn't sign you in</h1><p>This browser or app may not be secure.`,
  "/away": `${MOBILE}<a id=away>Away</a><script>away.href = new URLSearchParams(location.search).get("to")</script>`,
};

let rig: Awaited<ReturnType<typeof testBrowsers>>;
let chromium: Awaited<ReturnType<typeof startChromium>>;
let second: Browser;
let logins: Logins;
let gateway: Bun.Server<any>;
const shop = startTestShop();
const logged: string[] = [];
const finished: LoginRequest[] = [];

const posts: string[] = [];
shop.hook = ({ url, method }, next) => {
  if (method === "POST") posts.push(url.pathname);
  const page = PAGES[url.pathname];
  return page
    ? new Response(`<!doctype html>${page}`, { headers: { "content-type": "text/html", "cache-control": "no-store" } })
    : next();
};

beforeAll(async () => {
  [rig, chromium] = await Promise.all([testBrowsers(), startChromium()]);
  second = await connect({ browserWSEndpoint: chromium.socketUrl });
  const guard = new AddressGuard({ allowHosts: () => ["127.0.0.1", "localhost"], ownPorts: () => [gateway.port!] });
  const log = createLog("debug", [], { write: (line) => logged.push(line) });
  logins = new Logins({ ...rig, guard, log, baseUrl: () => gateway.url.origin });
  logins.onDone((request) => finished.push(request));
  gateway = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: loginRoutes(logins, undefined).fetch, websocket });
});

afterEach(async () => {
  await logins.close();
  finished.length = 0;
  for (const page of (await second.pages()).slice(1)) await page.close();
});

afterAll(async () => {
  await second.disconnect();
  await Promise.all([gateway.stop(true), shop.stop(), chromium.stop(), rig.close()]);
});

async function tabAt(path: string): Promise<Page | undefined> {
  const pages = (await rig.browsers.current("default")?.pages()) ?? [];
  return pages.find((page) => URL.parse(page.url())?.pathname === path);
}

async function visit(path: string, viewport: Viewport = PHONE, more: Partial<LoginRequest> = {}) {
  const request = { profile: "default", url: shop.url + path, person: "test:1", conversation: "test:1", ...more };
  const viewer = new Viewer(await second.newPage());
  await viewer.page.setViewport(viewport);
  const link = await logins.link(request);
  await viewer.open(link);
  const tab = (await until(() => tabAt(path.split("?")[0]!)))!;
  await viewer.sees(tab);
  return { viewer, phone: viewer.page, tab, link, request };
}

const holds = (tab: Page, selector: string, value: string) =>
  until(
    async () => (await tab.$eval(selector, (input: any) => input.value)) === value,
    `${selector} to hold ${value}`,
    15_000,
  );

test("a phone signs in to the shop, the login outlives a restart, and nothing typed is kept", async () => {
  const { viewer, phone, tab, request } = await visit(SHOP_LOGIN.path, PHONE, { job: "j7" });
  const { email, password, submit } = SHOP_LOGIN.selectors;
  expect(await tab.evaluate(() => innerWidth)).toBe(PHONE.width);
  await viewer.focus(tab, email);
  expect(await phone.$eval("#keys", (input: any) => input.inputMode)).toBe("email");
  await phone.keyboard.type(SHOP_LOGIN.email);
  await viewer.focus(tab, password);
  expect(await phone.$eval("#keys", (input: any) => input.type)).toBe("password");
  await second
    .defaultBrowserContext()
    .overridePermissions(gateway.url.origin, ["clipboard-read", "clipboard-sanitized-write"]);
  await phone.evaluate((text) => navigator.clipboard.writeText(`${text}\n`), SHOP_LOGIN.password);
  await phone.tap("#paste");
  await holds(tab, password, SHOP_LOGIN.password);
  await viewer.tap(tab, submit);
  await until(() => tab.url().endsWith(SHOP_LOGIN.landing));
  await phone.tap("#done");
  await until(() => finished.length > 0);
  expect(finished).toEqual([request]);
  expect(tab.isClosed()).toBe(true);
  expect(await viewer.text("#title")).toBe("All done");

  await rig.browsers.stop("default");
  const later = await rig.browsers.newPage("default");
  await later.goto(shop.url + SHOP_LOGIN.landing);
  expect(later.url()).toEndWith(SHOP_LOGIN.landing);
  await later.close();
  const kept = `${logged.join("")}${Buffer.from(rig.db.$client.serialize()).toString("latin1")}`;
  expect(kept).toContain("A live view was opened");
  expect([SHOP_LOGIN.email, SHOP_LOGIN.password].filter((typed) => kept.includes(typed))).toEqual([]);
});

test("composed text, corrections and Backspace arrive as meant, also after a reload", async () => {
  const { viewer, phone, tab } = await visit("/form");
  await viewer.focus(tab, "#name");
  const ime = await phone.createCDPSession();
  for (const text of ["n", "に", "にほん"]) {
    await ime.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  }
  await ime.send("Input.insertText", { text: "日本" });
  await phone.keyboard.sendCharacter("é👍🏽");
  await holds(tab, "#name", "日本é👍🏽");
  await phone.reload();
  await viewer.focus(tab, "#name");
  await phone.keyboard.press("End");
  // An on-screen Backspace edits the field with no key event.
  for (let count = 0; count < 3; count++) await phone.evaluate(() => document.execCommand("delete"));
  await holds(tab, "#name", "日");
});

test("a swipe scrolls, and the page's dialog is answered from the phone", async () => {
  const { viewer, phone, tab } = await visit("/form");
  await viewer.tap(tab, "#ask");
  await phone.waitForSelector("dialog[open]");
  expect(await viewer.text("#question")).toBe("Code <b>?");
  await phone.type("#reply", "123456\n");
  await until(async () => (await tab.title()) === "123456");
  await phone.touchscreen.touchStart(200, 600);
  for (const y of [550, 450, 300]) await phone.touchscreen.touchMove(200, y);
  await phone.touchscreen.touchEnd();
  expect(await until(() => tab.evaluate(() => scrollY > 100))).toBe(true);
});

test("two fingers zoom a page that is not made for phones, and a tap still lands", async () => {
  const { viewer, phone, tab } = await visit("/wide");
  const scale = () => tab.evaluate(() => visualViewport!.scale);
  const before = await scale();
  const [left, right] = [await phone.touchscreen.touchStart(160, 300), await phone.touchscreen.touchStart(230, 300)];
  for (const spread of [20, 40, 60]) await Promise.all([left.move(160 - spread, 300), right.move(230 + spread, 300)]);
  await until(async () => (await scale()) > before * 1.3);
  // Fingers that lift while they move would fling the page, and the field with it.
  await Bun.sleep(200);
  await left.end();
  await right.end();
  await viewer.focus(tab, "#code");
  await phone.keyboard.type("ok");
  await holds(tab, "#code", "ok");
});

test("a pop-up of another site is followed, though it is not made for phones, and then the tab again", async () => {
  const { viewer, phone, tab } = await visit("/sso");
  await viewer.tap(tab, "#go");
  const popup = (await until(() => tabAt("/popup")))!;
  await viewer.focus(popup, "#code");
  expect(await viewer.text("#remark")).toContain("Pop-up");
  await phone.keyboard.type("424242");
  await phone.tap("#enter");
  await until(async () => (await tab.title()) === "424242");
  await viewer.sees(tab);
  expect(await viewer.text("#remark")).not.toContain("Pop-up");
});

test("a mouse and keys work in an existing tab, which stays open and gets its size back", async () => {
  const page = await rig.browsers.newPage("default");
  await page.goto(`${shop.url}/form`);
  const width = await page.evaluate(() => innerWidth);
  const { viewer, phone: desktop } = await visit("/form", { width: 900, height: 600 }, { page });
  await viewer.focus(page, "#name");
  await desktop.keyboard.type("wrong");
  await desktop.keyboard.down("Control");
  await desktop.keyboard.press("a");
  await desktop.keyboard.up("Control");
  await desktop.keyboard.type("Rght");
  for (const key of ["Home", "ArrowRight", "i"] as const) await desktop.keyboard.press(key);
  await holds(page, "#name", "Right");
  await desktop.mouse.wheel({ deltaY: 300 });
  await until(() => page.evaluate(() => scrollY > 200));
  await desktop.click("#done");
  await until(() => finished.length > 0);
  expect(await until(() => page.evaluate((own) => innerWidth === own, width))).toBe(true);
  await page.close();
});

test("a link to the gateway itself is stopped, and the person is told", async () => {
  const { viewer, tab } = await visit(`/away?to=${gateway.url.origin}/`);
  await viewer.tap(tab, "#away");
  expect(await until(() => viewer.text("#notice"))).toMatch(/gateway|Pincer/);
  expect(tab.url()).toStartWith(shop.url);
});

test("an opened link is useless to a second browser, and a closed tab ends the view with no Done", async () => {
  const { viewer, phone, tab, link } = await visit("/form");
  const other = new Viewer(await second.newPage());
  await other.open(link);
  await until(async () => (await other.text("#text")).includes("used or expired"));
  await phone.bringToFront();
  await tab.close();
  await until(async () => (await viewer.text("#text")).includes("The tab has closed"));
  expect(finished).toEqual([]);
});

async function tapOption(phone: Page, label: string) {
  const row = await phone.waitForSelector(`xpath///dialog[@open]//label[.="${label}"]`);
  const box = (await row!.boundingBox())!;
  await phone.touchscreen.tap(box.x + box.width / 2, box.y + box.height / 2);
}

test("a select opens as a list on the phone, also one with several values or inside a frame", async () => {
  const { viewer, phone, tab } = await visit("/lists");
  await viewer.tap(tab, "#one");
  await phone.waitForSelector("#choices[open]");
  expect(await viewer.text("#subject")).toBe("Status");
  await tapOption(phone, "Draft");
  await until(async () => (await tab.title()) === "Draft");
  await viewer.tap(tab, "#many");
  await tapOption(phone, "Stove");
  await phone.tap("#choose");
  const chosen = () => tab.$eval("#many", (select: any) => [...select.selectedOptions].map(({ text }) => text).join());
  await until(async () => (await chosen()) === "Tent,Stove");
  const [x, y] = await viewer.placeOf(tab, "iframe");
  await phone.touchscreen.tap(x - 130, y - 58);
  await tapOption(phone, "B");
  await until(() => tab.frames()[1]!.$eval("select", ({ value }) => value === "B"));
});

test("Back never leads to a blank or an error page, and sends no form again", async () => {
  const { viewer, phone, tab } = await visit("/post");
  await phone.tap("#back");
  expect(await until(() => viewer.text("#notice"))).toBe("This is the first page.");
  await viewer.tap(tab, "#save");
  await viewer.tap(tab, "#on");
  await tab.waitForSelector("#name");
  await phone.tap("#back");
  await tab.waitForSelector("#on");
  await phone.tap("#back");
  await tab.waitForSelector("#save");
  expect(posts.filter((path) => path === "/saved")).toHaveLength(1);
});

test("a page that refuses an automated browser points to the extension, and the console is one tap away", async () => {
  const { viewer, phone, tab } = await visit("/rejected", PHONE, { returnTo: "/console/browser" });
  expect(await until(() => viewer.text("#notice"))).toContain("pincer extension");
  expect(await tab.evaluate(() => navigator.webdriver)).toBe(rig.settings.browser.mode === "lazy_local");
  // Not awaited: Chrome may never acknowledge a touch that takes the page away.
  phone.tap("#leave").catch(() => {});
  await until(() => phone.url().endsWith("/console/browser") && tab.isClosed());
  expect(finished).toEqual([]);
});
