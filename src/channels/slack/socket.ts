import { SECOND, untilAborted } from "../../clock.ts";
import type { Log } from "../../config/log.ts";
import { messageOf } from "../../errors.ts";
import type { SlackClient } from "./client.ts";
import type { Listener } from "./listener.ts";

const GREETING_WAIT = 30 * SECOND;

interface Envelope {
  body: unknown;
  ack(answer?: object): Promise<void>;
}

/**
 * Holds one socket until it closes. Bolt does not reconnect: its attempts overlap, and one with a revoked token ends
 * the process.
 */
export async function listenOnSocket(
  { client, listener, appToken, log }: { client: SlackClient; listener: Listener; appToken: string; log: Log },
  up: () => void,
  signal: AbortSignal,
): Promise<void> {
  const bolt = await import("@slack/bolt");
  const clientOptions = client.options(bolt);
  const { client: socket } = new bolt.SocketModeReceiver({
    appToken,
    autoReconnectEnabled: false,
    logger: clientOptions.logger,
    installerOptions: { clientOptions },
  });
  socket.on("slack_event", async ({ body, ack }: Envelope) => {
    try {
      await ack(await listener.hear(body));
    } catch (error) {
      log.warn(`A Slack event was not acknowledged: ${messageOf(error)}`);
    }
  });
  const closed = new Promise((resolve) => socket.once("disconnected", resolve));
  const silence = setTimeout(() => socket.disconnect(), GREETING_WAIT);
  try {
    const starting = client.call(() => socket.start(), "SLACK_APP_TOKEN");
    await untilAborted(starting, signal);
    clearTimeout(silence);
    up();
    await untilAborted(closed, signal);
  } finally {
    clearTimeout(silence);
    await socket.disconnect();
  }
}
