import type { Page } from "puppeteer-core";

const isWebPage = (url: string): boolean => /^https?:/.test(url);

/** Goes back one page, but never to the blank page that a tab begins with. False where there is none to go to. */
export async function goBack(page: Page): Promise<boolean> {
  const session = await page.createCDPSession();
  const { currentIndex, entries } = await session.send("Page.getNavigationHistory").finally(() => session.detach());
  const earlier = entries[currentIndex - 1];
  if (!earlier || !isWebPage(earlier.url)) return false;
  await page.goBack({ waitUntil: "domcontentloaded" }).catch(() => {});
  // The answer to a form comes back as Chrome's error page, whose Reload would send the form again.
  if (await page.evaluate(() => location.protocol === "chrome-error:")) {
    await page.evaluate((url) => location.replace(url), earlier.url);
  }
  return true;
}

/** Reloads the page, or opens `startUrl` again if the first page never arrived. */
export function reload(page: Page, startUrl: string): Promise<unknown> {
  return page.url() === "about:blank" ? page.goto(startUrl) : page.reload();
}
