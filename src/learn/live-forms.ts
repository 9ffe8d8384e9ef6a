import type { Page } from "puppeteer-core";
import { bypassServiceWorker } from "../browser/fetch/index.ts";
import { SECOND } from "../clock.ts";

const TIME_TO_SETTLE = 10 * SECOND;

/** What each form of a page would send, once the page's scripts have run. */
export type LiveForms = [name: string, value: string][][];

/** Loads a page in a spare tab and reads its forms. Only GETs leave the tab, so that no autosave can write. */
export async function readLiveForms(tab: Page, address: string): Promise<LiveForms> {
  const session = await tab.createCDPSession();
  session.on("Fetch.requestPaused", ({ requestId, resourceType, request: { method, url } }) => {
    const isAllowed = method === "GET" && (resourceType !== "Document" || url === address);
    const answer = isAllowed
      ? session.send("Fetch.continueRequest", { requestId })
      : session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
    answer.catch(() => {});
  });
  tab.on("dialog", (dialog) => dialog.dismiss().catch(() => {}));
  await session.send("Fetch.enable");
  await bypassServiceWorker(session);
  await tab.evaluateOnNewDocument(forbidKeepalive);
  try {
    // A page that polls is never idle, and is read as it stands.
    await tab.goto(address, { waitUntil: "networkidle0", timeout: TIME_TO_SETTLE }).catch(() => {});
    return await formsIn(tab);
  } finally {
    // Closing the tab would release the requests that are still held, so the page is stopped and left first.
    await session.send("Emulation.setScriptExecutionDisabled", { value: true });
    await tab.goto("about:blank");
  }
}

/** Runs in the page. A request that may outlive its page can slip past the interception. */
function forbidKeepalive(): void {
  const send = fetch;
  Object.assign(navigator, { sendBeacon: () => true });
  Object.assign(globalThis, {
    fetch: (input: RequestInfo, init?: RequestInit) => send(input, { ...init, keepalive: false }),
    fetchLater: () => ({ activated: false }),
  });
}

function formsIn(tab: Page): Promise<LiveForms> {
  return tab.evaluate(() =>
    [...document.querySelectorAll("form")].map((form) =>
      [...new FormData(form)].flatMap(([name, value]): LiveForms[number] =>
        typeof value === "string" ? [[name, value]] : [],
      ),
    ),
  );
}
