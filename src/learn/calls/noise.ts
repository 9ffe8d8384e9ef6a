import type { Exchange } from "../../browser/traffic/index.ts";

const HOUSEKEEPING =
  /(^|[/_.-])(analytics|beacon|collect|telemetry|metrics|rum|sentry|track|ping|heartbeat|keep-?alive|autosaves?|healthz?|i18n|locales?|manifest|sockjs|socket\.io)([/?.]|-messages|$)/i;
/** The names of actions that a page takes by itself, on an address that serves many. */
export const HOUSEKEEPING_ACTION =
  /heartbeat|keep.?alive|auto.?save|^ping$|(^|[_-])(un)?lock([_-]|$)|nonce|dismiss|compression/i;
const STATIC_FILE = /(\.(m?js|css|map|html?|svg|png|jpe?g|gif|webp|ico|woff2?|wasm)|config\.json)$/i;
const SIGNING_IN = /\/(log-?(in|out)|sign[-_]?(in|out)|oauth2?|token|refresh)(\/|\.\w+)?$/i;

/** The address of the page that made a request, as far as it is known. */
export function pageOf({ page, requestHeaders }: Exchange): URL | undefined {
  const url = URL.parse(page ?? requestHeaders.referer ?? requestHeaders.origin ?? "");
  return url?.protocol.startsWith("http") ? url : undefined;
}

/** Why an exchange is no part of the site's API, if it is not. */
export function noiseReason(exchange: Exchange): string | undefined {
  const url = URL.parse(exchange.url);
  if (!url?.protocol.startsWith("http")) return "is not a web address";
  if (isThirdParty(url, exchange)) return "goes to another site";
  if (SIGNING_IN.test(url.pathname)) return "signs in or out";
  if (STATIC_FILE.test(url.pathname)) return "is a file of the page";
  if (HOUSEKEEPING.test(url.pathname)) return "is the page's own housekeeping";
  if (exchange.status >= 400) return `was refused (${exchange.status})`;
  if (exchange.isNavigation) return "loads a whole page, and is no call to an API";
  return undefined;
}

/** An API on another domain belongs to the site if the page logs in to it. */
function isThirdParty(url: URL, exchange: Exchange): boolean {
  const page = pageOf(exchange);
  if (!page || exchange.requestHeaders.authorization) return false;
  const domain = ({ hostname }: URL): string => hostname.match(/[^.]+\.((com?|org|net)\.)?[a-z]+$/)?.[0] ?? hostname;
  return domain(page) !== domain(url);
}
