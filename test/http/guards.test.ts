import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { Pincer } from "../support/pincer.ts";

const pincer = new Pincer({ PINCER_PUBLIC_URL: "https://pincer.example.com" });
let url: string;
let authorization: string;

beforeAll(async () => {
  ({ url } = await pincer.serveInside());
  authorization = `Bearer ${pincer.address.token}`;
});
afterAll(() => pincer[Symbol.asyncDispose]());

const get = (path: string, headers = {}) => fetch(url + path, { headers, redirect: "manual" });
const ping = async (headers = {}, query = "") =>
  (await fetch(`${url}/api/gateway.ping${query}`, { method: "POST", body: "{}", headers })).status;

describe("the token", () => {
  test("is needed on loopback too", async () => {
    expect(await ping()).toBe(401);
    expect(await ping({ authorization })).toBe(200);
  });

  test("counts only whole, and only as a bearer token", async () => {
    const { token } = pincer.address;
    for (const wrong of ["Bearer", "Bearer ", token, `Basic ${token}`, authorization.slice(0, -1), `${authorization}x`])
      expect(await ping({ authorization: wrong })).toBe(401);
    expect(await ping({ cookie: `token=${token}` }, `?token=${token}`)).toBe(401);
  });

  test("guards /metrics, while /healthz is open and tells nothing", async () => {
    expect((await get("/metrics")).status).toBe(401);
    expect(await (await get("/metrics", { authorization })).text()).toContain("pincer_");
    expect(await (await get("/healthz")).json()).toEqual({ ok: true });
  });

  test("is not replaced by a proxy's word that the request is local", async () => {
    const forwarded = { "x-forwarded-for": "127.0.0.1", "x-real-ip": "127.0.0.1", forwarded: "for=127.0.0.1" };
    expect(await ping(forwarded)).toBe(401);
    for (const path of ["/metrics", "/console/jobs"]) expect((await get(path, forwarded)).status).toBe(401);
  });
});

describe("Host", () => {
  test.each(["localhost:19001", "127.0.0.1", "[::1]:19001", "pincer.example.com"])("%s is answered", async (host) => {
    expect((await get("/healthz", { host })).status).toBe(200);
  });

  test.each(["other.example", "localhost.other.example", "127.0.0.1.other.example", "x.pincer.example.com"])(
    "%s is refused on every route, with the token and whatever a proxy adds",
    async (host) => {
      const headers = { host, authorization, "x-forwarded-host": "localhost" };
      for (const path of ["/", "/healthz", "/metrics", "/console/chat"])
        expect((await get(path, headers)).status).toBe(403);
      expect(await ping(headers)).toBe(403);
    },
  );
});

describe("Origin", () => {
  test("may be the gateway's own, or its public one", async () => {
    for (const origin of [url, "https://pincer.example.com"]) expect(await ping({ authorization, origin })).toBe(200);
  });

  test.each(["https://other.example", "null", "http://127.0.0.1:1", "https://pincer.example.com.other.example"])(
    "%s is refused, and given no leave by CORS",
    async (origin) => {
      expect(await ping({ authorization, origin, "x-forwarded-host": URL.parse(origin)?.host ?? "" })).toBe(403);
      const preflight = await fetch(`${url}/api/gateway.ping`, { method: "OPTIONS", headers: { origin } });
      expect([preflight.status, preflight.headers.get("access-control-allow-origin")]).toEqual([403, null]);
    },
  );
});
