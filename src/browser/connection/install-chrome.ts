import { existsSync, readFileSync } from "node:fs";
import type { Settings } from "../../config/settings.ts";
import { messageOf, PincerError } from "../../errors.ts";
import { downloadFolder, findChrome } from "./find-chrome.ts";

type Say = (line: string) => void;

const PACKAGE_MANAGERS: Record<string, string[][]> = {
  "apt-get": [
    ["update", "-qq"],
    ["install", "-y", "-qq", "--no-install-recommends", "chromium", "fonts-liberation"],
  ],
  dnf: [["install", "-y", "chromium"]],
  apk: [["add", "chromium"]],
  pacman: [["-S", "--noconfirm", "--needed", "chromium"]],
  zypper: [["--non-interactive", "install", "chromium"]],
};

/** Installs a Chromium, unless a browser is found or the settings name one. */
export async function ensureChrome({ mode, chromePath }: Settings["browser"], say: Say): Promise<void> {
  if (mode !== "lazy_local" || chromePath || findChrome()) return;
  await installPackage(say);
  if (findChrome()) return;
  try {
    await download(say);
  } catch (error) {
    throw new PincerError(
      `No browser was found, and none could be downloaded (${messageOf(error)}). Install Chrome or Chromium, or set PINCER_CHROME_PATH.`,
    );
  }
}

async function installPackage(say: Say): Promise<void> {
  const manager = Object.keys(PACKAGE_MANAGERS).find((name) => Bun.which(name));
  const isRoot = process.getuid?.() === 0;
  if (!manager || chromiumIsOnlyASnap() || !(isRoot || (await succeeds(["sudo", "-n", "true"], "ignore")))) return;
  say(`Installing Chromium with ${manager}`);
  const asRoot = [...(isRoot ? [] : ["sudo", "-n"]), "env", "DEBIAN_FRONTEND=noninteractive"];
  // One unreachable source fails an update, and the install may still work.
  for (const args of PACKAGE_MANAGERS[manager] ?? []) await succeeds([...asRoot, manager, ...args], process.stderr.fd);
}

function chromiumIsOnlyASnap(): boolean {
  return existsSync("/etc/os-release") && /^ID=ubuntu$/m.test(readFileSync("/etc/os-release", "utf8"));
}

async function succeeds(command: string[], output: number | "ignore"): Promise<boolean> {
  if (!Bun.which(command[0] ?? "")) return false;
  return (await Bun.spawn(command, { stdin: "ignore", stdout: output, stderr: output }).exited) === 0;
}

async function download(say: Say): Promise<void> {
  const { Browser, detectBrowserPlatform, install, resolveBuildId } = await import("@puppeteer/browsers");
  const platform = detectBrowserPlatform();
  if (!platform) throw new Error("there is no build for this system");
  say(`Downloading Chrome for Testing into ${downloadFolder()}`);
  const buildId = await resolveBuildId(Browser.CHROME, platform, "stable");
  const installDeps = process.getuid?.() === 0 && Bun.which("apt-get") !== null;
  await install({ browser: Browser.CHROME, buildId, platform, cacheDir: downloadFolder(), installDeps });
}
