import { expect, test } from "bun:test";
import sharp from "sharp";
import { SiteTabs } from "../../../src/browser/fetch/index.ts";
import { MINUTE, systemClock } from "../../../src/clock.ts";
import { Requests } from "../../../src/jobs/pace/requests.ts";
import { extract, SkillCaller } from "../../../src/skills/index.ts";
import { until } from "../../support/basics.ts";
import { TestClock } from "../../support/clock.ts";
import { html, skillSites } from "../../support/skill-site.ts";

const { world, site } = skillSites();
const POST = { method: "POST" };
const ok = () => Response.json({ ok: true });
const tabsOn = async (url: string) =>
  (await (await world.parts.browsers.get("default")).pages()).filter((page) => page.url().startsWith(url));

/** A site whose /api answers only when the test says so. */
function slowSite(routes = {}) {
  const gate = Promise.withResolvers<void>();
  const shop = site({ "/api": () => gate.promise.then(ok), "/quick": ok, ...routes });
  return { ...shop, answer: gate.resolve, arrived: () => until(() => shop.to("/api").length) };
}

test("a write that gets no answer in time is unclear, and is not sent again", async () => {
  const shop = slowSite();
  expect((await shop.call(shop.skill({ ...POST, timeout: 300 }))).message).toContain("did not answer within 0.3 s");
  expect(shop.to("/api")).toHaveLength(1);
});

test("a site that goes down is unclear in flight, and unsent from then on", async () => {
  const shop = slowSite();
  const writing = shop.call(shop.skill(POST));
  await shop.arrived();
  shop.server.stop(true);
  expect((await writing).kind).toBe("unclear");
  expect(await shop.call(shop.skill(POST))).toMatchObject({ kind: "unsent", browser: false });
});

test("a write that is answered by a redirect to an ordinary page is unclear, never logged out", async () => {
  const shop = site({ "/api": () => Response.redirect("/", 303) });
  expect((await shop.call(shop.skill(POST))).kind).toBe("unclear");
  expect(shop.to("/api")).toHaveLength(1);
});

test("an abort ends a read at once, but a write that has left is still answered", async () => {
  const shop = slowSite();
  const stop = new AbortController();
  const writing = shop.call(shop.skill(POST), {}, { signal: stop.signal });
  const reading = shop.call(shop.skill(), {}, { signal: stop.signal }).catch(String);
  await until(() => shop.to("/api").length === 2);
  stop.abort("stopped");
  expect(await reading).toBe("stopped");
  shop.answer();
  expect((await writing).kind).toBe("ok");
});

test("a page that reloads itself cuts off no write, and the next call works", async () => {
  const shop = slowSite();
  const writing = shop.call(shop.skill(POST));
  await shop.arrived();
  const [page] = await tabsOn(shop.url);
  await page!.evaluate("location.reload()");
  await shop.call(shop.skill({ path: "/quick" }));
  shop.answer();
  expect((await writing).kind).toBe("ok");
  await page!.reload();
  expect((await shop.call(shop.skill(POST))).kind).toBe("ok");
  expect(shop.to("/api")).toHaveLength(2);
});

test("a page that opens a dialog and leaves for another origin by script does not stop calls", async () => {
  const other = site({});
  const shop = site({ "/": () => html(`<script>alert(1); location = "${other.url}"</script>`), "/api": ok });
  expect((await shop.call(shop.skill(POST))).kind).toBe("ok");
  expect(shop.to("/api")).toHaveLength(1);
});

test("the screenshot waits for the page to fill itself, and disturbs no request", async () => {
  const shop = slowSite({
    "/": () => html(`<body><script>fetch("/late").then(() => { document.body.style.background = "#00f" })</script>`),
    "/late": () => Bun.sleep(200).then(ok),
  });
  const writing = shop.call(shop.skill(POST));
  await shop.arrived();
  const { path } = await world.caller.screenshot(shop.skill(), shop.options);
  expect([...(await sharp(path).raw().toBuffer()).subarray(0, 3)]).toEqual([0, 0, 255]);
  shop.answer();
  expect((await writing).kind).toBe("ok");
});

test("a screenshot after a job shows the page as it is now, and calls go on with the new page's token", async () => {
  let loads = 0;
  const page = () => `<meta name=csrf-token content=token-${++loads}><body bgcolor=${loads === 1 ? "red" : "blue"}>`;
  const shop = site({ "/": () => html(page()), "/api": ok });
  await shop.call(shop.skill(POST));
  const { path } = await world.caller.screenshot(shop.skill(), shop.options);
  expect([...(await sharp(path).raw().toBuffer()).subarray(0, 3)]).toEqual([0, 0, 255]);
  expect((await shop.call(shop.skill(POST))).kind).toBe("ok");
  expect(shop.to("/api").map(({ headers }) => headers.get("x-csrf-token"))).toEqual(["token-1", "token-2"]);
  expect(await tabsOn(shop.url)).toHaveLength(1);
});

test("a write that comes during a screenshot is not cut off, and a page that never arrives gives none", async () => {
  let loads = 0;
  const shop = site({ "/": () => (++loads === 2 ? new Promise<Response>(() => {}) : html("Old")), "/api": ok });
  await shop.call(shop.skill(POST));
  const picture = world.caller.screenshot(shop.skill(), shop.options).catch((error) => error.message);
  await until(() => loads === 2);
  expect((await shop.call(shop.skill(POST))).kind).toBe("ok");
  expect(await picture).toContain("it did not answer in time");
  expect(shop.to("/api")).toHaveLength(2);
  await until(async () => (await tabsOn(shop.url)).length === 1);
});

test("an open endpoint is called although the site's page asks for a password", async () => {
  const challenge = () => new Response("", { status: 401, headers: { "www-authenticate": 'Basic realm="shop"' } });
  const shop = site({ "/": challenge, "/open": ok });
  expect((await shop.call(shop.skill({ path: "/open" }))).kind).toBe("ok");
});

test("csv is read in its own encoding, a blob becomes a file, and a huge reply is refused", async () => {
  const bytes = Uint8Array.from({ length: 256 }, (_, at) => at);
  const shop = site({
    "/feed": () => new Response(Buffer.from("\ufeffSKU;Name\n007;Café\n", "utf16le")),
    "/label.pdf": () => new Response(bytes),
    "/huge": () => new Response(new Uint8Array(21 * 2 ** 20)),
  });
  const feed = shop.skill({ path: "/feed" }, { response: { type: "csv" } });
  expect(extract(feed, (await shop.call(feed)).data)).toEqual([{ SKU: "007", Name: "Café" }]);
  const { data } = await shop.call(shop.skill({ path: "/label.pdf" }, { response: { type: "blob" } }));
  expect(await Bun.file(data.file.path).bytes()).toEqual(bytes);
  expect((await shop.call(shop.skill({ path: "/huge" }))).message).toContain("larger than 20 MB");
});

test("a read waits out throttling and a server error", async () => {
  const replies = [
    new Response("", { status: 429, headers: { "retry-after": "0" } }),
    new Response("", { status: 502 }),
  ];
  const shop = site({ "/api": () => replies.shift() ?? ok() });
  const { profile, site: origin, signal } = shop.options;
  const requests = new Requests(world.caller, systemClock, profile);
  expect((await requests.readForPerson(shop.skill(), {}, origin, signal)).data).toEqual({ ok: true });
});

test("calls wait for the rate limit, and a tab that nobody uses is closed", async () => {
  const clock = new TestClock();
  const caller = new SkillCaller({ siteTabs: new SiteTabs({ ...world.parts, clock }), clock, env: {} });
  const shop = site({ "/api": ok });
  const skill = shop.skill({}, { meta: { rateLimit: { maxCalls: 2, windowMs: 1000 } } });
  const calls = [1, 2, 3].map(() => caller.call(skill, {}, shop.options));
  await Promise.all(calls.slice(0, 2));
  await clock.advance(999);
  expect(shop.to("/api")).toHaveLength(2);
  await clock.advance(1);
  expect((await calls[2])!.kind).toBe("ok");
  await clock.advance(2 * MINUTE);
  await until(async () => (await tabsOn(shop.url)).length === 0);
});

test("a browser that is killed loses the write in flight, and the next call works", async () => {
  const shop = slowSite();
  const writing = shop.call(shop.skill(POST));
  await shop.arrived();
  const browser = await world.parts.browsers.get("default");
  if (!browser.process()?.kill("SIGKILL")) await browser.disconnect();
  expect((await writing).kind).toBe("lost");
  shop.answer();
  expect((await shop.call(shop.skill())).kind).toBe("ok");
});
