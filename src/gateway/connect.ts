import { spawn } from "node:child_process";
import { closeSync, existsSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import { createHome, type Environment, type Home, homeOf } from "../config/home.ts";
import { PincerError } from "../errors.ts";
import { changedSettings, readAddress, readIfThere } from "./address.ts";
import { Client, GatewayGoneError } from "./client.ts";

const ROOT = join(import.meta.dir, "../..");
const POLL_MS = 15;
const TIMEOUT_MS = 90_000;
const LONGEST_LOG = 5_000_000;

/** The gateway of this home, if one answers. */
export async function findGateway(home: Home): Promise<Client | undefined> {
  const address = readAddress(home);
  if (!address || !isAlive(address.pid)) return undefined;
  const client = new Client(address);
  try {
    return (await client.call("gateway.ping", {})).pid === address.pid ? client : undefined;
  } catch (error) {
    if (error instanceof GatewayGoneError) return undefined;
    throw error;
  }
}

/** The gateway of this home. Where none runs, a passive one is started in the background. */
export async function connect(env: Environment): Promise<Client> {
  const home = homeOf(env);
  const running = await findGateway(home);
  if (running && !isOutdated(running, env)) return running;
  // Checked here, so that a wrong setting is this command's error and not a line in the log.
  (await import("../config/settings.ts")).loadSettings(env);
  if (running && !(await running.call("gateway.stop", { onlyIfIdle: true })).stopping) return running;
  return startPassive(home, env);
}

/** Waits until the gateway has finished its rows in flight and let go of the home. */
export async function untilStopped(home: Home): Promise<void> {
  const { isLocked } = await import("./lock.ts");
  const deadline = Date.now() + TIMEOUT_MS;
  while (existsSync(home.lock) && isLocked(home)) {
    if (Date.now() > deadline) throw new PincerError(`The gateway has not stopped yet. See ${home.log}.`);
    await Bun.sleep(POLL_MS);
  }
}

/** Whether a passive gateway has old settings. Someone who mends one and runs the command again expects it to count. */
function isOutdated({ address }: Client, env: Environment): boolean {
  return address.passive && changedSettings(address, env).length > 0;
}

async function startPassive(home: Home, env: Environment): Promise<Client> {
  const { isLocked } = await import("./lock.ts");
  createHome(home);
  let child: ReturnType<typeof spawn> | undefined;
  for (const deadline = Date.now() + TIMEOUT_MS; Date.now() < deadline; await Bun.sleep(POLL_MS)) {
    const client = await findGateway(home);
    if (client) return client;
    if (child?.exitCode || child?.signalCode) {
      const lastLine = readIfThere(home.log)?.trim().split("\n").at(-1);
      throw new PincerError(`The gateway could not start. ${lastLine}`);
    }
    // One that found the home taken has left quietly; the holder is either starting or stopping.
    if ((!child || child.exitCode === 0) && !isLocked(home)) child = spawnPassive(home, env);
  }
  throw new PincerError(`The gateway does not answer. See ${home.log}, then run pincer stop.`);
}

function spawnPassive(home: Home, env: Environment): ReturnType<typeof spawn> {
  const size = statSync(home.log, { throwIfNoEntry: false })?.size ?? 0;
  const log = openSync(home.log, size > LONGEST_LOG ? "w" : "a", 0o600);
  const args = [`--config=${join(ROOT, "bunfig.toml")}`, join(ROOT, "src/main.ts"), "serve", "--passive"];
  const child = spawn(process.execPath, args, { env, detached: true, stdio: ["ignore", log, log] });
  child.unref();
  closeSync(log);
  return child;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
