import { existsSync, mkdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { $ } from "bun";

/** The back offices, most of them GPL, live outside the project and its dependencies. */
const CACHE = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "pincer-test");

/** Runs `install` in a cache folder of that name, unless an earlier run finished there. */
export async function cached(name: string, install: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = join(CACHE, name);
  const finished = join(folder, ".installed");
  if (existsSync(finished)) return folder;
  console.error(`Installing ${name} into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await install(folder);
  await Bun.write(finished, "");
  return folder;
}

/** Runs a command quietly; its output shows only if it fails. */
export async function run(command: string[], cwd?: string): Promise<void> {
  const { exitCode, stdout, stderr } = await $`${command}`
    .cwd(cwd ?? process.cwd())
    .nothrow()
    .quiet();
  if (exitCode !== 0) throw new Error(`${command.join(" ")} failed:\n${stdout}${stderr}`);
}

export async function aptGet(...args: string[]): Promise<void> {
  if (!Bun.which("apt-get")) throw new Error("The real back offices come from Debian packages, and need apt-get.");
  const sudo = process.getuid?.() === 0 ? [] : ["sudo"];
  await run([...sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-o", "DPkg::Lock::Timeout=300", ...args]);
}

export async function ensureDebianPackages(packages: string[]): Promise<void> {
  const states = await $`dpkg-query -W -f=${"${db:Status-Status}\n"} ${packages}`.nothrow().quiet().text();
  if (states.split("\n").filter((state) => state === "installed").length === packages.length) return;
  await aptGet("update");
  await aptGet("install", "-y", "--no-install-recommends", ...packages);
}
