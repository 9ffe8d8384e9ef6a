import { afterAll, expect, test } from "bun:test";
import { recordTraffic } from "../../src/browser/traffic/index.ts";
import { testBrowsers } from "../support/browser.ts";

const PAGE = `<meta name="guard" content="meta-token-1"><input type="hidden" name="form_key" value="input-token-1">
<img src="/picture"><script>
  localStorage.user = JSON.stringify({ session: { jwt: "local-token-1" } });
  sessionStorage.guard = "session-token-1";
  document.cookie = "guard=" + encodeURIComponent("cookie=token=1");
  window.app = { settings: { nonce: "global-token-1" }, get trap() { document.title = "touched"; } };
</script>`;

const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: (request) =>
    request.url.includes("/api")
      ? Response.json({ saved: "é" })
      : new Response(PAGE, { headers: { "Content-Type": "text/html" } }),
});
const { browsers, close } = await testBrowsers();

afterAll(async () => {
  await close();
  await server.stop(true);
});

async function watchedPage() {
  const page = await browsers.newPage("default");
  const recording = await recordTraffic(page);
  await page.goto(server.url.href);
  return { page, recording };
}

test("each token is traced to where the page keeps it", async () => {
  const { page, recording } = await watchedPage();
  const headers = {
    authorization: "Bearer local-token-1",
    a: "meta-token-1",
    b: "input-token-1",
    c: "session-token-1",
    d: "cookie=token=1",
    e: "global-token-1",
    f: "held-nowhere",
  };
  await page.evaluate((headers) => fetch("/api", { headers }).then((reply) => reply.text()), headers);
  await recording.settled();
  expect(recording.exchanges().map(({ tokens }) => tokens)).toEqual([
    // The page's own load has none.
    undefined,
    {
      authorization: { localStorage: "user", path: '$["session"]["jwt"]', prefix: "Bearer " },
      a: { meta: "guard" },
      b: { input: "form_key" },
      c: { sessionStorage: "guard" },
      d: { cookie: "guard" },
      e: { global: "app.settings.nonce" },
    },
  ]);
  expect(await page.title()).toBe("");
});

test("a save is kept whole when the page then navigates, and when the tab closes", async () => {
  const { page, recording } = await watchedPage();
  await Promise.all([
    page.waitForNavigation(),
    page.evaluate(() => {
      fetch("/api", { method: "PUT", body: '{"a":"ü"}' })
        .then((reply) => reply.text())
        .then(() => location.assign("/next"));
    }),
  ]);
  await page.close();
  await recording.settled();
  expect(recording.exchanges()).toMatchObject([
    { isNavigation: true, url: server.url.href },
    { method: "PUT", status: 200, requestBody: '{"a":"ü"}', responseBody: '{"saved":"é"}' },
    { isNavigation: true, url: `${server.url}next` },
  ]);
});
