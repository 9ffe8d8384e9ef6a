import type { Page } from "puppeteer-core";

/** Copies a sessionStorage item from another tab of the site, since a login leaves its token only in its own tab. */
export async function borrowSessionStorage(page: Page, origin: string, key: string): Promise<void> {
  const targets = page.browserContext().targets();
  for (const target of targets.filter((one) => one.type() === "page" && URL.parse(one.url())?.origin === origin)) {
    const other = await target.page();
    if (!other || other === page) continue;
    // A tab that shows a dialog never answers.
    const reading = other.evaluate((name) => sessionStorage.getItem(name), key).catch(() => null);
    const value = await Promise.race([reading, Bun.sleep(1000)]);
    if (!value) continue;
    return page.evaluate(
      (site, name, text) => void (self.origin === site && sessionStorage.setItem(name, text)),
      origin,
      key,
      value,
    );
  }
}
