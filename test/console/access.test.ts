import { afterAll, beforeAll, beforeEach, describe, expect, test } from "bun:test";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DAY, MINUTE, SECOND } from "../../src/clock.ts";
import { findGateway } from "../../src/gateway/connect.ts";
import { startGateway } from "../../src/gateway/index.ts";
import { until } from "../support/basics.ts";
import { TestClock } from "../support/clock.ts";
import { httpSession, trade } from "../support/console.ts";
import { Pincer } from "../support/pincer.ts";

const clock = new TestClock();
const pincer = new Pincer();
let url: string;

const linkOf = async (of: Pincer, local = false) => (await of.client()).call("console.link", { local });
const link = () => linkOf(pincer);
const signIn = async () => httpSession(await link());

beforeAll(async () => {
  ({ url } = await pincer.serveInside(clock));
});
beforeEach(() => clock.advance(MINUTE));
afterAll(() => pincer[Symbol.asyncDispose]());

describe("a sign-in link", () => {
  test("is printed by pincer console, and gives a cookie that no script or other site can use", async () => {
    const { url: printed } = await pincer.json("console");
    expect(printed).toMatch(new RegExp(`^${url}/#[\\w-]{8}\\.[\\w-]{32}$`));
    expect((await pincer.run("console")).out).toMatch(/^http:\S+#\S+\n$/);
    const cookie = (await trade(printed)).headers.get("set-cookie");
    for (const attribute of ["HttpOnly", "SameSite=Strict", "Path=/console"]) expect(cookie).toContain(attribute);
  });

  test("is not spent by a preview, and works once, also for two at the same moment", async () => {
    const once = await link();
    expect((await fetch(once)).headers.get("set-cookie")).toBeNull();
    const both = await Promise.all([trade(once), trade(once)]);
    expect(both.map(({ status }) => status).sort()).toEqual([204, 401]);
  });

  test("expires after five minutes", async () => {
    const [early, late] = [await link(), await link()];
    await clock.advance(5 * MINUTE - SECOND);
    expect((await trade(early)).status).toBe(204);
    await clock.advance(SECOND);
    expect(await (await trade(late)).json()).toEqual({ error: expect.stringContaining("wrong, used or expired") });
  });

  test("is locked for a minute by ten wrong guesses at it", async () => {
    const real = await link();
    for (let guess = 0; guess < 10; guess++) expect((await trade(real + guess)).status).toBe(401);
    const locked = await trade(real);
    expect([locked.status, locked.headers.get("retry-after")]).toEqual([429, "60"]);
    await clock.advance(MINUTE);
    expect((await trade(real)).status).toBe(204);
  });

  test("still works while a stranger's guesses are throttled", async () => {
    const guesses = ["", ".", "x".repeat(5000), pincer.address.token, ...Array(7).fill("a.b")];
    const statuses = [];
    for (const guess of [...guesses, "a.b"]) statuses.push((await trade(`${url}/#${guess}`)).status);
    expect(statuses).toEqual([...Array(11).fill(401), 429]);
    expect((await trade(await link())).status).toBe(204);
  });

  test("uses the public address, with a Secure cookie, and is refused over plain HTTP from another machine", async () => {
    await using behindProxy = new Pincer({ PINCER_PUBLIC_URL: "https://pincer.example.com" });
    const gateway = await behindProxy.serveInside();
    const { origin, hash } = new URL(await linkOf(behindProxy));
    expect(origin).toBe("https://pincer.example.com");
    expect(await linkOf(behindProxy, true)).toStartWith(gateway.url);
    const send = (headers) => fetch(gateway.url, { method: "POST", body: hash.slice(1), headers });
    expect((await send({ host: "pincer.example.com", origin: "http://pincer.example.com" })).status).toBe(403);
    expect((await send({ origin })).headers.get("set-cookie")).toContain("Secure");
  });
});

describe("without a session", () => {
  const PATHS = [
    "/console",
    "/console/chat",
    "/console/jobs/j1/csv",
    "/console/chat/files/1",
    "/console/main.js",
    "/nothing",
  ];

  test("every route is refused, unknown ones too, whatever the cookie or token", async () => {
    const name = (await signIn()).cookie.split("=")[0];
    const { token } = pincer.address;
    for (const headers of [
      {},
      { cookie: `${name}=` },
      { cookie: `${name}=${token}` },
      { authorization: `Bearer ${token}` },
    ])
      for (const path of PATHS)
        for (const method of ["GET", "POST", "DELETE"])
          expect((await fetch(url + path, { method, headers: { ...headers, origin: url } })).status).toBe(401);
  });

  test("a browser gets one bare page, wherever it asks", async () => {
    const pages = new Set<string>();
    for (const path of ["/", ...PATHS]) {
      const response = await fetch(url + path, { headers: { accept: "text/html" } });
      expect(response.headers.get("content-security-policy")).toStartWith("default-src 'none'");
      pages.add((await response.text()).replace(/nonce="[^"]+"/g, ""));
    }
    expect(pages.size).toBe(1);
    for (const secret of [pincer.address.token, pincer.home.root]) expect([...pages][0]).not.toContain(secret);
  });
});

describe("a session", () => {
  test("opens each page under a strict policy, but not the API, and no page holds the token", async () => {
    const { get } = await signIn();
    for (const path of ["chat", "jobs", "schedules", "skills", "import?template", "browser", "main.js"]) {
      const response = await get(`/console/${path}`);
      expect(response.status).toBe(200);
      expect(response.headers.get("content-security-policy")).toMatch(
        /^default-src 'none'; script-src 'self'; .*frame-ancestors 'none'$/,
      );
      expect(await response.text()).not.toContain(pincer.address.token);
    }
    for (const path of ["/metrics", "/api/jobs.list"]) expect((await get(path)).status).toBe(401);
  });

  test("is told what is missing or wrong", async () => {
    const { get, post } = await signIn();
    for (const path of [
      "nothing",
      "jobs/j99",
      "jobs/j99/csv",
      "skills/none",
      "recipes/none/edit",
      "chat/files/..%2Ftoken",
    ])
      expect((await get(`/console/${path}`)).status).toBe(404);
    expect((await get("/console/jobs?page=-1&state=odd")).status).toBe(200);
    for (const verb of ["", "constructor", "reveal"]) expect((await post("/console/chat", { verb })).status).toBe(400);
  });

  test("cannot be used by another origin, not even another port of this host", async () => {
    const { get, post } = await signIn();
    const fields = { verb: "say", text: "from elsewhere" };
    for (const headers of [
      { origin: "https://other.example" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
      {},
    ])
      for (const path of ["/console/chat", "/console/sign-out"])
        expect((await post(path, fields, headers)).status).toBe(403);
    const chat = await get("/console/chat");
    expect([chat.status, (await chat.text()).includes(fields.text)]).toEqual([200, false]);
  });

  test("ends at Sign out, and the others go on", async () => {
    const [leaving, staying] = [await signIn(), await signIn()];
    await leaving.post("/console/sign-out");
    expect((await leaving.get("/console/chat")).status).toBe(401);
    expect((await staying.get("/console/chat")).status).toBe(200);
  });

  test("ends at pincer revoke-token, as does a link that was not used", async () => {
    const [session, unused] = [await signIn(), await link()];
    await pincer.json("revoke-token");
    expect((await session.get("/console/chat")).status).toBe(401);
    expect((await trade(unused)).status).toBe(401);
  });

  test("outlives a restart, and ends after a week", async () => {
    await using own = new Pincer();
    await own.serveInside(clock);
    const { cookie } = await httpSession(await linkOf(own));
    for (const [age, status] of [
      [7 * DAY - SECOND, 200],
      [7 * DAY, 401],
    ]) {
      await own.stop();
      const again = await own.serveInside(new TestClock(clock.now() + age));
      expect((await fetch(`${again.url}/console/jobs`, { headers: { cookie } })).status).toBe(status);
    }
  });
});

test("a passive gateway stays for its link and while a page asks, and leaves when the console is closed", async () => {
  await using own = new Pincer();
  const time = new TestClock();
  const gateway = await startGateway({ env: { ...own.env, PINCER_LOG_LEVEL: "error" }, passive: true, clock: time });
  const waiting = await linkOf(own);
  await time.advance(4 * MINUTE);
  const { get } = await httpSession(waiting);
  for (let minutes = 0; minutes < 12; minutes += 3) {
    expect((await get("/console/session")).status).toBe(204);
    await time.advance(3 * MINUTE);
  }
  await time.advance(3 * MINUTE);
  await gateway.stopped;
  expect(await findGateway(own.home)).toBeUndefined();
});

test("at a terminal with a display, the command opens its link, unless it is told not to", async () => {
  const opened = join(pincer.home.root, "opened");
  for (const name of ["open", "xdg-open"]) chmodSync(pincer.file(name, `#!/bin/sh\necho "$1" >> "${opened}"\n`), 0o700);
  const env = { ...pincer.env, PATH: pincer.home.root, DISPLAY: ":0", SSH_CONNECTION: "" };
  for (const flags of [["--no-open"], []]) {
    await using terminal = new Bun.Terminal({});
    expect(await Bun.spawn(pincer.command("console", ...flags), { env, terminal }).exited).toBe(0);
  }
  const links = await until(() => existsSync(opened) && readFileSync(opened, "utf8").trim());
  expect((await trade(links)).status).toBe(204);
});
