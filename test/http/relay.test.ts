import { afterEach, beforeEach, expect, test } from "bun:test";
import { SUBPROTOCOL } from "../../src/browser/relay/index.ts";
import { Relay } from "../../src/browser/relay/relay.ts";
import { MINUTE } from "../../src/clock.ts";
import { openDatabase } from "../../src/db/index.ts";
import { quietLog, until } from "../support/basics.ts";
import { TestClock } from "../support/clock.ts";
import { serveRelay } from "../support/extension.ts";

const clock = new TestClock();
const db = openDatabase(":memory:");
let relay: Relay;
let server: ReturnType<typeof serveRelay>;

beforeEach(() => {
  relay = new Relay({ db, clock, log: quietLog }, () => {});
  server = serveRelay(relay);
});
afterEach(() => void server.stop(true));

const trade = (code: unknown, headers = {}) =>
  fetch(`${server.url}relay/pair`, { method: "POST", body: JSON.stringify({ code }), headers });
const newToken = async (): Promise<string> => (await (await trade(relay.newCode().code)).json()).token;

function connect(protocols: string[], headers = {}) {
  const socket = new WebSocket(`ws://${server.url.host}/relay`, { protocols, headers } as any);
  return new Promise<WebSocket | "refused">((resolve) => {
    socket.onopen = () => resolve(socket);
    socket.onerror = () => resolve("refused");
  });
}

test("a code works once, however it is typed, and for ten minutes", async () => {
  const { code } = relay.newCode();
  expect((await trade(` ${code.toLowerCase().replace("-", "")} `)).status).toBe(200);
  expect((await trade(code)).status).toBe(401);
  const late = relay.newCode();
  await clock.advance(10 * MINUTE);
  expect((await trade(late.code)).status).toBe(401);
});

test("after ten wrong codes, even the right one waits a minute", async () => {
  const { code } = relay.newCode();
  for (const guess of [null, 7, {}, "", ..."abcdef"]) expect((await trade(guess)).status).toBe(401);
  expect((await trade(code)).status).toBe(429);
  await clock.advance(MINUTE);
  expect((await trade(code)).status).toBe(200);
});

test("a local program without the token is refused, and so is a web page with it", async () => {
  const token = await newToken();
  expect(await connect([])).toBe("refused");
  expect(await connect([SUBPROTOCOL, "wrong"])).toBe("refused");
  expect(await connect([SUBPROTOCOL, token], { origin: "http://localhost:8080" })).toBe("refused");
  expect((await trade(relay.newCode().code, { origin: "http://localhost:8080" })).status).toBe(403);
  expect(await connect([SUBPROTOCOL, token])).toBeInstanceOf(WebSocket);
});

test("pairing another browser voids the first one's token and socket, and no token is stored", async () => {
  const first = await newToken();
  const socket = (await connect([SUBPROTOCOL, first])) as WebSocket;
  const second = await newToken();
  await until(() => socket.readyState === WebSocket.CLOSED);
  expect([relay.accepts(first), relay.accepts(second)]).toEqual([false, true]);
  expect(Buffer.from(db.$client.serialize()).includes(second)).toBe(false);
});

test("a heartbeat is answered, and nonsense closes the socket", async () => {
  const socket = (await connect([SUBPROTOCOL, await newToken()])) as WebSocket;
  socket.send('{"type":"ping"}');
  expect(await new Promise((resolve) => socket.addEventListener("message", ({ data }) => resolve(data)))).toContain(
    "pong",
  );
  socket.send("nonsense");
  await until(() => socket.readyState === WebSocket.CLOSED);
});

test("a call waits a moment for a paired extension, then says what to do", async () => {
  await newToken();
  const link = relay.link().catch((error) => error.message);
  await clock.advance(MINUTE);
  expect(await link).toContain("Open Chrome on the paired computer");
});
