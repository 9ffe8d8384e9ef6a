import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "puppeteer-core";
import { cached, run } from "./install.ts";
import { freePort, Servers } from "./servers.ts";

const VERSION = "3.7.3";
const PACKAGES = [
  ...["core", "admin-ui-plugin", "create"].map((name) => `@vendure/${name}@${VERSION}`),
  "sql.js@1.17.0",
];
const ADMIN = { name: "superadmin", password: "pincer-test" };

async function install(folder: string) {
  await Bun.write(join(folder, "package.json"), '{ "private": true }');
  await run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", ...PACKAGES], folder);
}

/** Real Vendure on loopback, with its sample catalogue. */
export async function startVendure(tokenMethods = ["bearer", "cookie"]) {
  const installed = await cached(`vendure-${VERSION}`, install);
  const servers = new Servers();
  const port = freePort();
  const env = {
    NODE_PATH: join(installed, "node_modules"),
    VENDURE_DISABLE_TELEMETRY: "true",
    PORT: String(port),
    TOKEN_METHODS: tokenMethods.join(),
    ADMIN_NAME: ADMIN.name,
    ADMIN_PASSWORD: ADMIN.password,
  };
  const ready = () => existsSync(join(servers.folder, "ready"));
  await servers.start(["node", join(import.meta.dir, "vendure-server.cjs")], env, ready);
  return { ...(await vendureAt(`http://127.0.0.1:${port}`)), stop: () => servers.stop() };
}

export type Vendure = Awaited<ReturnType<typeof startVendure>>;

async function vendureAt(url: string) {
  const post = (query: string, variables?: object, headers?: object) =>
    fetch(`${url}/admin-api`, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...headers },
      body: JSON.stringify({ query, variables }),
    });
  async function openSession() {
    const { headers } = await post(
      `mutation { login(username: "${ADMIN.name}", password: "${ADMIN.password}") { __typename } }`,
    );
    const cookies = headers.getSetCookie().map((cookie) => cookie.split(";")[0]);
    return { Authorization: `Bearer ${headers.get("vendure-auth-token")}`, Cookie: cookies.join("; ") };
  }
  let session = await openSession();

  return {
    url,
    /** Vendure's own API, in a session that no browser shares. */
    async api(query: string, variables?: object): Promise<any> {
      const { data, errors } = await (await post(query, variables, session)).json();
      if (errors) throw new Error(JSON.stringify(errors));
      return data;
    },
    async logIn(page: Page) {
      await page.goto(`${url}/admin/login`);
      await page.locator("#login_username").fill(ADMIN.name);
      await page.locator("#login_password").fill(ADMIN.password);
      await page.locator("button[type=submit]").click();
      await page.waitForSelector("vdr-user-menu");
    },
    async logOut(page: Page) {
      await page.goto(`${url}/admin/catalog/products`);
      await page.locator("vdr-user-menu button").click();
      await page.locator("button:has([shape=logout])").click();
      await page.waitForSelector("#login_username");
      // Vendure ends every session of the user.
      session = await openSession();
    },
  };
}
