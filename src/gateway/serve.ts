import { type Environment, homeOf } from "../config/home.ts";
import { loadSettings } from "../config/settings.ts";
import { findGateway, untilStopped } from "./connect.ts";
import { type Gateway, HomeTakenError, startGateway } from "./index.ts";

const TRIES = 20;
const BETWEEN_TRIES_MS = 100;

/** Runs a gateway in this process until it is told to stop. */
export async function serve(env: Environment, passive: boolean, onReady: (url: string) => void): Promise<void> {
  const gateway = passive ? await startUnlessTaken(env) : await takeOver(env);
  if (!gateway) return;
  const { log } = gateway.parts;
  // One library's stray failure must not end the rows in flight, nor the other channel.
  process.on("unhandledRejection", (error) => log.error({ err: error }, "A background task failed"));
  // A second signal has its usual effect. The journal is made for that.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void gateway.stop());
  if (!passive) onReady(gateway.url);
  await gateway.stopped;
}

async function startUnlessTaken(env: Environment): Promise<Gateway | undefined> {
  try {
    return await startGateway({ env, passive: true });
  } catch (error) {
    if (error instanceof HomeTakenError) return undefined;
    throw error;
  }
}

/** A passive gateway gives way; another `serve` does not. */
async function takeOver(env: Environment): Promise<Gateway> {
  const home = homeOf(env);
  loadSettings(env);
  for (let tries = 1; ; tries++) {
    try {
      return await startGateway({ env });
    } catch (error) {
      if (!(error instanceof HomeTakenError)) throw error;
      const holder = await findGateway(home);
      if (holder?.address.passive === false || tries === TRIES) throw error;
      if (holder) await holder.call("gateway.stop", {}).then(() => untilStopped(home));
      else await Bun.sleep(BETWEEN_TRIES_MS * tries);
    }
  }
}
