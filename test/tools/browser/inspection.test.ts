import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { until } from "../../support/basics.ts";
import { html } from "../../support/pages.ts";
import { inEachMode } from "../../support/pages-in-modes.ts";

const echo = (name: string) => (request: Request) => html(`<p>${name}: ${request.headers.get(name)}`);

inEachMode((pages, mode) => {
  /** Settings hold for a tab, so each test has its own. */
  function ownTab() {
    const me = pages.caller(`test:${crypto.randomUUID()}`);
    return { ...me, [Symbol.asyncDispose]: () => me.set.closeAll() };
  }

  test("console and errors give what this page logged and threw, or earlier pages too", async () => {
    await pages.open(`<script>console.log("earlier")</script>`);
    await pages.open(`<link rel="icon" href="data:,"><script>console.debug("fine"); console.log("cart", { items: 2 }, [1]);
      console.warn("low"); throw new TypeError("broken")</script>`);
    expect(await pages.text("console")).toStartWith(
      '[info] "cart {items: 2} [1]"\n[warning] "low"\n[error] "TypeError: broken',
    );
    expect(await pages.text("console", { level: "error" })).not.toContain("low");
    expect(await pages.text("console", { level: "debug", all: true })).toMatch(/earlier.*fine/s);
    expect((await pages.run("errors")).data).toMatchObject([{ text: expect.stringContaining("broken") }]);
  });

  test("requests lists the page's calls, and response_body gives a reply", async () => {
    pages.serve(() => Response.json({ stock: 5 }), "/api/stock");
    await pages.open("<p>Shop");
    await pages.value(
      `Promise.all(["/api/stock", "/api/none"].map((url) => fetch(url).then((reply) => reply.text())))`,
    );
    await until(async () => !(await pages.text("requests", { filter: "api" })).includes("pending"));
    expect((await pages.run("requests", { filter: "/api/" })).data).toMatchObject([
      { method: "GET", url: `${pages.site}/api/stock`, status: 200 },
      { status: 404 },
    ]);
    expect(await pages.text("response_body", { request: "/api/stock" })).toBe('{"stock":5}');
    expect(await pages.error("response_body", { request: "/other" })).toContain("No request matches");
    expect(await pages.error("requests", { filter: "(" })).toContain("filter");
  });

  test("a trace is a file of trace events", async () => {
    expect(await pages.error("trace_stop")).toContain("No trace is running");
    await pages.text("trace_start");
    await pages.open("<h1>Traced</h1>");
    const { files } = await pages.run("trace_stop");
    expect(JSON.parse(readFileSync(files![0]!.path, "utf8")).traceEvents.length).toBeGreaterThan(10);
  });

  test("cookies are set, read and cleared for one site alone", async () => {
    await pages.text("navigate", {
      url: pages.otherSite + pages.serve(`<script>document.cookie = "other=1"</script>`),
    });
    await pages.open("<p>Shop");
    await pages.text("cookies_set", { name: "session", value: "abc", httpOnly: true });
    expect(await pages.open(echo("cookie"))).toContain("session=abc");
    expect((await pages.run("cookies")).data).toMatchObject([{ name: "session", value: "abc", httpOnly: true }]);
    expect(await pages.error("cookies_set", { name: "a;b", value: "c" })).toContain("refused the cookie");
    await pages.text("cookies_clear");
    expect(await pages.text("cookies")).toBe("No cookies.");
    await pages.text("navigate", { url: pages.otherSite + pages.serve("<p>Other") });
    expect(await pages.text("cookies")).toContain("other=1");
  });

  test("both storages are set, read and cleared", async () => {
    await using me = ownTab();
    expect(await me.error("storage_get")).toContain("No site is open");
    await me.open("<p>Shop");
    await me.text("storage_set", { key: "theme", value: "dark" });
    await me.text("storage_set", { key: "length", value: "2", session: true });
    expect(await me.value("[localStorage.theme, sessionStorage.getItem('length')]")).toEqual(["dark", "2"]);
    expect(await me.text("storage_get", { key: "theme" })).toBe("dark");
    await me.text("storage_clear");
    expect(await me.text("storage_get")).toBe("Nothing is stored.");
    expect((await me.run("storage_get", { session: true })).data).toEqual({ length: "2" });
  });

  test("size, colour scheme, time zone and locale hold across pages, in that tab only", async () => {
    await using me = ownTab();
    await me.text("resize", { width: "500", height: "400" });
    await me.text("set_media", { media: "dark" });
    await me.text("set_timezone", { timezone: "Asia/Tokyo" });
    await me.text("set_locale", { locale: "de-DE" });
    expect(await me.open(echo("accept-language"))).toContain("de-DE");
    const probe = `[innerWidth, matchMedia("(prefers-color-scheme: dark)").matches, new Date(0).getHours(), (1.5).toLocaleString()]`;
    expect(await me.value(probe)).toEqual([500, true, 9, "1,5"]);
    expect(await pages.value("innerWidth")).not.toBe(500);
    expect(await me.error("set_timezone", { timezone: "Mars/Base" })).toContain('refused the time zone "Mars/Base"');
  });

  test("as a phone, a tab has its screen and user agent, keeps its locale, and clicks and marks still land", async () => {
    await using me = ownTab();
    expect(await me.error("set_device", { device: "Brick" })).toContain("iPhone 15");
    await me.text("set_locale", { locale: "fr-FR" });
    await me.text("set_device", { device: "iphone 15" });
    expect(await me.open(echo("user-agent"))).toContain("iPhone");
    await me.open(`<button style="margin: 1900px 0 0 800px" onclick="this.textContent = 'Tapped'">Tap</button>`);
    expect(await me.value("[screen.width, navigator.language]")).toEqual([393, "fr-FR"]);
    expect(await me.text("click", { selector: "button" })).toContain("Tapped");
    expect(await me.text("annotate_som")).toContain("Tapped");
  });

  test("extra headers are sent, and offline cuts the network", async () => {
    await using me = ownTab();
    await me.text("set_headers", { headers: '{"x-team":"blue"}' });
    expect(await me.open(echo("x-team"))).toContain("x-team: blue");
    await me.text("set_offline");
    expect(await me.error("navigate", { url: pages.site })).toContain("ERR_INTERNET_DISCONNECTED");
    await me.text("set_offline", { offline: "off" });
    await me.text("set_headers");
    expect(await me.open(echo("x-team"))).toContain("x-team: null");
  });

  test("credentials answer one site's challenge and no other's", async () => {
    await using me = ownTab();
    const path = pages.serve((request) =>
      request.headers.get("authorization") === `Basic ${btoa("ada:secret")}`
        ? html("Welcome")
        : html("Who?", { status: 401, headers: { "www-authenticate": 'Basic realm="shop"' } }),
    );
    await me.text("set_credentials", { username: "ada", password: "secret" });
    expect(await me.text("navigate", { url: pages.site + path })).toContain("Welcome");
    expect(await me.text("navigate", { url: pages.otherSite + path })).toContain("HTTP 401");
  });

  test("a site gets the position that was set, or through the extension has to ask its person", async () => {
    await using me = ownTab();
    await me.open("<p>Map");
    const told = await me.text("set_geo", { latitude: 52.5, longitude: 13.4 });
    if (mode === "extension_relay") return expect(told).toContain("has to allow it");
    const script =
      "new Promise((done, fail) => navigator.geolocation.getCurrentPosition(({ coords }) => done(coords.latitude), fail))";
    expect(await me.value(script)).toBe(52.5);
  });
});
