import { readFileSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { SECOND, systemClock } from "../../clock.ts";

const LOCK_FILES = ["SingletonLock", "SingletonSocket", "SingletonCookie"];
const TIME_TO_EXIT = 5 * SECOND;
const POLL_MS = 25;

/**
 * Makes a profile's folder ready for a new Chrome. One whose gateway died is already closing, and gets time to save
 * its logins before it is killed. A lock from another host name, as after a container is made anew, is just removed.
 */
export async function freeProfile(folder: string): Promise<void> {
  const pid = lockHolder(folder);
  if (pid && !(await hasLeft(pid, folder))) {
    process.kill(pid, "SIGKILL");
    await hasLeft(pid, folder);
  }
  for (const name of LOCK_FILES) rmSync(join(folder, name), { force: true });
}

function lockHolder(folder: string): number | undefined {
  try {
    return Number(readlinkSync(join(folder, "SingletonLock")).split("-").at(-1));
  } catch {
    return undefined;
  }
}

// A process that is not our child sends no event when it ends, and ends in real time.
async function hasLeft(pid: number, folder: string): Promise<boolean> {
  for (let waited = 0; waited < TIME_TO_EXIT; waited += POLL_MS) {
    if (!`${commandLineOf(pid)} `.includes(`--user-data-dir=${folder} `)) return true;
    await systemClock.sleep(POLL_MS);
  }
  return false;
}

function commandLineOf(pid: number): string {
  try {
    if (process.platform === "linux") return readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ");
    return Bun.spawnSync(["ps", "-ww", "-o", "command=", "-p", String(pid)])
      .stdout.toString()
      .trim();
  } catch {
    return "";
  }
}
