import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ensureDebianPackages, run } from "./install.ts";

/** Opens a spreadsheet in LibreOffice Calc, and saves it again in a format. */
export async function savedAgain(name: string, content: Uint8Array | string, format: "xlsx" | "csv") {
  await ensureDebianPackages(["libreoffice-calc"]);
  const folder = mkdtempSync(join(tmpdir(), "pincer-calc-"));
  try {
    await Bun.write(join(folder, name), content);
    const profile = `-env:UserInstallation=file://${folder}/profile`;
    // 44, 34 and 76 stand for commas, double quotes and UTF-8.
    const filter = format === "csv" ? "csv:Text - txt - csv (StarCalc):44,34,76" : format;
    await run(["soffice", profile, "--headless", "--convert-to", filter, "--outdir", "saved", name], folder);
    return await Bun.file(join(folder, "saved", name.replace(/\w+$/, format))).bytes();
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
