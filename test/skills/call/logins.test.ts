import { expect, test } from "bun:test";
import { mask } from "../../../src/config/mask.ts";
import { never } from "../../support/basics.ts";
import { html, skillSites } from "../../support/skill-site.ts";

const { world, site } = skillSites();
const POST = { method: "POST" };
const ok = () => Response.json({ ok: true });
const status = (code: number, message = "No") => Response.json({ message }, { status: code });
const cors = (origin: string) => ({
  "access-control-allow-origin": origin,
  "access-control-allow-headers": "authorization",
});

test("a call carries HttpOnly cookies and the usual CSRF tokens, whatever the page's own policy", async () => {
  const shop = site({
    "/": () =>
      html(
        `<meta name="csrf-token" content="from-meta"><script>
          document.cookie = "XSRF-TOKEN=a%3Db"; document.cookie = "csrftoken=django"; fetch = null</script>`,
        { "set-cookie": "sid=hidden; HttpOnly", "content-security-policy": "connect-src 'none'" },
      ),
    "/api": ok,
  });
  expect(await shop.call(shop.skill(POST))).toMatchObject({ kind: "ok", data: { ok: true } });
  await shop.call(shop.skill());
  const [write, read] = shop.to("/api").map(({ headers }) => headers.toJSON());
  expect(write).toMatchObject({ "x-csrf-token": "from-meta", "x-xsrf-token": "a=b", "x-csrftoken": "django" });
  expect(write!.cookie).toContain("sid=hidden");
  expect(read).not.toHaveProperty("x-csrf-token");
  expect(shop.to("/")).toHaveLength(1);
});

test("tokens are found in every place, also late ones, and a reply that echoes them or the login is exact until it is masked", async () => {
  const shop = site({
    "/admin": () =>
      html(
        `<meta name="m" content="SECRET-meta"><input name="i" value="SECRET-input"><script>
          localStorage.quoted = '"SECRET-quoted"'; sessionStorage.user = '{"auth":{"jwt":"SECRET-session"}}';
          document.cookie = "c=SECRET-cookie"; document.cookie = "currency=Pounds-sterling";
          setTimeout(() => { window.app = { config: { token: "SECRET-global" } } }, 100)</script>`,
        { "set-cookie": "sid=SECRET-login; HttpOnly" },
      ),
    "/nonce": () => new Response("SECRET-url\n"),
    "/api": (request) => Response.json(request.headers.toJSON(), { headers: { "x-echo": "SECRET-meta" } }),
  });
  const auth = {
    Authorization: { localStorage: "quoted", prefix: "Bearer " },
    "token-s": { sessionStorage: "user", path: "$.auth.jwt" },
    "token-c": { cookie: "c" },
    "token-m": { meta: "m" },
    "token-i": { input: "i" },
    "token-g": { global: "app.config.token" },
    "token-u": { url: "/nonce" },
  };
  const outcome = await shop.call(shop.skill({ page: "/admin", auth }));
  expect(shop.to("/api")[0]!.headers.toJSON()).toMatchObject({
    authorization: "Bearer SECRET-quoted",
    "token-s": "SECRET-session",
    "token-c": "SECRET-cookie",
    "token-m": "SECRET-meta",
    "token-i": "SECRET-input",
    "token-g": "SECRET-global",
    "token-u": "SECRET-url",
  });
  expect(outcome.data["token-m"]).toBe("SECRET-meta");
  expect(JSON.stringify(mask(outcome))).not.toContain("SECRET");
  expect(mask("Pounds-sterling and SECRET-login")).toBe("Pounds-sterling and [secret]");
});

test("a token that a login left in another tab's sessionStorage is found", async () => {
  const shop = site({ "/in": () => html("<script>sessionStorage.token = 'of-this-tab'</script>"), "/api": ok });
  const page = await world.parts.browsers.newPage("default");
  await page.goto(`${shop.url}/in`);
  await shop.call(shop.skill({ auth: { Authorization: { sessionStorage: "token" } } }));
  expect(shop.to("/api")[0]!.headers.get("authorization")).toBe("of-this-tab");
  await page.close();
});

test.each([403, 419, 422])(
  "after a %d, a write is not repeated, but says whether its token has changed",
  async (code) => {
    let token = "first";
    let refuseAll = false;
    const shop = site({
      "/": () => html(`<meta name="csrf-token" content="${token}">`),
      "/api": ({ headers }) => (headers.get("x-csrf-token") === token && !refuseAll ? ok() : status(code)),
    });
    await shop.call(shop.skill(POST));
    token = "second";
    expect(await shop.call(shop.skill(POST))).toMatchObject({ kind: "refused", staleToken: true });
    expect((await shop.call(shop.skill(POST))).kind).toBe("ok");
    refuseAll = true;
    expect(await shop.call(shop.skill(POST))).toEqual({ kind: "refused", status: code, message: `HTTP ${code}: No` });
    expect(shop.to("/api").map(({ headers }) => headers.get("x-csrf-token"))).toEqual([
      "first",
      "first",
      "second",
      "second",
    ]);
  },
);

test.each(["a login page", "another origin"])("a site that logs out to %s works again after a login", async (where) => {
  let loggedIn = false;
  const sso = site({ "/login": () => html("<input type=password>") });
  const away = () => Response.redirect(where === "a login page" ? "/login" : `${sso.url}/login`);
  const shop = site({
    "/": () => (loggedIn ? html('<meta name="csrf-token" content="token">') : away()),
    "/login": () => html("<input type=password>"),
    "/api": () => (loggedIn ? ok() : away()),
    "/strict": ({ headers }) => (headers.has("x-csrf-token") ? ok() : status(403)),
  });
  const skills = [shop.skill(), shop.skill(POST), shop.skill({ ...POST, path: "/strict" })];
  for (const skill of skills) expect((await shop.call(skill)).kind).toBe("logged_out");
  loggedIn = true;
  for (const skill of skills.reverse()) expect((await shop.call(skill)).kind).toBe("ok");
});

test("only someone who was signed in is told of a logout", async () => {
  const answers = [status(401), ok(), status(401)];
  const shop = site({ "/api": () => answers.shift()! });
  const said = async () => (await shop.call(shop.skill())).message;
  expect(await said()).toStartWith("The browser is not signed in to site");
  await said();
  expect(await said()).toEndWith("has logged the browser out.");
});

test("a token address that refuses means logged out, and nothing is sent", async () => {
  const shop = site({ "/nonce": () => new Response("0", { status: 400 }), "/api": ok });
  const outcome = await shop.call(shop.skill({ ...POST, auth: { "X-WP-Nonce": { url: "/nonce" } } }));
  expect(outcome.kind).toBe("logged_out");
  expect(shop.to("/api")).toEqual([]);
});

test("a redirect out of the binding is not followed, even where the other host invites it", async () => {
  const other = site({ "/take": () => Response.json({}, { headers: cors("*") }) });
  const shop = site({ "/api": () => Response.redirect(`${other.url}/take`, 307) });
  expect(await shop.call(shop.skill(POST))).toMatchObject({
    kind: "unclear",
    message: expect.stringContaining("not bound"),
  });
  expect(other.to("/take")).toEqual([]);
});

test("an API on another origin is called from the page, with the page's token", async () => {
  const admin = site({ "/app": () => html("<script>localStorage.token = 'abc'</script>") });
  const api = site({ "/api": () => Response.json([1], { headers: cors("*") }) });
  const skill = api.skill(
    { page: `${admin.url}/app`, auth: { Authorization: { localStorage: "token" } } },
    { binding: { hostPatterns: ["*.localhost"] } },
  );
  expect((await api.call(skill)).data).toEqual([1]);
  expect(api.to("/api").at(-1)!.headers.toJSON()).toMatchObject({ authorization: "abc", origin: admin.url });
});

test("a named secret goes to its own host alone, which needs no page", async () => {
  const echo = (request: Request) => Response.json(request.headers.get("x-key"));
  const api = site({ "/": () => new Response(null, { status: 404 }), "/api": echo });
  const other = site({ "/api": echo });
  const auth = { "X-Key": { secret: "FEED" } };
  await expect(api.call(api.skill({ auth }))).rejects.toThrow("Set PINCER_SECRET_FEED");
  Object.assign(world.env, {
    PINCER_SECRET_FEED: "the-key-itself",
    PINCER_SECRET_FEED_HOST: new URL(api.url).hostname,
  });
  expect(mask((await api.call(api.skill({ auth }))).data)).toBe("[secret]");
  expect(api.to("/api")[0]!.headers.get("x-key")).toBe("the-key-itself");
  await expect(other.call(other.skill({ auth }))).rejects.toThrow("was not sent");
  expect(other.to("/api")).toEqual([]);
});

test("client credentials are traded for a token once, and again when it is revoked", async () => {
  let token = "token-one";
  const api = site({
    "/token": ({ headers }) =>
      headers.get("authorization") === `Basic ${btoa("id:password")}`
        ? Response.json({ access_token: token })
        : status(401),
    "/api": ({ headers }) => (headers.get("authorization") === `Bearer ${token}` ? ok() : status(401)),
  });
  Object.assign(world.env, { PINCER_SECRET_APP: "id:password", PINCER_SECRET_APP_HOST: "127.0.0.1" });
  const auth = { Authorization: { secret: "APP", oauth: { tokenUrl: "/token" } } };
  const skill = api.skill({ ...POST, baseUrl: api.server.url.origin, auth });
  const trades = () => api.to("/token").filter(({ headers }) => headers.has("authorization")).length;
  await Promise.all([1, 2, 3].map(() => api.call(skill, {}, { signal: never })));
  expect(trades()).toBe(1);
  token = "token-two";
  expect(await api.call(skill)).toMatchObject({ kind: "logged_out", staleToken: true });
  expect((await api.call(skill)).kind).toBe("ok");
  expect(trades()).toBe(2);
});
