import { existsSync, mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { quote } from "shell-quote";
import type { Home } from "../../config/home.ts";
import { PincerError } from "../../errors.ts";
import { EXTENSION_SOURCE, extensionFolder } from "./build-extension.ts";
import { NATIVE_HOST } from "./shared.ts";

const LINUX_FOLDERS = ["google-chrome", "chromium", "BraveSoftware/Brave-Browser", "microsoft-edge"];
const MAC_FOLDERS = ["Google/Chrome", "Chromium", "BraveSoftware/Brave-Browser", "Microsoft Edge"];

/** Where Chrome, Chromium, Brave and Edge keep this user's data. */
function browserFolders(): string[] {
  if (process.platform === "darwin")
    return MAC_FOLDERS.map((name) => join(homedir(), "Library/Application Support", name));
  return LINUX_FOLDERS.map((name) => join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), name));
}

/** Registers the host with each browser that this user has run, for the built extension. Gives the files written. */
export function installNativeHost(home: Home, folders = browserFolders()): string[] {
  const used = folders.filter((folder) => existsSync(folder));
  if (used.length === 0) {
    throw new PincerError(
      "No Chrome, Chromium, Brave or Edge has been run by this user here. Start one, then try again.",
    );
  }
  const launcher = join(home.root, "native-host");
  const command = quote([process.execPath, join(EXTENSION_SOURCE, "native-host.ts"), home.address]);
  writeFileSync(launcher, `#!/bin/sh\nexec ${command}\n`, { mode: 0o700 });
  const manifest = {
    name: NATIVE_HOST,
    description: "Keeps the Pincer extension awake, and tells it where the gateway listens",
    path: launcher,
    type: "stdio",
    allowed_origins: [`chrome-extension://${unpackedId(extensionFolder(home))}/`],
  };
  return used.map((folder) => {
    mkdirSync(join(folder, "NativeMessagingHosts"), { recursive: true });
    const path = join(folder, "NativeMessagingHosts", `${NATIVE_HOST}.json`);
    writeFileSync(path, JSON.stringify(manifest, null, 2));
    return path;
  });
}

/** Chrome names an unpacked extension by the hash of its path, with the letters a to p as digits. */
export function unpackedId(folder: string): string {
  const hash = Bun.SHA256.hash(realpathSync(folder), "hex").slice(0, 32);
  return hash.replace(/./g, (digit) => "abcdefghijklmnop".charAt(Number.parseInt(digit, 16)));
}
