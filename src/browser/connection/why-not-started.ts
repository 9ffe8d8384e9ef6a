import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SECOND } from "../../clock.ts";
import { messageOf } from "../../errors.ts";
import { message, type Text } from "../../messages/index.ts";
import { chromeFlags } from "./chrome-flags.ts";

/** Explains in one line why Chrome did not start, and what to do. */
export async function whyNotStarted(program: string, headless: boolean, error: unknown): Promise<Text> {
  const output = await stderrOf(program, headless).catch(() => "");
  if (/No usable sandbox|SUID sandbox|Failed to move to new namespace/i.test(output)) {
    if (await isAppArmorAtFault(output))
      return message("browser.appArmor", { program, command: allowSandbox(program) });
    return `${program} cannot start its sandbox. Install your system's chromium-sandbox package or allow user namespaces (in Docker, with a seccomp profile), or set PINCER_CDP_URL to a Chrome that runs elsewhere.`;
  }
  if (/Missing X server|\$DISPLAY/.test(output)) return `${program} found no display. Set PINCER_HEADLESS=true.`;
  const library = /error while loading shared libraries: ([^:]+)/.exec(output)?.[1];
  if (library) return `${program} needs ${library}. Install it, or your system's chromium package.`;
  return `${program} did not start (${messageOf(error).split("\n")[0]}). Set PINCER_CHROME_PATH to a Chrome, Chromium, Brave or Edge that does.`;
}

/**
 * Whether AppArmor blocks the sandbox, by the kernel's setting or, where that cannot be read, by Chrome's own guess.
 */
async function isAppArmorAtFault(output: string): Promise<boolean> {
  const setting = Bun.file("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").text();
  return setting.then(
    (text) => text.trim() === "1",
    () => output.includes("AppArmor"),
  );
}

/** A command that lets this one program make user namespaces, and leaves the restriction on for all others. */
function allowSandbox(program: string): string {
  const file = "/etc/apparmor.d/pincer-chrome";
  const profile = `abi <abi/4.0>, profile pincer-chrome "${realpathSync(program)}" flags=(unconfined) { userns, }`;
  return `echo '${profile.replaceAll("'", "'\\''")}' | sudo tee ${file} && sudo apparmor_parser -r ${file}`;
}

/** Runs Chrome once more to read its errors, which puppeteer drops when it connects over a pipe. */
async function stderrOf(program: string, headless: boolean): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "pincer-chrome-"));
  const errors = Bun.file(join(folder, "stderr"));
  const flags = [...chromeFlags(headless), ...(headless ? ["--headless"] : []), `--user-data-dir=${folder}`];
  try {
    await Bun.spawn([program, ...flags, "about:blank"], { stdout: "ignore", stderr: errors, timeout: 3 * SECOND })
      .exited;
    return await errors.text();
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
