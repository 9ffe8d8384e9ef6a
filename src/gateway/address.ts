import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { type Environment, type Home, homeOf } from "../config/home.ts";
import { VARIABLES } from "../config/variables.ts";

/** What a running gateway tells its clients. The file outlives a crash, so it proves nothing by itself. */
export interface Address {
  url: string;
  /** Where the extension connects, if that is a port of its own. */
  relayUrl?: string;
  token: string;
  pid: number;
  /** Started by a command: no channels, schedules or resumed jobs. */
  passive: boolean;
  /** Digests of the settings that it started with. */
  settings: Record<string, string>;
}

export function readAddress(home: Home): Address | undefined {
  const content = readIfThere(home.address);
  try {
    return content ? JSON.parse(content) : undefined;
  } catch {
    return undefined;
  }
}

export function writeAddress(home: Home, address: Address): void {
  const draft = `${home.address}.new`;
  writeFileSync(draft, JSON.stringify(address), { mode: 0o600 });
  renameSync(draft, home.address);
}

export function settingDigests(home: Home, env: Environment): Record<string, string> {
  const variables = Object.entries(env).filter(
    ([name, value]) => value && (name in VARIABLES || name.startsWith("PINCER_SECRET_")),
  );
  const settings = [...variables, ["pincer.json", readIfThere(home.settings)]];
  return Object.fromEntries(settings.map(([name, value]) => [name, Bun.hash(value ?? "").toString(36)]));
}

/** The names of the settings that differ from those with which the gateway started. */
export function changedSettings(address: Address, env: Environment): string[] {
  const wanted = Object.entries(settingDigests(homeOf(env), env));
  return wanted.filter(([name, digest]) => address.settings[name] !== digest).map(([name]) => name);
}

export function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}
