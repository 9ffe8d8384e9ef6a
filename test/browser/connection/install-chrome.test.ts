import { afterAll, expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, tempHome } from "../../support/basics.ts";

const home = tempHome();
afterAll(home.remove);

/** A machine whose only programs are a package manager that notes its calls, and what that installs. */
function machine() {
  const bin = join(home.root, "bin");
  const calls = join(bin, "calls");
  rmSync(bin, { recursive: true, force: true });
  mkdirSync(bin);
  symlinkSync("/usr/bin/env", join(bin, "env"));
  const script = (name: string, body: string) =>
    writeFileSync(join(bin, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  script("sudo", 'shift; [ "$1" = true ] || exec "$@"');
  script("dnf", `echo "$@" >> ${calls}; /bin/cp ${bin}/sudo ${bin}/chromium`);
  return (env = {}) => {
    const { exitCode, stdout } = Bun.spawnSync([process.execPath, join(ROOT, "scripts/install-chromium.ts")], {
      env: { PATH: bin, HOME: home.root, PINCER_HOME: home.root, ...env },
    });
    expect([exitCode, stdout.toString()]).toEqual([0, ""]);
    return existsSync(calls) ? readFileSync(calls, "utf8") : "";
  };
}

const usesPackages = process.platform === "linux" && !/^ID=ubuntu$/m.test(readFileSync("/etc/os-release", "utf8"));

test.if(usesPackages)("with no browser the package manager installs one, once", () => {
  const setUp = machine();
  expect(setUp()).toBe("install -y chromium\n");
  expect(setUp()).toBe("install -y chromium\n");
});

test.each([
  { PINCER_CHROME_PATH: "/opt/chrome" },
  { PINCER_CDP_URL: "http://127.0.0.1:1" },
  { PINCER_BROWSER_MODE: "extension_relay" },
])("nothing is installed with %j", (env) => expect(machine()(env)).toBe(""));
