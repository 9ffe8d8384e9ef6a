import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "./home.ts";

/** A file in the home that is meant for a person. */
export interface Attachment {
  kind: "photo" | "animation" | "document";
  path: string;
  name: string;
  caption?: string;
}

/** Gives each file a folder of its own, so that it keeps its name and overwrites nothing. */
export function newFilePath(home: Home, name: string): string {
  const folder = join(home.files, crypto.randomUUID().slice(0, 13));
  mkdirSync(folder, { recursive: true });
  const safeName = name.replace(/[\p{Cc}/\\]/gu, "_").replace(/^\.+/, "_");
  return join(folder, [...safeName].slice(-60).join("") || "file");
}

export function saveFile(home: Home, kind: Attachment["kind"], name: string, content: Uint8Array | string): Attachment {
  const path = newFilePath(home, name);
  writeFileSync(path, content);
  return { kind, path, name };
}

export function removeFilesBefore(home: Home, time: number): void {
  for (const entry of readdirSync(home.files)) {
    const path = join(home.files, entry);
    if (statSync(path).mtimeMs < time) rmSync(path, { recursive: true, force: true });
  }
}
