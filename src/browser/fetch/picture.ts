import type { CDPSession, Page } from "puppeteer-core";
import { SECOND } from "../../clock.ts";

const timeout = 6 * SECOND;
const QUIET_MS = 100;

/** Loads `url` in a background tab, and takes a PNG once it has drawn itself. */
export async function pictureOf(page: Page, url: string): Promise<Uint8Array> {
  const session = await page.createCDPSession();
  const [requests] = await Promise.all([followRequests(session), page.setViewport({ width: 1280, height: 800 })]);
  const deadline = performance.now() + timeout;
  await page.goto(url, { timeout }).catch((error: Error) => {
    if (error.name !== "TimeoutError") throw error;
  });
  if (!page.url().startsWith("http")) throw new Error("there is no such page");
  // Many pages fill themselves after loading. One that never goes quiet is taken as it is.
  for (let quiet = false; !quiet && performance.now() < deadline; ) {
    const ended = requests.ended;
    await untilIdle(session);
    quiet = requests.open.size === 0 && requests.ended === ended;
  }
  const { data } = await session.send("Page.captureScreenshot", { optimizeForSpeed: true }, { timeout: 2 * timeout });
  return Buffer.from(data, "base64");
}

async function followRequests(session: CDPSession): Promise<{ open: Set<string>; ended: number }> {
  const requests = { open: new Set<string>(), ended: 0 };
  const end = ({ requestId }: { requestId: string }): void => {
    if (requests.open.delete(requestId)) requests.ended++;
  };
  session.on("Network.requestWillBeSent", ({ requestId, type = "Other" }) => {
    // The others either never end, or end in another target.
    if (["XHR", "Fetch", "Script", "Stylesheet", "Image", "Font"].includes(type)) requests.open.add(requestId);
  });
  session.on("Network.loadingFinished", end).on("Network.loadingFailed", end);
  await session.send("Network.enable");
  return requests;
}

/** A moment passes in the page, and its scripts have nothing left to do. A page that redirects itself ends that. */
async function untilIdle(session: CDPSession): Promise<void> {
  const expression = `new Promise((done) => setTimeout(requestIdleCallback, ${QUIET_MS}, done, { timeout: 500 }))`;
  await session
    .send("Runtime.evaluate", { expression, awaitPromise: true }, { timeout })
    .catch(() => Bun.sleep(QUIET_MS));
}
