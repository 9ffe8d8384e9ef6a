import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const COMMANDS = [
  "google-chrome-stable",
  "google-chrome",
  "chromium",
  "chromium-browser",
  "brave-browser",
  "brave",
  "microsoft-edge-stable",
  "microsoft-edge",
];
const MAC_APPS = ["Google Chrome", "Chromium", "Brave Browser", "Microsoft Edge"];
const DOWNLOADED_PROGRAMS = [
  "chrome-linux64/chrome",
  "chrome-linux-arm64/chrome",
  "chrome-mac-arm64/Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
  "chrome-mac-x64/Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
];

/** Where a downloaded browser lies, shared by all of this user's homes. */
export function downloadFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "pincer");
}

/** The first Chrome, Chromium, Brave or Edge on this machine. */
export function findChrome(): string | undefined {
  const onPath = COMMANDS.flatMap((command) => Bun.which(command, { PATH: process.env.PATH }) ?? []);
  const apps = ["/Applications", join(homedir(), "Applications")].flatMap((folder) =>
    MAC_APPS.map((app) => join(folder, `${app}.app/Contents/MacOS`, app)),
  );
  return [...onPath, ...apps, ...downloaded()].find((path) => existsSync(path) && !isSnap(path));
}

function downloaded(): string[] {
  const folder = join(downloadFolder(), "chrome");
  const builds = existsSync(folder) ? readdirSync(folder).sort().reverse() : [];
  return builds.flatMap((build) => DOWNLOADED_PROGRAMS.map((program) => join(folder, build, program)));
}

const LARGEST_WRAPPER = 10_000;

/** A snap may not write to hidden folders such as ~/.pincer. Ubuntu's `chromium-browser` is a script that starts one. */
function isSnap(path: string): boolean {
  if (path.startsWith("/snap/")) return true;
  return Bun.file(path).size < LARGEST_WRAPPER && readFileSync(path, "utf8").includes("exec /snap/");
}
