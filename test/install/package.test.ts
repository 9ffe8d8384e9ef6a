import { afterAll, describe, expect, test } from "bun:test";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { $ } from "bun";
import { REAL, ROOT } from "../support/basics.ts";
import { freePort } from "../support/pincer.ts";

const PATIENCE = 600_000;
const NOBODY = 65534;

describe.skipIf(!REAL)("installed with npm, on a machine with no Bun", () => {
  const scratch = REAL ? mkdtempSync(join(tmpdir(), "pincer-install-")) : "";
  afterAll(() => rmSync(scratch, { recursive: true, force: true }), PATIENCE);

  /** A folder of its own, from which a user who is not root can run Node and the system's programs, but not Bun. */
  async function install(name: string, source: string, ...flags: string[]) {
    const folder = join(scratch, name);
    mkdirSync(join(folder, "bin"), { recursive: true });
    chmodSync(scratch, 0o755);
    chmodSync(folder, 0o777);
    await $`npm install --prefix ${folder} --loglevel=error ${flags} ${source}`.cwd(folder).quiet();
    await $`cp ${Bun.which("node")} ${join(folder, "bin/node")}`;
    symlinkSync(join(folder, "node_modules/.bin/pincer"), join(folder, "bin/pincer"));
    await Bun.write(join(folder, "bunfig.toml"), 'preload = ["./missing.ts"]');
    await Bun.write(join(folder, "tsconfig.json"), '{ "compilerOptions": { "jsxImportSource": "react" } }');

    const env = { PATH: `${folder}/bin:/usr/bin:/bin`, HOME: folder, TMPDIR: folder, PINCER_PORT: `${freePort()}` };
    const asUser =
      process.getuid?.() === 0 ? ["setpriv", `--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"] : [];
    const spawn = (...args: string[]) =>
      Bun.spawn([...asUser, join(folder, "bin/pincer"), ...args], { cwd: folder, env, stderr: "pipe" });
    async function json(...args: string[]) {
      const child = spawn(...args, "--json");
      const [out, err, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
      expect(code, err).toBe(0);
      return JSON.parse(out);
    }
    return { spawn, json };
  }

  async function expectDemo(pincer: Awaited<ReturnType<typeof install>>) {
    const { state, counts } = await pincer.json("demo", "--yes");
    expect(state).toBe("done");
    expect(counts.total).toBeGreaterThan(10);
    expect(counts.done).toBe(counts.total);
  }

  test(
    "the tarball runs the demo, serves the console, builds the extension, and stops cleanly on SIGTERM",
    async () => {
      const [{ filename }] = await $`npm pack --json --pack-destination ${scratch}`.cwd(ROOT).json();
      const pincer = await install("tarball", join(scratch, filename), "--ignore-scripts");
      await expectDemo(pincer);
      expect(await pincer.spawn("no-such-command").exited).toBe(2);

      const gateway = pincer.spawn("serve", "--json");
      try {
        const { value } = await gateway.stdout.getReader().read();
        const { url } = JSON.parse(new TextDecoder().decode(value));
        expect(await (await fetch(url)).text()).toContain("pincer console");
        expect(await Bun.file(join((await pincer.json("extension")).path, "manifest.json")).exists()).toBe(true);
      } finally {
        gateway.kill("SIGTERM");
      }
      expect(await gateway.exited).toBe(0);
    },
    PATIENCE,
  );

  test("a git URL runs the demo", async () => expectDemo(await install("git", `git+file://${ROOT}`)), PATIENCE);
});
