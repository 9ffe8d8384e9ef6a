import { EventEmitter, once } from "node:events";
import type { CDPSession, Page } from "puppeteer-core";
import { SECOND } from "../../clock.ts";

const timeout = 6 * SECOND;
const QUIET_MS = 100;

/** Loads `url` afresh in a background tab, and takes a PNG once it has drawn itself. */
export async function pictureOf(page: Page, url: string): Promise<Uint8Array> {
  const session = await page.createCDPSession();
  try {
    const requests = new OpenRequests(session);
    await Promise.all([
      session.send("Network.enable"),
      session.send("Page.enable"),
      page.setViewport({ width: 1280, height: 800 }),
    ]);
    const late = AbortSignal.timeout(timeout);
    await load(page, session, url);
    // Many pages fill themselves after loading. One that never goes quiet is taken as it is.
    for (let quiet = false; !quiet && !late.aborted; ) {
      await requests.ended(late);
      quiet = await Promise.race([untilIdle(session).then(() => true), requests.nextStart().then(() => false)]);
    }
    const { data } = await session.send("Page.captureScreenshot", { optimizeForSpeed: true }, { timeout: 2 * timeout });
    return Buffer.from(data, "base64");
  } finally {
    await session.detach().catch(() => {});
  }
}

/** Goes to `url`. A time-out is no error once the new document has arrived. */
async function load(page: Page, session: CDPSession, url: string): Promise<void> {
  let arrived = false;
  session.on("Page.frameNavigated", ({ frame }) => {
    arrived ||= frame.parentId === undefined;
  });
  await page.goto(url, { timeout }).catch((error: Error) => {
    if (error.name !== "TimeoutError") throw error;
    if (!arrived) throw new Error("it did not answer in time");
  });
  if (!page.url().startsWith("http")) throw new Error("there is no such page");
}

/** Follows the requests with which a page fills itself. The other kinds either never end, or end in another target. */
class OpenRequests {
  readonly #open = new Set<string>();
  readonly #changes = new EventEmitter();

  constructor(session: CDPSession) {
    const end = ({ requestId }: { requestId: string }): void => {
      if (this.#open.delete(requestId)) this.#changes.emit("end");
    };
    session.on("Network.loadingFinished", end).on("Network.loadingFailed", end);
    session.on("Network.requestWillBeSent", ({ requestId, type = "Other" }) => {
      if (!["XHR", "Fetch", "Script", "Stylesheet", "Image", "Font"].includes(type)) return;
      this.#open.add(requestId);
      this.#changes.emit("start");
    });
  }

  nextStart(): Promise<unknown> {
    return once(this.#changes, "start");
  }

  async ended(signal: AbortSignal): Promise<void> {
    while (this.#open.size > 0 && !signal.aborted) await once(this.#changes, "end", { signal }).catch(() => {});
  }
}

/** Waits a moment, and then until the page's scripts are idle or the page redirects itself. */
async function untilIdle(session: CDPSession): Promise<void> {
  const expression = `new Promise((done) => setTimeout(requestIdleCallback, ${QUIET_MS}, done, { timeout: 500 }))`;
  await session
    .send("Runtime.evaluate", { expression, awaitPromise: true }, { timeout })
    .catch(() => Bun.sleep(QUIET_MS));
}
