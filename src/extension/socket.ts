import type { FromExtension, Params, ToExtension } from "../browser/relay/protocol.ts";
import { SUBPROTOCOL } from "../browser/relay/shared.ts";
import { type Pairing, readSaved, readShown, type Status } from "./state.ts";

/** Chrome ends a worker that has been quiet for 30 seconds. */
const HEARTBEAT_MS = 20_000;
const LONGEST_SILENCE_MS = 30_000;
const TIME_TO_ANSWER_MS = 5000;
const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 3000;

interface Listener {
  status(status: Status): void;
  open(): Promise<void>;
  message(message: ToExtension): void;
  closed(): Promise<void>;
}

/** The socket to the gateway. It is made again for as long as this browser is paired. */
export class GatewaySocket {
  #socket: WebSocket | undefined;
  #wake = (): void => {};

  constructor(private readonly listener: Listener) {}

  send(message: FromExtension): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /**
   * Returns the function that answers an order. It drops a late reply: on a new socket, its id belongs to another
   * order.
   */
  replyTo(id: number): (outcome: { result: Params } | { error: string; keptOut: boolean }) => void {
    const socket = this.#socket;
    return (outcome) => {
      if (this.#socket === socket) this.send({ type: "reply", id, ...outcome });
    };
  }

  /** Starts over at once, as after a change of the pairing. */
  reconnect(): void {
    this.#wake();
  }

  async run(): Promise<never> {
    for (let retryMs = FIRST_RETRY_MS; ; retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS)) {
      const { promise: woken, resolve } = Promise.withResolvers<void>();
      this.#wake = resolve;
      const { pairing, paused } = await readSaved();
      if (!pairing || paused) {
        this.listener.status(pairing ? "paused" : "unpaired");
        await woken;
        continue;
      }
      const found = await findGateway(pairing);
      if (typeof found !== "string") {
        await this.#talk(found, woken);
        retryMs = FIRST_RETRY_MS;
      }
      this.listener.status(found === "refused" ? found : "away");
      await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, retryMs))]);
    }
  }

  /** Opens the socket, and resolves when it closes or falls silent. */
  async #talk({ address, token }: Pairing, woken: Promise<void>): Promise<void> {
    const socket = new WebSocket(`${address.replace(/^http/, "ws")}/relay`, [SUBPROTOCOL, token]);
    const { promise: ended, resolve: end } = Promise.withResolvers<void>();
    let heardAt = Date.now();
    const isStale = (): boolean => Date.now() - heardAt > LONGEST_SILENCE_MS;
    const heartbeat = setInterval(() => (isStale() ? end() : this.send({ type: "ping" })), HEARTBEAT_MS);
    socket.onclose = () => end();
    socket.onmessage = ({ data }) => {
      // An order that waited out a laptop's sleep may be a write that the gateway has long given up.
      if (isStale()) return end();
      heardAt = Date.now();
      this.listener.message(JSON.parse(data));
    };
    socket.onopen = () => {
      this.listener.status("connected");
      this.listener.open().catch(() => end());
    };
    this.#socket = socket;
    await Promise.race([ended, woken]);
    clearInterval(heartbeat);
    socket.close();
    await this.listener.closed();
  }
}

/** Tries the paired address, then, if that is on this machine, the one that the Native Messaging host found. */
async function findGateway({ address, token }: Pairing): Promise<Pairing | "refused" | "away"> {
  const { found } = await readShown();
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(new URL(address).hostname);
  let refused = false;
  for (const candidate of isLocal && found ? [address, found] : [address]) {
    const response = await fetch(`${candidate}/relay`, {
      headers: { authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(TIME_TO_ANSWER_MS),
    }).catch(() => undefined);
    if (response?.status === 204) return { address: candidate, token };
    refused ||= response?.status === 401;
  }
  return refused ? "refused" : "away";
}
