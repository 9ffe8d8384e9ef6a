import type { Server, ServerWebSocket, WebSocketHandler } from "bun";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { cors } from "hono/cors";
import { z } from "zod";
import { type Relay, SUBPROTOCOL } from "../browser/relay/index.ts";

/** What a route passes to `server.upgrade` as `data`, to be handed its socket. */
export interface SocketData {
  open(socket: ServerWebSocket<SocketData>): { message(text: string): void; close(): void };
  listener?: ReturnType<SocketData["open"]>;
}

/** The `websocket` option of `Bun.serve`. Its limits leave room for a full-page screenshot or an upload. */
export const websocket: WebSocketHandler<SocketData> = {
  maxPayloadLength: 256 * 2 ** 20,
  backpressureLimit: 256 * 2 ** 20,
  closeOnBackpressureLimit: true,
  idleTimeout: 60,
  open(socket) {
    socket.data.listener = socket.data.open(socket);
  },
  message: (socket, message) => socket.data.listener?.message(String(message)),
  close: (socket) => socket.data.listener?.close(),
};

type Env = { Bindings: Server<SocketData> };

const pairRequest = z.object({ code: z.string() });

const isExtension = (origin: string): boolean => origin.startsWith("chrome-extension://");

/** The extension's two routes. They check the origin themselves, and need Bun's server as Hono's `env`. */
export function relayRoutes(relay: Relay): Hono<Env> {
  return new Hono<Env>()
    .use("/relay/*", async (c, next) => {
      const origin = c.req.header("origin");
      if (origin === undefined || isExtension(origin)) return next();
      return c.json({ error: "Only the Pincer extension may use the relay." }, 403);
    })
    .use("/relay/*", cors({ origin: (origin) => origin }))
    .post("/relay/pair", bodyLimit({ maxSize: 1000 }), (c) => pair(c, relay))
    .get("/relay", (c) => connect(c, relay));
}

async function pair(c: Context<Env>, relay: Relay): Promise<Response> {
  const request = pairRequest.safeParse(await c.req.json().catch(() => undefined));
  const trade = relay.pair(request.data?.code ?? "");
  switch (trade.kind) {
    case "paired":
      return c.json({ token: trade.token });
    case "wrong":
      return c.json({ error: "That code is wrong, used or expired. Run pincer extension for a new one." }, 401);
    case "throttled":
      return c.json({ error: "Too many wrong codes. Wait a minute, then try again." }, 429, { "retry-after": "60" });
  }
}

/**
 * Opens the extension's WebSocket. A plain request only checks the token, as a browser does not tell a script why a
 * WebSocket was refused.
 */
function connect(c: Context<Env>, relay: Relay): Response {
  const offered = c.req.header("sec-websocket-protocol")?.split(/,\s*/);
  const token = offered?.[1] ?? c.req.header("authorization")?.replace(/^Bearer /, "");
  if (!token || !relay.accepts(token)) {
    return c.json({ error: "This browser is not paired. Run pincer extension for a code." }, 401);
  }
  if (offered?.[0] === SUBPROTOCOL) {
    const data: SocketData = { open: (socket) => relay.accept(socket) };
    c.env.upgrade(c.req.raw, { data, headers: { "sec-websocket-protocol": SUBPROTOCOL } });
  }
  return c.body(null, 204);
}
