import type { Page } from "puppeteer-core";
import { SECOND } from "../../clock.ts";

const timeout = 6 * SECOND;

/** Loads `url` in a background tab, and takes a PNG once it has drawn itself. */
export async function pictureOf(page: Page, url: string): Promise<Uint8Array> {
  await page.setViewport({ width: 1280, height: 800 });
  // Many pages fill themselves after loading. One that never goes quiet is taken as it is.
  await page.goto(url, { waitUntil: ["load", "networkidle0"], timeout }).catch((error: Error) => {
    if (error.name !== "TimeoutError") throw error;
  });
  if (!page.url().startsWith("http")) throw new Error("there is no such page");
  const session = await page.createCDPSession();
  // Chrome makes no frames for a background tab unless something is watching it.
  await session.send("Page.startScreencast", { maxWidth: 16, maxHeight: 16 }, { timeout });
  const { data } = await session.send("Page.captureScreenshot", {}, { timeout: 2 * timeout });
  return Buffer.from(data, "base64");
}
