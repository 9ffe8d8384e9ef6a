import { type Auth, HEADER_NAME } from "../../format/api.ts";
import type { Parameter } from "../../format/parameter.ts";
import { siteName } from "../../names.ts";
import type { Note } from "../conversion.ts";
import { isBrowserHeader } from "../parameters.ts";
import { isSecret, namedSecret } from "../secrets.ts";
import type { Example } from "./example.ts";

interface Headers {
  headers: Record<string, string>;
  auth: Record<string, Auth>;
  parameters: Parameter[];
  page?: string;
}

/** Headers that need no secret: the browser has its own cookies, and finds the usual CSRF tokens. */
const FROM_THE_BROWSER = /^(cookie|x-csrf-?token|x-xsrf-token)$/i;
/** The content types that a skill's `encoding` sets by itself. */
const USUAL_TYPE = /^(application\/(json|x-www-form-urlencoded)|multipart\/form-data)\s*(;|$)/i;

export function headersOf({ headers, baseUrl = "", owner }: Example, note: Note): Headers {
  const site = URL.parse(baseUrl);
  const result: Headers = { headers: {}, auth: {}, parameters: [] };
  for (const { name, value, disabled, secret } of headers) {
    const referer = /^referer$/i.test(name) && URL.parse(value);
    if (referer && referer.origin === site?.origin && !isSecret("", referer.pathname)) result.page = referer.pathname;
    if (disabled || isBrowserHeader(name) || !HEADER_NAME.test(name)) continue;
    if (/^content-type$/i.test(name) && USUAL_TYPE.test(value)) continue;
    if (/^(x-)?idempotency-key$/i.test(name)) result.headers[name] = "{% $idempotencyKey %}";
    else if (secret || isSecret(name, value)) {
      if (!value.includes("{{")) note(`the value of the header ${name} was dropped, as it may be a secret`);
      if (FROM_THE_BROWSER.test(name)) continue;
      const prefix = /^(Bearer|Basic|Token) /i.exec(value)?.[0];
      const holder = `${owner ?? siteName(site?.hostname ?? "")} ${name.replace(/^(x-|authorization$)/i, "")}`;
      result.auth[name] = namedSecret(holder, name, note, prefix ? { prefix } : {});
    } else if (value.includes("{{"))
      result.parameters.push({ name, location: "header", type: "string", required: false });
    else result.headers[name] = value;
  }
  return result;
}
