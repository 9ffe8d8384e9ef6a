import { isIP } from "node:net";
import type { CDPSession, Page, Protocol } from "puppeteer-core";
import type { SitePage } from "./request.ts";

type Paused = Protocol.Fetch.RequestPausedEvent;

const PATH = "/pincer-blank-page";
const BLANK = btoa('<!doctype html><title>Pincer</title><link rel="icon" href="data:,">');
const AS_PAGE = { responseCode: 200, responseHeaders: [{ name: "content-type", value: "text/html" }] };
/** Harmless requests, of which a site answers at least one itself, though it redirects every page to its login. */
const PROBES = [
  { method: "HEAD", path: PATH },
  { method: "OPTIONS", path: PATH },
  { method: "HEAD", path: "/favicon.ico" },
];

/** Shows an empty document on an origin that has no usable page. */
export async function showBlankPage(page: Page, session: CDPSession, site: SitePage): Promise<void> {
  const { origin } = new URL(site.url);
  const show = async (answer: (event: Paused) => Promise<unknown>): Promise<void> => {
    const listener = (event: Paused): void => void answer(event).catch(() => {});
    session.on("Fetch.requestPaused", listener);
    await session.send("Fetch.enable", { patterns: [{ urlPattern: origin + PATH }] });
    try {
      await page.goto(origin + PATH, { waitUntil: "domcontentloaded" });
    } finally {
      session.off("Fetch.requestPaused", listener);
      await session.send("Fetch.disable");
    }
  };
  for (const { method, path } of needsRealAnswer(site) ? PROBES : []) {
    const shown = show((event) => askSite(session, event, method, origin + path));
    if (await shown.then(() => true).catch(() => false)) return;
  }
  await show(({ requestId }) => session.send("Fetch.fulfillRequest", { requestId, ...AS_PAGE, body: BLANK }));
}

/**
 * Chrome takes a page that came from no server for a public one. Such a page may call no private address on another
 * origin, and over plain HTTP not even its own. So there the blank page must be a real answer of the site's.
 */
function needsRealAnswer({ url, reach }: SitePage): boolean {
  const { origin, protocol, hostname } = new URL(url);
  if (reach.some((source) => source.includes("://") && source !== origin)) return true;
  return protocol === "http:" && !isIP(hostname.replace(/^\[|\]$/g, "")) && !/(^|\.)localhost$/.test(hostname);
}

function askSite(session: CDPSession, event: Paused, method: string, url: string): Promise<unknown> {
  const { requestId, responseStatusCode, responseErrorReason, responseHeaders = [] } = event;
  if (!responseStatusCode && !responseErrorReason) {
    return session.send("Fetch.continueRequest", { requestId, method, url, interceptResponse: true });
  }
  // Whatever headers it is given now, Chrome would follow a redirect and download a file.
  const leadsAway = responseHeaders.some(
    ({ name, value }) => /^location$/i.test(name) || (/^content-type$/i.test(name) && !/text|json|image/.test(value)),
  );
  return responseErrorReason || leadsAway
    ? session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" })
    : session.send("Fetch.continueResponse", { requestId, ...AS_PAGE });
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
