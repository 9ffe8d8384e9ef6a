import type { CDPSession, Page, Protocol } from "puppeteer-core";

const BLANK = btoa('<!doctype html><title>Pincer</title><link rel="icon" href="data:,">');

/** Shows an empty document on an origin that has no usable page. The site sees no request for it. */
export async function showBlankPage(page: Page, session: CDPSession, origin: string): Promise<void> {
  const url = `${origin}/pincer-blank-page`;
  const answer = ({ requestId }: Protocol.Fetch.RequestPausedEvent): void => {
    const responseHeaders = [{ name: "content-type", value: "text/html" }];
    session
      .send("Fetch.fulfillRequest", { requestId, responseCode: 200, responseHeaders, body: BLANK })
      .catch(() => {});
  };
  session.on("Fetch.requestPaused", answer);
  await session.send("Fetch.enable", { patterns: [{ urlPattern: url }] });
  try {
    await page.goto(url, { waitUntil: "domcontentloaded" });
  } finally {
    session.off("Fetch.requestPaused", answer);
    await session.send("Fetch.disable");
  }
}

/** Whether anything answers at `url`, with whatever status. */
export function answers(page: Page, url: string): Promise<boolean> {
  return page.evaluate(
    (address) =>
      fetch(address, { method: "HEAD", redirect: "manual", signal: AbortSignal.timeout(5000) }).then(
        Boolean,
        () => false,
      ),
    url,
  );
}
