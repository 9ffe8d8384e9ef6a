import { afterEach, beforeEach, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { createLog, secretsOf } from "../../src/config/log.ts";
import { loadSettings } from "../../src/config/settings.ts";
import { tempHome } from "../support/basics.ts";

let home;
beforeEach(() => {
  home = tempHome();
});
afterEach(() => home.remove());
const load = (env = {}) => loadSettings({ PINCER_HOME: home.root, ...env });

test("the environment overrides the file, and an empty variable does not", () => {
  const file = { server: { port: 5, host: "0.0.0.0" }, browser: { port: 19002, extensionRelayPort: 19004 } };
  writeFileSync(home.settings, `\uFEFF${JSON.stringify(file)}`);
  const { server, browser } = load({ PINCER_PORT: "6", PINCER_HOST: "" });
  expect([server.port, server.host, browser.port, browser.extensionRelayPort]).toEqual([6, "0.0.0.0", 19002, 19004]);
});

test("a CDP address selects direct_cdp unless a mode is given", () => {
  const PINCER_CDP_URL = "ws://127.0.0.1:1/x";
  expect(load().browser.mode).toBe("lazy_local");
  expect(load({ PINCER_CDP_URL }).browser.mode).toBe("direct_cdp");
  expect(load({ PINCER_CDP_URL, PINCER_BROWSER_MODE: "lazy_local" }).browser.mode).toBe("lazy_local");
});

test("lists take commas or spaces, and ids may be numbers in the file", () => {
  expect(load({ TELEGRAM_ALLOWED_USERS: "1, 2 3" }).telegram.allowedUsers).toEqual(["1", "2", "3"]);
  writeFileSync(home.settings, '{ "telegram": { "allowedUsers": [7] } }');
  expect(load().telegram.allowedUsers).toEqual(["7"]);
});

test.each([
  ["PINCER_PORT", "http", "whole number"],
  ["PINCER_PORT", "70000", "whole number"],
  ["PINCER_TIMEZONE", "Mars/Base", "time zone"],
  ["PINCER_HEADLESS", "perhaps", "true or false"],
  ["PINCER_CDP_URL", "localhost:9222", "ws(s)://"],
  ["PINCER_BROWSER_MODE", "direct_cdp", "PINCER_CDP_URL"],
  ["TELEGRAM_ALLOWED_USERS", "@someone", "numeric"],
])("%s=%s is refused by name, with the reason", (variable, value, reason) => {
  expect(() => load({ [variable]: value })).toThrow(variable);
  expect(() => load({ [variable]: value })).toThrow(reason);
});

test.each([
  ['{ "server": { "port": "x" } }', "server.port: must be a whole number"],
  ['{ "servr": {} }', "servr"],
  ["{ nope", "not valid JSON"],
])("the file %s is refused with its path and the fault", (content, fault) => {
  writeFileSync(home.settings, content);
  expect(() => load()).toThrow(home.settings);
  expect(() => load()).toThrow(fault);
});

test("a log line is JSON, and holds no secret wherever it stood", () => {
  const env = { OPENAI_API_KEY: "plain-key-1", PINCER_SECRET_SHOP: "shop-key-22" };
  const lines: string[] = [];
  const log = createLog("info", secretsOf(load(env), env), { write: (text) => void lines.push(text) });
  const err = new Error("GET /bot123456789:AAbbCCddEEffGGhhIIjjKKllMMnnOOppQQ1/getMe with plain-key-1");
  log.error({ err, nested: { a: ["shop-key-22", "xoxb-1-abc"] }, url: "ws://me:pw@grid/?token=abc&x=1" }, "Failed");
  expect(JSON.parse(lines[0])).toMatchObject({ level: "error", url: "ws://[secret]@grid/?token=[secret]&x=1" });
  expect(lines[0]).not.toMatch(/plain-key|shop-key|AAbb|xoxb/);
});
