import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Home } from "../../config/home.ts";

export const EXTENSION_SOURCE = join(import.meta.dir, "../../extension");

const ICON_SIZES = [16, 32, 128];

export const extensionFolder = (home: Home): string => join(home.root, "extension");

/** Builds the extension, and gives the folder to load unpacked. The folder stays the same, so a reload updates it. */
export async function buildExtension(home: Home): Promise<string> {
  const folder = extensionFolder(home);
  const source = (name: string): string => join(EXTENSION_SOURCE, name);
  mkdirSync(folder, { recursive: true });
  const { default: sharp } = await import("sharp");
  await Promise.all([
    Bun.build({ entrypoints: ["worker.ts", "options.ts"].map(source), outdir: folder, target: "browser" }),
    ...["manifest.json", "options.html", "options.css"].map((name) =>
      Bun.write(join(folder, name), Bun.file(source(name))),
    ),
    ...ICON_SIZES.map((size) =>
      sharp(source("icon.svg"))
        .resize(size)
        .toFile(join(folder, `icon-${size}.png`)),
    ),
  ]);
  return folder;
}
