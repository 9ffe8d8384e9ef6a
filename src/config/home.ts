import { chmodSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { InputError, messageOf } from "../errors.ts";

export type Environment = Record<string, string | undefined>;

/** Where everything that Pincer stores lies. */
export interface Home {
  root: string;
  settings: string;
  database: string;
  /** Held by the running gateway. */
  lock: string;
  /** Tells clients where the running gateway listens. */
  address: string;
  token: string;
  log: string;
  /** The folder of the browser profiles, with one in each subfolder. */
  profiles: string;
  /** Screenshots, GIFs, downloads and attachments; cleared as they age. */
  files: string;
}

export function homeOf(env: Environment): Home {
  const root = resolve((env.PINCER_HOME || "~/.pincer").replace(/^~(?=\/|$)/, homedir()));
  return {
    root,
    settings: join(root, "pincer.json"),
    database: join(root, "pincer.db"),
    lock: join(root, "gateway.lock"),
    address: join(root, "gateway.json"),
    token: join(root, "token"),
    log: join(root, "gateway.log"),
    profiles: join(root, "profiles"),
    files: join(root, "files"),
  };
}

/** Makes the home's folders. They hold logins, so only their owner may read them. */
export function createHome(home: Home): void {
  try {
    for (const folder of [home.root, home.profiles, home.files]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    chmodSync(home.root, 0o700);
  } catch (error) {
    throw new InputError(`Cannot use ${home.root} (${messageOf(error)}). Set PINCER_HOME to a folder that you own.`);
  }
}
