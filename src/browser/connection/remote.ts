import { lookup } from "node:dns/promises";
import { z } from "zod";
import { SECOND } from "../../clock.ts";
import { message } from "../../messages/index.ts";
import { firstTabsOf } from "./keep-drawing.ts";
import { BrowserLostError, type Link, PUPPETEER_OPTIONS } from "./link.ts";

const TIME_TO_ANSWER = 15 * SECOND;
/** The switch at chrome://inspect serves this socket alone, and holds its handshake until a person clicks Allow. */
const SWITCH_PATH = "/devtools/browser";
const TIME_TO_ALLOW = 60 * SECOND;

const versionReply = z.object({ webSocketDebuggerUrl: z.url() });

/** An address without its path, query and password, any of which may be a secret. */
export function shownAddress(address: string): string {
  return new URL(address).origin;
}

/** Connects to a running Chrome, in its default context. */
export async function connectRemote(address: string): Promise<Link> {
  const { connect } = await import("puppeteer-core");
  const url = new URL(address);
  const headers = takeCredentials(url);
  try {
    const socket = url.protocol.startsWith("http") ? await discover(url, headers) : url;
    const browser = await connect({
      ...PUPPETEER_OPTIONS,
      browserWSEndpoint: socket.href,
      wsOptions: { headers, handshakeTimeout: socket.pathname === SWITCH_PATH ? TIME_TO_ALLOW : TIME_TO_ANSWER },
    });
    const firstTabs = await firstTabsOf(browser).catch(() => undefined);
    return { browser, owned: false, onScreen: false, firstTabs, lent: async () => [], end: () => browser.disconnect() };
  } catch (error) {
    const params = { address: shownAddress(address), why: reasonOf(error), port: url.port || "9222" };
    throw new BrowserLostError(message("browser.noRemote", params));
  }
}

function takeCredentials(url: URL): Record<string, string> {
  if (!url.username && !url.password) return {};
  const credentials = Buffer.from(decodeURIComponent(`${url.username}:${url.password}`));
  url.username = url.password = "";
  return { Authorization: `Basic ${credentials.toString("base64")}` };
}

/** Asks for the WebSocket's path. The host is ours: behind a proxy or in a container, Chrome does not know its own. */
async function discover(address: URL, headers: Record<string, string>): Promise<URL> {
  const url = new URL(address);
  url.pathname = url.pathname.replace(/(\/json\/version)?\/?$/, "/json/version");
  const ask = (): Promise<Response> => fetch(url, { headers, signal: AbortSignal.timeout(TIME_TO_ANSWER) });
  let response = await ask();
  // Chrome answers only to an IP address or "localhost", not to a name such as a container's.
  if (response.status === 500 && (await response.text()).includes("Host header")) {
    url.hostname = (await lookup(url.hostname, 4)).address;
    response = await ask();
  }
  if (response.status === 404) return new URL(`${url.origin.replace(/^http/, "ws")}${SWITCH_PATH}${url.search}`);
  if (!response.ok) throw new Error(`it answered ${response.status}`);
  const reply = versionReply.safeParse(await response.json().catch(() => undefined));
  if (!reply.success) throw new Error("what answers there is not Chrome's debugging port");

  const told = new URL(reply.data.webSocketDebuggerUrl);
  const socket = new URL(`${url.origin.replace(/^http/, "ws")}${told.pathname}${told.search}`);
  for (const [name, value] of url.searchParams)
    if (!socket.searchParams.has(name)) socket.searchParams.set(name, value);
  return socket;
}

function reasonOf(error: unknown): string {
  // A WebSocket fails with an event, not an Error.
  const words = z.object({ message: z.string() }).safeParse(error).data?.message ?? "it refused the connection";
  if (/Unable to connect|Failed to connect|ECONNREFUSED/.test(words)) return "nothing listens";
  return words.replace(/\b(?:http|ws)s?:\/\/[^\s'"]+/g, "the address");
}
