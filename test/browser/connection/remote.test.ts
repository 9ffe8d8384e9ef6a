import { afterAll, afterEach, beforeEach, expect, test } from "bun:test";
import { BrowserLostError, Browsers } from "../../../src/browser/connection/index.ts";
import { DAY } from "../../../src/clock.ts";
import { until } from "../../support/basics.ts";
import { startChromium, testBrowsers } from "../../support/browser.ts";
import { layCable } from "../../support/cable.ts";
import { TestClock } from "../../support/clock.ts";
import { startGrid } from "../../support/grid.ts";

const site = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch(request) {
    const headers = request.url.endsWith("/login") ? { "set-cookie": "user=ann" } : undefined;
    return new Response(request.headers.get("cookie") ?? "nobody", { headers });
  },
});
const login = `${site.url}login`;
let chromium: Awaited<ReturnType<typeof startChromium>>;
let clock: TestClock;
let setup: Awaited<ReturnType<typeof testBrowsers>>;
let browsers: Browsers;

beforeEach(async () => {
  chromium = await startChromium();
  clock = new TestClock();
  setup = await testBrowsers({ mode: "direct_cdp", clock, env: { PINCER_CDP_URL: chromium.url } });
  ({ browsers } = setup);
});
afterEach(async () => {
  await setup.close();
  await chromium.stop();
});
afterAll(() => site.stop(true));

const personLogsIn = () => fetch(`${chromium.url}/json/new?${login}`, { method: "PUT" });
const hasTabs = (...tabs: string[]) => until(async () => Bun.deepEquals((await chromium.tabs()).sort(), tabs));

test("Pincer uses the person's login, and on leaving closes only its own tabs", async () => {
  await personLogsIn();
  const page = await browsers.newPage("default");
  await until(async () => {
    await page.goto(site.url.href);
    return (await page.content()).includes("user=ann");
  });
  expect(page.viewport()).toBeNull();
  await clock.advance(DAY);
  expect(browsers.current("default")).toBe(page.browser());
  await browsers.stop("default");
  await hasTabs("about:blank", login);
});

test("tabs left by a crash are closed at the next connection", async () => {
  await personLogsIn();
  const crashed = new Browsers(setup);
  const page = await crashed.newPage("default");
  await page.goto(`${site.url}left`);
  await page.browser().disconnect();
  expect(await chromium.tabs()).toContain(`${site.url}left`);
  await browsers.get("default");
  await hasTabs("about:blank", login);
});

test("a tab that a silent browser did not close is closed at the next connection", async () => {
  using cable = await layCable(chromium.port);
  browsers.profiles.create("far", `http://${cable.host}`);
  await (await browsers.newPage("far")).goto("data:,left");
  cable.freeze();
  await browsers.stop("far");
  cable.pull();
  cable.plugIn();
  expect(await chromium.tabs()).toContain("data:,left");
  await browsers.get("far");
  await until(async () => !(await chromium.tabs()).includes("data:,left"));
  await browsers.profiles.remove("far");
});

test("a grid that wants a token in the query works by http and by ws, and its errors keep the token out", async () => {
  const grid = startGrid(chromium.socketUrl, "s3cret");
  for (const scheme of ["http", "ws"]) {
    browsers.profiles.create(scheme, `${scheme}://${grid.url.host}/?token=s3cret`);
    expect(await (await browsers.get(scheme)).version()).toContain("Chrome");
    await browsers.profiles.remove(scheme);
    browsers.profiles.create(scheme, `${scheme}://${grid.url.host}/?token=wr0ng`);
    const error = await browsers.get(scheme).catch((error) => error);
    expect(error.message).toStartWith(`No browser answers at ${scheme}://${grid.url.host} (`);
    expect(error.message).not.toMatch(/wr0ng|\[object/);
  }
  void grid.stop(true);
});

test("losing one remote Chrome leaves another running, and it is connected again when it is back", async () => {
  await browsers.get("default");
  const second = await startChromium();
  browsers.profiles.create("second", second.url);
  const other = await browsers.newPage("second");
  await chromium.stop();
  await until(() => !browsers.current("default"));
  const error = await browsers.get("default").catch((error) => error);
  expect(error).toBeInstanceOf(BrowserLostError);
  expect(error.message).toContain("nothing listens");
  expect(await other.evaluate(() => 1 + 1)).toBe(2);
  await second.stop();

  chromium = await startChromium({ port: chromium.port });
  expect(await (await browsers.newPage("default")).evaluate(() => 1 + 1)).toBe(2);
});

test("the switch at chrome://inspect works, though it serves no /json/version", async () => {
  const inspect = startGrid(chromium.socketUrl, null, "/devtools/browser");
  browsers.profiles.create("switch", inspect.url.origin);
  expect(await (await browsers.get("switch")).version()).toContain("Chrome");
  await browsers.stop("switch");
  await inspect.stop(true);
  const { message } = await browsers.get("switch").catch((error) => error);
  expect(message).toContain(`--remote-debugging-port=${inspect.url.port} --user-data-dir=`);
  await browsers.profiles.remove("switch");
});
