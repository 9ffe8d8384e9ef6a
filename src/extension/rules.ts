import type { Params } from "../browser/relay/protocol.ts";

/** Domains that reach no further than their tab, but for the commands below. */
const TAB_DOMAINS = new Set(
  "Accessibility Audits CSS DOM DOMDebugger DOMSnapshot Emulation Fetch Input Inspector IO Log Network Overlay Page Performance Runtime Tracing WebMCP".split(
    " ",
  ),
);

const BEYOND_THE_TAB = new Set([
  "DOM.getFileInfo",
  "DOM.setFileInputFiles",
  "Network.clearBrowserCache",
  "Network.loadNetworkResource",
  "Page.setDownloadBehavior",
]);

const COOKIES_OF_A_SITE = /^Network\.(getCookies|setCookies?|deleteCookies)$/;

export const isAboutCookies = (method: string): boolean => COOKIES_OF_A_SITE.test(method);

/** Why the gateway may not send this command to a tab at `tabUrl`, if it may not. */
export function refusalOf(method: string, params: Params, tabUrl: string): string | undefined {
  if (isAboutCookies(method)) {
    const host = hostOf(tabUrl);
    if (placesOf(method, params).every((place) => isOnHost(place, host))) return undefined;
    return `The extension gives Pincer the cookies of a tab's own site only${host ? `, here ${host}` : ""}.`;
  }
  if (method === "Page.navigate" && !/^(https?:|about:blank$)/i.test(String(params.url))) {
    return "The extension opens only http and https addresses.";
  }
  if (staysInTab(method, params)) return undefined;
  return `${method} reaches beyond one tab, which the extension does not allow. It works in lazy_local and direct_cdp.`;
}

function staysInTab(method: string, params: Params): boolean {
  if (method === "Target.setAutoAttach") return true;
  if (method === "Input.dispatchDragEvent") return !Object(params.data).files?.length;
  return TAB_DOMAINS.has(method.split(".")[0] ?? "") && !BEYOND_THE_TAB.has(method) && !/Cookies?$/.test(method);
}

interface Place {
  url?: unknown;
  domain?: unknown;
}

function placesOf(method: string, params: Params): Place[] {
  const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [value]);
  if (method === "Network.getCookies") return listOf(params.urls ?? []).map((url) => ({ url }));
  return method === "Network.setCookies" ? listOf(params.cookies).map(Object) : [params];
}

function isOnHost({ url, domain }: Place, host: string): boolean {
  if (!host || (url === undefined && domain === undefined)) return false;
  const coversHost = domain === undefined || `.${host}`.endsWith(`.${String(domain).replace(/^\./, "")}`);
  return coversHost && (url === undefined || hostOf(String(url)) === host);
}

function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname : "";
}
