import { chmodSync, copyFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { type BackOffice, byId, follow, PASSWORD } from "./back-office.ts";
import { cached, ensureDebianPackages, run } from "./install.ts";
import { freePort, Servers } from "./servers.ts";

const VERSION = "7.8.17";
const PACKAGES = [
  ...[`adminjs@${VERSION}`, "@adminjs/express@6", "@adminjs/sequelize@4", "sequelize@6", "pg@8"],
  ...["express@4", "express-session@1", "express-formidable@1", "tslib@2"],
];

async function install(folder: string) {
  await Bun.write(join(folder, "package.json"), '{ "private": true }');
  await run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", ...PACKAGES], folder);
}

/** Listens on a socket in the folder alone. PostgreSQL refuses to run as root. */
async function startPostgres(servers: Servers) {
  await ensureDebianPackages(["postgresql"]);
  const [bin = ""] = new Bun.Glob("*/bin").scanSync({ cwd: "/usr/lib/postgresql", onlyFiles: false, absolute: true });
  const { folder } = servers;
  const user = process.getuid?.() === 0 ? ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] : [];
  chmodSync(folder, 0o777);
  await run([...user, join(bin, "initdb"), "--no-sync", "--username=test", "--encoding=UTF8", "data"], folder);
  const ready = () =>
    run([join(bin, "pg_isready"), "--host", folder, "--username=test", "--dbname=postgres"]).then(() => true);
  await servers.start([...user, join(bin, "postgres"), "-D", "data", "-k", folder, "-h", "", "-F"], {}, ready);
}

/** AdminJS on loopback, over PostgreSQL. Of its books, two in three are live. */
export async function startAdminJs(): Promise<BackOffice> {
  const installed = await cached(`adminjs-${VERSION}`, install);
  const servers = new Servers();
  await startPostgres(servers);
  const port = freePort();
  const url = `http://127.0.0.1:${port}`;
  symlinkSync(join(installed, "node_modules"), join(servers.folder, "node_modules"));
  copyFileSync(join(import.meta.dir, "adminjs-server.mjs"), join(servers.folder, "server.mjs"));
  const env = { NODE_ENV: "production", PORT: String(port), SOCKETS: servers.folder, PASSWORD };
  await servers.start(["node", "server.mjs"], env, async () => (await fetch(`${url}/admin/login`)).ok);

  return {
    url,
    list: `${url}/admin/resources/books`,
    async logIn(page) {
      await page.goto(`${url}/admin/login`);
      await page.locator("[name=email]").fill("admin@shop.example");
      await page.locator("[name=password]").fill(PASSWORD);
      await follow(page, "form button");
    },
    logOut: async (page) => void (await page.goto(`${url}/admin/logout`)),
    async records() {
      const books: any[] = await (await fetch(`${url}/books`)).json();
      return byId(books.map(({ updatedAt: _, ...book }) => book));
    },
    stop: () => servers.stop(),
  };
}
