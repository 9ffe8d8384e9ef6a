import { afterAll, afterEach, expect, test } from "bun:test";
import { AddressGuard } from "../../../src/browser/guard/index.ts";
import { Logins } from "../../../src/browser/live/index.ts";
import { MINUTE } from "../../../src/clock.ts";
import { loginRoutes } from "../../../src/http/login/index.ts";
import { websocket } from "../../../src/http/relay.ts";
import { testBrowsers } from "../../support/browser.ts";
import { TestClock } from "../../support/clock.ts";

// No browser can start, so no address here is ever opened.
const rig = await testBrowsers({ mode: "lazy_local", env: { PINCER_CHROME_PATH: "/nowhere/chrome" } });
const cleanups: (() => unknown)[] = [];
afterEach(() => Promise.all(cleanups.splice(0).map((cleanup) => cleanup())));
afterAll(() => rig.close());

function setUp(publicUrl?: string) {
  const clock = new TestClock();
  const guard = new AddressGuard({ allowHosts: () => ["127.0.0.1"], ownPorts: () => [server.port!] });
  const logins: Logins = new Logins({ ...rig, clock, guard, baseUrl: () => publicUrl ?? server.url.origin });
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: loginRoutes(logins, publicUrl).fetch, websocket });
  cleanups.push(
    () => logins.close(),
    () => server.stop(true),
  );
  const { origin } = server.url;
  const link = async (url = "http://127.0.0.1:1/login", person = "test:1") => {
    const { pathname, hash } = new URL(await logins.link({ profile: "default", url, person, conversation: "test:1" }));
    const post = (step: string, token = hash.slice(1), headers: Record<string, string> = { origin }) =>
      fetch(`${origin}${pathname}/${step}`, {
        method: "POST",
        headers: { authorization: `Bearer ${token}`, ...headers },
      });
    return { page: origin + pathname, secret: hash.slice(1), post };
  };
  return { clock, logins, origin, link };
}

test("a preview spends nothing and learns nothing, and the link opens once", async () => {
  const { page, secret, post } = await setUp().link();
  const preview = await fetch(page);
  expect(preview.headers.get("content-security-policy")).toContain("default-src 'none'");
  expect(await preview.text()).not.toContain(secret);
  expect((await post("check")).status).toBe(401);
  const { key } = await (await post("open")).json();
  const statuses = [await post("open"), await post("open", key), await post("check"), await post("check", key)];
  expect(statuses.map(({ status }) => status)).toEqual([401, 401, 401, 204]);
});

test("a link expires in 10 minutes, and an unused view in 15", async () => {
  const { clock, link } = setUp();
  const [unopened, opened] = [await link(), await link()];
  const { key } = await (await opened.post("open")).json();
  await clock.advance(10 * MINUTE);
  expect([(await unopened.post("open")).status, (await fetch(unopened.page)).status]).toEqual([401, 401]);
  expect((await opened.post("check", key)).status).toBe(204);
  await clock.advance(6 * MINUTE);
  expect((await opened.post("check", key)).status).toBe(401);
});

test("guesses are limited, and lock no other link", async () => {
  const { clock, origin, link } = setUp();
  const [guessed, other] = [await link(), await link()];
  for (let guess = 0; guess < 10; guess++)
    await Promise.all([guessed.post("open", "wrong"), fetch(`${origin}/login/x`)]);
  expect([(await guessed.post("open")).status, (await fetch(`${origin}/login/x`)).status]).toEqual([429, 429]);
  expect((await other.post("open")).status).toBe(200);
  await clock.advance(MINUTE);
  expect((await guessed.post("open")).status).toBe(200);
});

test("only the link's own origin can open it, and off loopback only over HTTPS", async () => {
  const { post } = await setUp("https://pincer.example").link();
  const refused: Record<string, string>[] = [
    {},
    { origin: "null" },
    { origin: "https://other.example" },
    { origin: "http://pincer.example", host: "pincer.example" },
  ];
  for (const headers of refused) expect((await post("open", undefined, headers)).status).toBe(403);
  expect((await post("open", undefined, { origin: "https://pincer.example" })).status).toBe(200);
  await expect(setUp("http://pincer.example").link()).rejects.toThrow("https://");
});

test("an address that the guard refuses gets no link", async () => {
  const { link, origin } = setUp();
  await expect(link(origin)).rejects.toThrow();
  await expect(link("about:blank")).rejects.toThrow();
});

test("closing a person's links leaves the others", async () => {
  const { link, logins } = setUp();
  const links = [await link(), await link(undefined, "test:2")];
  await logins.close(({ person }) => person === "test:1");
  expect(await Promise.all(links.map(async ({ post }) => (await post("open")).status))).toEqual([401, 200]);
});

test("the socket needs the key and the origin, and says why there is no browser", async () => {
  const { clock, origin, link } = setUp();
  const { page, post } = await link();
  const { key } = await (await post("open")).json();
  const hear = (token: string, from: string) =>
    new Promise<string>((resolve) => {
      const options: any = { protocols: ["pincer-live", token], headers: { origin: from } };
      const socket = new WebSocket(`${page.replace("http", "ws")}/view`, options);
      socket.onopen = () => {
        socket.send("not json");
        void clock.advance(1000);
      };
      socket.onmessage = ({ data }) => resolve(data);
      socket.onerror = () => resolve("refused");
    });
  expect([await hear("wrong", origin), await hear(key, "https://other.example")]).toEqual(["refused", "refused"]);
  expect(await hear(key, origin)).toContain("PINCER_CHROME_PATH");
});
