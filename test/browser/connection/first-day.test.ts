import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import puppeteer, { type Page } from "puppeteer-core";
import { chromeFlags } from "../../../src/browser/connection/chrome-flags.ts";
import { findChrome } from "../../../src/browser/connection/index.ts";
import { until } from "../../support/basics.ts";
import { freePort, Pincer } from "../../support/pincer.ts";

const { services }: any = Bun.YAML.parse(readFileSync(join(import.meta.dir, "../../../deploy/compose.yaml"), "utf8"));

test("the compose file stops Chrome after the gateway", () => {
  expect(Object.keys(services.pincer.depends_on)).toEqual(["caddy", "chrome"]);
});

test("the compose file's Chrome keeps a session's login across a restart, and opens no old tab again", async () => {
  await using pincer = new Pincer();
  const visits: string[] = [];
  using site = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch({ url, headers }) {
      if (!url.endsWith(".ico")) visits.push(`${new URL(url).pathname} ${headers.get("cookie")}`);
      return new Response("Shop", { headers: url.endsWith("/login") ? { "set-cookie": "sid=1" } : {} });
    },
  });
  const port = freePort();
  const command = services.chrome.command[0]
    .replaceAll(/(?<=[ =])\/data/g, `${pincer.home.root}/chrome`)
    .replace("9222", port)
    .replace(
      "exec chromium",
      `exec "${findChrome()}" ${chromeFlags(true)
        .map((flag) => `'${flag}'`)
        .join(" ")}`,
    );
  async function run(use: (page: Page) => Promise<unknown>) {
    const chrome = Bun.spawn(["sh", "-c", command], { stdio: ["ignore", "ignore", "ignore"] });
    try {
      const browser = await until(() => puppeteer.connect({ browserURL: `http://127.0.0.1:${port}` }).catch(() => {}));
      await use(await browser!.newPage());
    } finally {
      chrome.kill(services.chrome.stop_signal);
      await chrome.exited;
    }
  }
  await run((page) => page.goto(`${site.url}login`));
  await run((page) => page.goto(`${site.url}admin`));
  expect(visits).toEqual(["/login null", "/admin sid=1"]);
});

test("where AppArmor denies Chrome its sandbox, the demo names the one command that cures it", async () => {
  await using pincer = new Pincer();
  const chrome = join(pincer.home.root, "chrome");
  const complaint =
    "No usable sandbox! If you are running on Ubuntu 23.10+ or another Linux distro that has disabled unprivileged user namespaces with AppArmor, see the docs.";
  await Bun.write(chrome, `#!/bin/sh\necho '${complaint}' >&2\nexit 1\n`);
  await Bun.$`chmod +x ${chrome}`;
  const demo = Bun.spawn(pincer.command("demo", "--yes"), {
    env: { ...pincer.env, PINCER_CHROME_PATH: chrome },
    stderr: "pipe",
  });
  const said = await demo.stderr.text();
  expect(await demo.exited).not.toBe(0);
  const setting = await Bun.file("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
    .text()
    .catch(() => "1");
  // On a kernel that has the restriction and has it off, AppArmor is known not to be the cause.
  const remedy = `"${chrome}" flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/pincer-chrome && sudo apparmor_parser -r`;
  expect(said).toContain(setting.trim() === "1" ? remedy : "allow user namespaces");
});
