import { InputError } from "../../errors.ts";

const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;
const LOCAL_HOST = /^(localhost|[\d.]+|\[[\da-f:]+\])(?:[:/?#]|$)/i;

/** The address that a text means. `file:`, `javascript:` and the browser's own pages are open to no one. */
export function addressOf(text: string): string {
  const given = text.trim();
  const whole = HAS_SCHEME.test(given) ? given : `${LOCAL_HOST.test(given) ? "http" : "https"}://${given}`;
  const url = /^[/.]/.test(given) ? null : URL.parse(whole);
  if (!url) throw new InputError(`${JSON.stringify(text)} is not an address. Write it like https://example.com/page.`);
  if (/^(https?|data):$/.test(url.protocol) || url.href === "about:blank") return url.href;
  throw new InputError(`The browser opens only http and https addresses, not ${url.protocol} ones.`);
}
