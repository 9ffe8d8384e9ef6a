import { buildExtension, type Relay } from "../../src/browser/relay/index.ts";
import { unpackedId } from "../../src/browser/relay/install-native-host.ts";
import type { Home } from "../../src/config/home.ts";
import { relayRoutes, websocket } from "../../src/http/relay.ts";
import { until } from "./basics.ts";
import { startChromium } from "./chromium.ts";

/** The relay's routes alone, on loopback. */
export function serveRelay(relay: Relay, port = 0) {
  return Bun.serve({ hostname: "127.0.0.1", port, fetch: relayRoutes(relay).fetch, websocket });
}

/**
 * A person's Chromium with the real extension. The debugging port plays that person, and touches only the extension's
 * own pages: a debugger on any other tab would change what is tested.
 */
export async function startExtension(home: Home, { others = [] as string[], folder = "", built = "" } = {}) {
  const path = built || (await buildExtension(home));
  const origin = `chrome-extension://${unpackedId(path)}`;
  const chromium = await startChromium({ folder, args: [`--load-extension=${[path, ...others]}`] });

  async function targetAt(file: string) {
    const targets: any[] = await (await fetch(`${chromium.url}/json/list`)).json();
    return targets.find(({ url }) => url === `${origin}/${file}`);
  }

  async function command(file: string, method: string, params = {}) {
    const socket = new WebSocket((await until(() => targetAt(file), file)).webSocketDebuggerUrl);
    socket.onopen = () => socket.send(JSON.stringify({ id: 1, method, params }));
    const reply = await new Promise<any>((resolve) => {
      socket.onmessage = ({ data }) => JSON.parse(data).id === 1 && resolve(JSON.parse(data));
      socket.onclose = () => resolve({});
    });
    socket.close();
    return reply.result;
  }

  async function evaluate(file: string, code: (...args: any[]) => unknown, ...args: unknown[]) {
    const expression = `(${code})(...${JSON.stringify(args)})`;
    const reply = await command(file, "Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
    if (reply?.exceptionDetails) throw new Error(reply.exceptionDetails.exception.description);
    return reply?.result.value;
  }

  const inWorker = evaluate.bind(null, "worker.js");
  const inOptions = evaluate.bind(null, "options.html");
  const textOf = (id: string): Promise<string> => inOptions((id) => document.getElementById(id)?.textContent, id);

  /** Fills in the options page, which opens by itself at installation. */
  async function submit(address: string, code: string) {
    await until(() => textOf("status"));
    await inOptions(
      (address, code) => {
        document.querySelector<HTMLInputElement>("#address")!.value = address;
        document.querySelector<HTMLInputElement>("#code")!.value = code;
        document.querySelector<HTMLElement>("[type=submit]")!.click();
      },
      address,
      code,
    );
  }

  return {
    ...chromium,
    inWorker,
    inOptions,
    textOf,
    submit,
    command,
    async pair(address: string, code: string) {
      await submit(address, code);
      await until(async () => (await textOf("status")) === "Connected.");
    },
    /** The person opens a tab. Gives its id once it has loaded. */
    async openTab(url: string): Promise<number> {
      const id = await inWorker(async (url) => (await chrome.tabs.create({ url })).id, url);
      await until(() => inWorker(async (id) => (await chrome.tabs.get(id)).status === "complete", id));
      return id;
    },
    /** Headless Chromium has no toolbar, so this raises the event that its button would. */
    clickButton: (tabId: number) =>
      inWorker(async (id) => (chrome.action.onClicked as any).dispatch(await chrome.tabs.get(id)), tabId),
    badge: (tabId?: number): Promise<string> =>
      inWorker((tabId) => chrome.action.getBadgeText(tabId ? { tabId } : {}), tabId),
    async stopWorker() {
      await fetch(`${chromium.url}/json/close/${(await until(() => targetAt("worker.js"))).id}`);
    },
  };
}
