// One Chrome as an office sets it up: with a proxy, names of its own, and certificates that only it trusts.
import { afterAll, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findChrome } from "../../../src/browser/connection/index.ts";
import { never, tempHome, until } from "../../support/basics.ts";
import { droppingSite, loopbackProxy, PROTOCOLS, selfSigned } from "../../support/dropping-site.ts";
import { html, skillSites } from "../../support/skill-site.ts";
import { skillWith } from "../../support/skills.ts";

const folder = tempHome();
const tls = selfSigned(folder.root);
const proxy = await loopbackProxy();
const chrome = join(folder.root, "chrome");
const flags = `--ignore-certificate-errors --proxy-server=127.0.0.1:${proxy.port} --proxy-bypass-list='*.intranet' --host-resolver-rules='MAP *.intranet 127.0.0.1'`;
writeFileSync(chrome, `#!/bin/sh\nexec "${process.env.PINCER_CHROME_PATH || findChrome()}" ${flags} "$@"`, {
  mode: 0o700,
});
const { world, site } = skillSites(() => ({ mode: "lazy_local", env: { PINCER_CHROME_PATH: chrome } }));
afterAll(() => {
  proxy[Symbol.dispose]();
  folder.remove();
});

const POST = { method: "POST" };
const ONCE = { once: true };
const ok = (headers = {}) => Response.json({ ok: true }, { headers });
const call = (baseUrl: string, api: object, once = true): Promise<any> =>
  world.caller.call(skillWith({ baseUrl, ...api }), {}, { profile: "default", site: baseUrl, signal: never, once });

test.each([...PROTOCOLS])(
  "over %s, a write whose answer is lost reaches the site once, and is unclear",
  async (protocol) => {
    using shop = await droppingSite(protocol, tls);
    const url = `${shop.scheme}://localhost:${shop.port}`;
    const kinds = [];
    for (const path of ["/ok", "/late", "/ok", "/drop"]) kinds.push((await call(url, { ...POST, path })).kind);
    kinds.push((await call(url, { method: "DELETE", path: "/drop" })).kind);
    expect(kinds).toEqual(["ok", "unclear", "ok", "unclear", "unclear"]);
    expect(shop.writes.splice(0)).toEqual(["/ok", "/late", "/ok", "/drop", "/drop"]);
    // The site does make Chrome repeat a write that is not marked.
    await call(url, { ...POST, path: "/drop" }, false);
    expect(shop.writes.length).toBeGreaterThan(1);
  },
);

test("a write that is sent once goes through the person's own proxy", async () => {
  using shop = await droppingSite("HTTP/2", tls);
  const url = `https://shop.test:${shop.port}`;
  expect((await call(url, { ...POST, path: "/ok" })).kind).toBe("ok");
  expect((await call(url, { ...POST, path: "/drop" })).kind).toBe("unclear");
  expect(shop.writes).toEqual(["/ok", "/drop"]);
  expect(proxy.tunnels).toContain(`shop.test:${shop.port}`);
});

test("a site cannot tell a write that is sent once from any other, and the cookies of its answer are kept", async () => {
  let count = 0;
  const shop = site({
    "/": () => html("<meta name=csrf-token content=t>", { "set-cookie": "sid=1; HttpOnly; SameSite=Strict" }),
    "/api": () =>
      new Response(Bun.gzipSync('{"名":"é"}'), {
        status: 201,
        headers: [
          ["content-encoding", "gzip"],
          ["set-cookie", `a=${++count}; HttpOnly`],
          ["set-cookie", `b=${count}`],
        ],
      }),
  });
  const skill = shop.skill({ ...POST, body: { title: "帐篷".repeat(50_000) } });
  await shop.call(skill);
  expect(await shop.call(skill, {}, ONCE)).toMatchObject({ kind: "ok", status: 201, data: { 名: "é" } });
  await shop.call(skill);
  const [, once, plain] = shop.to("/api").map(({ headers, body }) => ({ ...headers.toJSON(), body }));
  expect(once).toEqual({ ...plain!, cookie: "sid=1; a=1; b=1" } as any);
  expect(plain).toMatchObject({ cookie: "sid=1; a=2; b=2" });
});

test("writes that are sent once side by side each get their own answer, and leave no tab behind", async () => {
  const shop = site({ "/api": (request) => Response.json(new URL(request.url).search) });
  const answers = await Promise.all(
    [1, 2, 3].map((n) => shop.call(shop.skill({ ...POST, path: `/api?${n}` }), {}, ONCE)),
  );
  expect(answers.map(({ data }) => data)).toEqual(["?1", "?2", "?3"]);
  world.siteTabs.close();
  const browser = await world.parts.browsers.get("default");
  await until(() => !browser.targets().some((target) => target.url().includes(shop.url)));
});

test("a write that is sent once follows redirects within its binding alone, and ends at its time-out", async () => {
  const other = site({});
  const shop = site({
    "/old": () => Response.redirect("/api#top", 307),
    "/api": () => new Response(null, { status: 303, headers: { location: "/saved", "set-cookie": "flash=saved" } }),
    "/saved": ({ headers }) => Response.json(headers.get("cookie")),
    "/away": () => Response.redirect(`${other.url}/take`, 307),
    "/hang": () => new Promise(() => {}),
  });
  const write = (path: string, more = {}) =>
    shop.call(shop.skill({ ...POST, path, body: { a: 1 }, ...more }), {}, ONCE);
  expect((await write("/hang", { timeout: 1500 })).message).toContain("did not answer");
  expect((await write("/old")).data).toBe("flash=saved");
  expect(shop.to("/api").map(({ body }) => body)).toEqual(['{"a":1}']);
  expect((await write("/away")).message).toContain("not bound");
  expect(other.to("/take")).toEqual([]);
});

test("a write to an API on another origin is sent once too, past the page's service worker", async () => {
  const admin = site({
    "/": () => html("<script>navigator.serviceWorker.register('/sw.js')</script>"),
    "/sw.js": () =>
      new Response("onactivate = () => clients.claim(); onfetch = (e) => e.respondWith(fetch(e.request))", {
        headers: { "content-type": "text/javascript" },
      }),
  });
  const cors = { "access-control-allow-origin": "*", "access-control-allow-headers": "content-type" };
  const api = site({
    "/api": () => ok(cors),
    "/late": ({ method }) => new Response(null, { status: method === "POST" ? 408 : 204, headers: cors }),
  });
  const skill = (path: string) =>
    api.skill({ ...POST, path, body: {}, page: admin.url }, { binding: { hostPatterns: ["*.localhost"] } });
  expect((await api.call(skill("/api"))).kind).toBe("ok");
  await until(() => admin.to("/sw.js").length);
  expect((await api.call(skill("/api"), {}, ONCE)).kind).toBe("ok");
  expect(api.to("/api").at(-1)!.headers.get("origin")).toBe(admin.url);
  expect((await api.call(skill("/late"), {}, ONCE)).message).toContain("408");
  expect(api.to("/late").filter(({ method }) => method === "POST")).toHaveLength(1);
});

test.each(["has no page", "sends its pages to a login elsewhere"])(
  "a plain-HTTP intranet name that %s works",
  async (kind) => {
    const sso = site({});
    const page = ({ method }: Request) =>
      kind === "has no page" || method === "OPTIONS"
        ? new Response(null, { status: 404, headers: { "content-security-policy": "default-src 'none'" } })
        : Response.redirect(sso.url);
    const shop = site({ "/": page, "/pincer-blank-page": page, "/api": () => ok() });
    const url = `http://erp.intranet:${shop.server.port}`;
    expect((await call(url, {}, false)).kind).toBe("ok");
    expect((await call(url, POST)).kind).toBe("ok");
    expect(shop.to("/api").map(({ method }) => method)).toEqual(["GET", "POST"]);
  },
);

test("an intranet site that sends every request to its login asks for a sign-in", async () => {
  const sso = site({ "/login": () => html("<input type=password>") });
  const away = () => Response.redirect(`${sso.url}/login`);
  const shop = site({ "/": away, "/pincer-blank-page": away, "/favicon.ico": away, "/api": away });
  expect((await call(`http://hr.intranet:${shop.server.port}`, {}, false)).kind).toBe("logged_out");
});
