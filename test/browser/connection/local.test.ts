import { afterAll, afterEach, beforeEach, expect, test } from "bun:test";
import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BrowserLostError, type Browsers, findChrome } from "../../../src/browser/connection/index.ts";
import { MINUTE } from "../../../src/clock.ts";
import type { Home } from "../../../src/config/home.ts";
import { ROOT, until } from "../../support/basics.ts";
import { testBrowsers } from "../../support/browser.ts";
import { TestClock } from "../../support/clock.ts";

const site = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch(request) {
    const user = new URL(request.url).searchParams.get("login");
    const headers = user ? { "set-cookie": `user=${user}; HttpOnly` } : undefined;
    return new Response(request.headers.get("cookie") ?? "nobody", { headers });
  },
});
let clock: TestClock;
let browsers: Browsers;
let home: Home;
let close: () => Promise<void>;

beforeEach(async () => {
  clock = new TestClock();
  ({ browsers, home, close } = await testBrowsers({ mode: "lazy_local", clock }));
});
afterEach(() => close());
afterAll(() => site.stop(true));

async function visit(query = "", profile = "default") {
  const page = await browsers.newPage(profile);
  await page.goto(`${site.url}${query}`);
  return page.evaluate(() => document.body.textContent);
}

const signalHandlers = () => ["SIGINT", "SIGTERM", "SIGHUP"].map((signal) => process.listenerCount(signal));

test("one Chrome starts at first use, with a 1280 by 800 page and no signal handlers", async () => {
  const before = signalHandlers();
  expect(await browsers.status("default")).toMatchObject({ connected: false, mode: "lazy_local" });
  const [first, second] = await Promise.all([browsers.get("default"), browsers.get("default")]);
  expect(first).toBe(second);
  expect(signalHandlers()).toEqual(before);
  const page = await browsers.newPage("default");
  expect(await page.evaluate(() => [innerWidth, innerHeight])).toEqual([1280, 800]);
});

test("an unused Chrome closes unless it is held, and comes back with its session cookies and no old tabs", async () => {
  await visit("?login=ann");
  {
    using _ = browsers.hold("default");
    await clock.advance(60 * MINUTE);
    expect(await visit()).toBe("user=ann");
  }
  await until(async () => {
    await clock.advance(MINUTE);
    return !browsers.current("default");
  });
  expect(await visit()).toBe("user=ann");
  expect((await browsers.status("default")).tabs).toBe(2);
});

test("a killed Chrome is started again at the next call, with a login made moments before", async () => {
  await visit("?login=bob");
  await (await browsers.newPage("default")).goto(`${site.url}?then`);
  const connected: string[] = [];
  browsers.onConnected((profile) => connected.push(profile));
  await visit();
  process.kill(-(await browsers.status("default")).pid!, "SIGKILL");
  await until(() => !browsers.current("default"));
  expect(await visit()).toBe("user=bob");
  expect(connected).toEqual(["default"]);
});

test("profiles keep separate logins, until one is reset or deleted", async () => {
  await visit("?login=bob");
  browsers.profiles.create("work");
  await visit("?login=cat", "work");
  expect([await visit("", "work"), await visit()]).toEqual(["user=cat", "user=bob"]);
  // A job that waits for the browser asks for it again in the middle of the reset.
  const reset = browsers.profiles.reset("work");
  await until(() => !browsers.current("work"));
  expect(await visit("", "work")).toBe("nobody");
  await reset;
  await browsers.profiles.remove("work");
  expect(existsSync(join(home.profiles, "work"))).toBe(false);
  await expect(browsers.get("work")).rejects.toThrow('There is no profile "work"');
});

test("a profile's name cannot be a path or a duplicate, and its address is shown without secrets", async () => {
  expect(() => browsers.profiles.create("../up")).toThrow("name: must be");
  expect(() => browsers.profiles.create("default")).toThrow("already");
  expect(() => browsers.profiles.create("grid", "grid:9222")).toThrow("cdpUrl: must be");
  expect(browsers.profiles.create("grid", "ws://a:b@127.0.0.1:1/x?token=t").address).toBe("ws://127.0.0.1:1");
  await expect(browsers.profiles.reset("grid")).rejects.toThrow("did not start");
  await expect(browsers.profiles.remove("default")).rejects.toThrow("cannot be deleted");
});

test.if(process.platform === "linux")("Chrome ends with a killed gateway, and the next has its login", async () => {
  await visit("?login=ann");
  await browsers.stop("default");
  const script = `
    import { startLocal } from "${ROOT}/src/browser/connection/local.ts";
    const settings = { headless: true, chromePath: process.env.PINCER_CHROME_PATH };
    const { browser } = await startLocal("${home.profiles}/default", settings);
    await (await browser.newPage()).goto("${site.url}?login=dan");
    console.log(browser.process().pid);`;
  const gateway = Bun.spawn([process.execPath, "-e", script], { stdout: "pipe" });
  const pid = Number(new TextDecoder().decode((await gateway.stdout.getReader().read()).value));
  expect(readFileSync(`/proc/${pid}/cmdline`, "utf8")).toContain(home.profiles);
  gateway.kill("SIGKILL");
  await until(
    async () =>
      !(await Bun.file(`/proc/${pid}/cmdline`)
        .text()
        .catch(() => "")),
  );
  expect(await visit()).toBe("user=dan");
});

test.each([
  ["No usable sandbox!", "cannot start its sandbox"],
  ["chrome: error while loading shared libraries: libnss3.so: cannot open", "needs libnss3.so"],
  ["something else", "Set PINCER_CHROME_PATH"],
])("a browser that exits saying %p gets one line with the remedy", async (output, remedy) => {
  const program = join(home.root, "broken-chrome");
  writeFileSync(program, `#!/bin/sh\necho '${output}' >&2\nexit 1\n`);
  chmodSync(program, 0o755);
  const broken = await testBrowsers({ mode: "lazy_local", env: { PINCER_CHROME_PATH: program } });
  const error = await broken.browsers.get("default").catch((error) => error);
  await broken.close();
  expect(error).toBeInstanceOf(BrowserLostError);
  expect(error.message).toContain(remedy);
  expect(error.message).not.toContain("\n");
});

test("Chrome asks for nothing but the page, from its start until after a sign-in", async () => {
  const [program, netLog] = [join(home.root, "logging-chrome"), join(home.root, "net.json")];
  const flags = `--log-net-log=${netLog} --host-resolver-rules="MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"`;
  writeFileSync(program, `#!/bin/sh\nexec "${process.env.PINCER_CHROME_PATH || findChrome()}" ${flags} "$@"\n`, {
    mode: 0o755,
  });
  const logging = await testBrowsers({ mode: "lazy_local", env: { PINCER_CHROME_PATH: program } });
  const page = await logging.browsers.newPage("default");
  await page.goto(site.url.href);
  await page.setContent("<form method=post><textarea></textarea><input type=password name=p></form>");
  await page.type("textarea", "helo wrld ");
  await page.type("input", "a password\n");
  await logging.close();
  const hosts = [...readFileSync(netLog, "utf8").matchAll(/"url":"https?:\/\/([^/:"]+)/g)].map(([, host]) => host);
  expect(new Set(hosts)).toEqual(new Set(["127.0.0.1"]));
});
