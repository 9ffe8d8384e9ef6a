import { type Exchange, findToken, isScriptHeader, type TokenSource } from "../../browser/traffic/index.ts";
import { HEADER_NAME } from "../../skills/format/api.ts";
import { isSecretName } from "../../skills/names.ts";

interface Headers {
  headers: Record<string, string>;
  auth: Record<string, TokenSource>;
  /** Credentials that the page was not seen to hold. */
  lost: string[];
}

const FIXED_NAME = /version$|language$|locale$|client-name$|requested-with$|method-override$|preflight$|^prefer$/;
/** Every write carries these unasked. */
const USUAL_CSRF = /^x-(csrf-?token|xsrf-token)$/;

function isCredential(name: string): boolean {
  return name === "authorization" || isSecretName(name);
}

/** The credentials in a recording's headers. */
export function tokensIn(exchanges: Exchange[]): string[] {
  const values = exchanges.flatMap(({ requestHeaders }) =>
    Object.entries(requestHeaders).flatMap(([name, value]) => (isCredential(name) ? value.replace(/^\w+ /, "") : [])),
  );
  return [...new Set(values)].filter((value) => value.length >= 8);
}

/** Keeps a header only where it is known to be harmless, or can be read from the page at each call. */
export function headersOf({ url, requestHeaders, tokens }: Exchange, recording: Exchange[]): Headers {
  const found: Headers = { headers: {}, auth: {}, lost: [] };
  for (const [name, value] of Object.entries(requestHeaders)) {
    const isVendorType = /^(accept|content-type)$/.test(name) && /^application\/[\w.-]+\+json$/.test(value);
    if (!isVendorType && !(isScriptHeader(name) && HEADER_NAME.test(name))) continue;
    if (isVendorType || FIXED_NAME.test(name) || /^(true|false)$/.test(value)) found.headers[name] = value;
    else if (/idempotency/.test(name)) found.headers[name] = "{% $idempotencyKey %}";
    else {
      const source = tokens?.[name] ?? findToken(value, repliesFrom(new URL(url).origin, recording));
      if (source) found.auth[name] = source;
      else if (isCredential(name) && !USUAL_CSRF.test(name)) found.lost.push(name);
    }
  }
  return found;
}

/** The GETs that a skill could make again for a token: those that need nothing but the cookie. */
function repliesFrom(origin: string, recording: Exchange[]): [TokenSource, string][] {
  return recording.flatMap(({ method, url, responseBody, requestHeaders }): [TokenSource, string][] => {
    const address = URL.parse(url);
    if (method !== "GET" || address?.origin !== origin || !responseBody) return [];
    const isGeneral = /^(\?action=[\w-]+)?$/.test(address.search) && !/\d{3}/.test(address.pathname);
    if (!isGeneral || Object.keys(requestHeaders).some(isCredential)) return [];
    return [[{ url: address.pathname + address.search }, responseBody]];
  });
}
