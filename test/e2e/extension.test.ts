import { afterAll, beforeAll, expect, test } from "bun:test";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/basics.ts";
import { startExtension } from "../support/extension.ts";
import { callTool, ModelServer } from "../support/model.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";
import { TelegramDouble } from "../support/telegram.ts";

const cleanUp = new AsyncDisposableStack();
const shop = cleanUp.adopt(startTestShop(), (started) => started.stop());
const telegram = cleanUp.adopt(new TelegramDouble(), (double) => double.stop());
const model = cleanUp.adopt(new ModelServer(), (server) => server.stop());
const settings = { PINCER_BROWSER_MODE: "extension_relay", PINCER_ALLOW_HOSTS: "127.0.0.1" };
const pincer = cleanUp.use(new Pincer({ ...telegram.env(), ...model.env, ...settings }));
const owner = telegram.person();
let chrome, loaded, shared;

beforeAll(() => pincer.serve());
afterAll(() => cleanUp.disposeAsync());

const browser = (action: string, args = {}) => callTool("browser", { action, ...args });

const switchToIt = ({ last }) => browser("switch_tab", { target_id: /\bt\d+/.exec(last)![0] });

/** One story, since each step needs the pairing and the tabs that those before it left. */
const STEPS = {
  "before any pairing, chat is told what to do": async () => {
    await owner.say(`/open ${shop.url}`);
    await owner.sees("No browser is paired. Run pincer extension");
  },

  "pincer extension --native-host names a missing browser, and otherwise prints all that pairing needs": async () => {
    const user = join(pincer.home.root, "user");
    const env = { HOME: user, XDG_CONFIG_HOME: join(user, ".config") };
    expect(await pincer.runWith({ env }, "extension", "--native-host")).toMatchObject({
      code: 1,
      err: expect.stringContaining("No Chrome, Chromium, Brave or Edge has been run"),
    });

    const folder = join(
      user,
      process.platform === "darwin" ? "Library/Application Support/Chromium" : ".config/chromium",
    );
    mkdirSync(folder, { recursive: true });
    const { out } = await pincer.runWith({ env }, "extension", "--native-host");
    expect(out).toContain(`Installed the Native Messaging host: ${folder}`);
    const [, built] = /The extension is in (.+)/.exec(out)!;
    const [, address, code] = /address (\S+) and the code (\S+)/.exec(out)!;
    loaded = { built, folder };
    chrome = cleanUp.adopt(await startExtension(pincer.home, loaded), (started) => started.stop());
    await chrome.pair(address, code);
    const again = await fetch(`${address}/relay/pair`, { method: "POST", body: JSON.stringify({ code }) });
    expect(again.status).toBe(401);
  },

  "the native host leads the extension to a gateway that restarts on another port": async () => {
    await pincer.stop();
    await until(async () => (await chrome.textOf("status")) !== "Connected.");
    await pincer.serve();
    await until(async () => (await chrome.textOf("status")) === "Connected.");
  },

  "chat sees a shared tab and no other, and reads its cookies only after approval": async () => {
    await chrome.openTab(`${shop.url}/assets/shop.css`);
    shared = await chrome.openTab(shop.loginUrl);
    await chrome.clickButton(shared);
    await until(async () => (await chrome.badge(shared)) === "ON");
    model.script(browser("list_tabs"), switchToIt, browser("cookies"), "Read.");
    await owner.say("read the cookies of my tab");
    const card = await owner.sees(({ buttons }) => buttons.includes("Approve"));
    expect(card.text).toContain(`Cookies on ${new URL(shop.url).host}`);
    expect(model.requests.at(-1)!.text).toContain(`${shop.url}/admin`);
    expect(model.requests.at(-1)!.text).not.toMatch(/shop\.css|shop_session/);
    await owner.tap("Approve");
    await owner.sees("Read.");
    expect(model.requests.at(-1)!.last).toContain("shop_session");
  },

  "the extension keeps another site's cookies back, even with approval": async () => {
    model.script(browser("cookies", { url: "http://localhost/" }), "Refused.");
    await owner.say("and those of localhost");
    await owner.tap("Approve");
    await owner.sees("cookies of a tab's own site only");
    await owner.sees("Refused.");
  },

  "a viewer cannot move a shared tab unasked": async () => {
    const viewer = telegram.person("7001");
    await viewer.say("hello");
    const code = /pincer pair (\w+)/.exec((await viewer.sees("pairing code")).text)![1];
    await (await pincer.client()).call("people.pair", { code, role: "viewer" });
    model.script(browser("list_tabs"), switchToIt, browser("navigate", { url: `${shop.url}/login` }));
    await viewer.say("go to the login page");
    await viewer.sees("Navigate in a shared tab");
    expect(await chrome.tabs()).toContain(`${shop.url}/admin`);
  },

  "/new leaves a shared tab open, and one that is taken back is gone from chat": async () => {
    await owner.say("/new");
    await owner.say("/tabs");
    await owner.sees(/^t\d: Products.*\n.*\/admin$/);
    await chrome.clickButton(shared);
    await until(async () => (await chrome.badge(shared)) === "");
    await owner.say("/tabs");
    await owner.sees("No tab is open");
    expect(await chrome.tabs()).toContain(`${shop.url}/admin`);
  },

  "a command that is beyond an extension says so": async () => {
    await pincer.json("browser", "navigate", shop.url);
    expect((await pincer.run("browser", "set", "geo", "48", "11")).out).toContain("has to allow it");
    const { code, err } = await pincer.run("browser", "cookies", "--url", "http://localhost/");
    expect([code, err]).toEqual([1, expect.stringContaining("cookies of a tab's own site only")]);
  },

  "a Chrome that is closed and opened again needs no new pairing": async () => {
    await chrome.stop();
    chrome = cleanUp.adopt(await startExtension(pincer.home, loaded), (started) => started.stop());
    await until(async () => (await pincer.run("browser", "navigate", shop.url)).code === 0);
    expect(await chrome.badge()).toBe("");
  },

  "pincer extension --revoke cuts the browser off, until it is paired again": async () => {
    await pincer.json("extension", "--revoke");
    await until(async () => (await chrome.badge()) === "!");
    expect((await pincer.run("browser", "navigate", shop.url)).err).toContain("No browser is paired");
    const { address, code } = await pincer.json("extension");
    await chrome.clickButton(await chrome.openTab(shop.url));
    await chrome.pair(address, code);
    expect((await pincer.run("browser", "navigate", shop.url)).code).toBe(0);
  },
};

test("an extension is paired, lends a tab, survives restarts, and is cut off", async () => {
  for (const [step, run] of Object.entries(STEPS)) {
    await run().catch((cause) => Promise.reject(new Error(`It failed at: ${step}`, { cause })));
  }
}, 300_000);
