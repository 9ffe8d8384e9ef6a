import type { CDPSession } from "puppeteer-core";

/** The values of the cookies that carry a login. Others, such as a currency, may rightly appear in a reply. */
export async function cookieSecrets(session: CDPSession, url: string): Promise<string[]> {
  const { cookies } = await session.send("Network.getCookies", { urls: [url] });
  return cookies
    .filter(({ name, value, httpOnly }) =>
      /sess|sid\b|auth|token|jwt|login|logged|[cx]srf/i.test(name) ? value.length >= 8 : httpOnly && value.length >= 16,
    )
    .map(({ value }) => value);
}
