import { afterAll, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/basics.ts";
import { startChromium } from "../support/chromium.ts";
import { McpClient } from "../support/mcp.ts";
import { Pincer } from "../support/pincer.ts";
import { startTestShop } from "../support/shop.ts";

const shop = startTestShop({ products: 3 });
const pincer = new Pincer();
afterAll(async () => {
  await pincer[Symbol.asyncDispose]();
  shop.stop();
});

const browser = (...args: string[]) => pincer.json("browser", ...args);
async function isLoggedIn(profile: string) {
  await browser("--profile", profile, "open", `${shop.url}/admin`);
  return !(await browser("url", "--profile", profile)).url.includes("login");
}

test("stop and help start no gateway, and start and stop do as they say", async () => {
  expect(await browser("stop")).toEqual({ stopped: false });
  expect((await pincer.run("browser", "click", "--help")).out).toContain("Usage: pincer browser click <ref>");
  expect((await pincer.run("browser", "click")).code).toBe(2);
  expect(existsSync(pincer.home.address)).toBe(false);
  expect(await browser("status")).toMatchObject({ id: "default", connected: false });
  expect(await browser("start")).toMatchObject({ connected: true, mode: "lazy_local" });
  expect(await browser("stop")).toEqual({ stopped: true });
  expect((await pincer.run("browser", "status")).out).toContain("stopped");
});

test("a profile keeps its own login, over MCP and a restart too, until it is reset or deleted", async () => {
  await browser("profiles", "create", "north");
  await browser("navigate", shop.loginUrl, "--profile", "north");
  await browser("stop", "--profile", "north");
  expect([await isLoggedIn("north"), await isLoggedIn("default")]).toEqual([true, false]);
  {
    await using mcp = await new McpClient().connect(pincer, ["browser", "mcp", "--profile", "north"]);
    expect(await mcp.call("browser_navigate", { url: `${shop.url}/admin` })).not.toContain("Password");
  }
  await browser("profiles", "reset", "north");
  expect(await isLoggedIn("north")).toBe(false);
  await browser("profiles", "delete", "north");
  expect(await browser("profiles")).toMatchObject([{ id: "default" }]);
  expect(existsSync(join(pincer.home.profiles, "north"))).toBe(false);
});

test("a profile with a CDP address works in that Chrome, and leaves it running", async () => {
  await using cleanUp = new AsyncDisposableStack();
  const chromium = cleanUp.adopt(await startChromium(), (started) => started.stop());
  expect(await browser("profiles", "create", "grid", "--cdp-url", chromium.url)).toMatchObject({ mode: "direct_cdp" });
  await browser("navigate", shop.loginUrl, "--profile", "grid");
  expect(await chromium.tabs()).toContainEqual(expect.stringContaining(shop.url));
  expect((await pincer.run("browser", "profiles", "reset", "grid")).code).toBe(2);
  await browser("profiles", "delete", "grid");
  await until(async () => (await chromium.tabs()).join() === "about:blank");
});

test.each([
  [["create", "../up"], "lower-case letters"],
  [["create", "default"], "already a profile"],
  [["create", "far", "--cdp-url", "ftp://grid"], "http(s)://"],
  [["delete", "default"], "Reset it instead"],
  [["delete", "nobody"], 'no profile "nobody"'],
])("profiles %j is refused with its reason", async (args, words) => {
  expect(await pincer.run("browser", "profiles", ...args)).toMatchObject({
    code: 2,
    err: expect.stringContaining(words),
  });
});
