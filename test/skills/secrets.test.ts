import { expect, test } from "bun:test";
import { systemClock } from "../../src/clock.ts";
import { Secrets } from "../../src/skills/call/secrets.ts";

const keyFor = (hosts: string, url: string, oauth?: { tokenUrl: string }) =>
  new Secrets({ PINCER_SECRET_APP: "id:key", PINCER_SECRET_APP_HOST: hosts }, systemClock).valueFor(
    "APP",
    oauth,
    new URL(url),
    [],
  );

test.each([
  ["api.example.com", "https://api.example.com/a"],
  ["a.example.com, api.example.com", "https://api.example.com:8443/a"],
  ["http://api.example.com", "http://api.example.com/a"],
  ["localhost:81", "http://localhost:81/a"],
])("a secret for %s is given for %s", async (hosts, url) => {
  expect(await keyFor(hosts, url)).toBe("id:key");
});

test.each([
  ["api.example.com", "http://api.example.com/a"],
  ["example.com", "https://api.example.com/a"],
  ["*.example.com", "https://api.example.com/a"],
  ["api.example.com", "https://api.example.com.test/a"],
  ["localhost:81", "http://localhost:82/a"],
])("a secret for %s is kept from %s", async (hosts, url) => {
  await expect(keyFor(hosts, url)).rejects.toThrow("was not sent");
});

test("client credentials go to no token address but the secret's own, not even by a redirect", async () => {
  let asked = 0;
  using other = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: () => Response.json({ access_token: `${++asked}` }),
  });
  using own = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => Response.redirect(other.url.href, 307) });
  await expect(keyFor(own.url.host, own.url.href, { tokenUrl: other.url.href })).rejects.toThrow("was not sent");
  await expect(keyFor(own.url.host, own.url.href, { tokenUrl: "/token" })).rejects.toThrow("gave no OAuth token");
  expect(asked).toBe(0);
});
