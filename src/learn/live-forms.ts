import type { Page } from "puppeteer-core";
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
  await session.send("Network.enable");
  await session.send("Network.setBypassServiceWorker", { bypass: true });
  try {
    // A page that polls is never idle, and is read as it stands.
    await tab.goto(address, { waitUntil: "networkidle0", timeout: TIME_TO_SETTLE }).catch(() => {});
    return await formsIn(tab);
  } finally {
    // What a page sends as it closes would pass unchecked.
    await session.send("Emulation.setScriptExecutionDisabled", { value: true });
    await tab.goto("about:blank");
  }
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
