import { z } from "zod";
import { type Clock, HOUR, SECOND } from "../../clock.ts";
import type { Environment } from "../../config/home.ts";
import { InputError } from "../../errors.ts";
import type { Auth } from "../format/api.ts";
import { SiteError } from "../sites.ts";

const LOOPBACK = /^(127(\.\d+){3}|\[::1\]|(.+\.)?localhost)$/;
const TOKEN_TIMEOUT = 20 * SECOND;
const tokenReply = z.object({
  access_token: z.string().regex(/^[\x20-\x7e]+$/),
  expires_in: z.coerce.number().optional(),
});

interface Token {
  value: string;
  expires: number;
}

/** The keys that the operator set in the environment, each for its own host. */
export class Secrets {
  readonly #tokens = new Map<string, Promise<Token>>();

  constructor(
    private readonly env: Environment,
    private readonly clock: Clock,
  ) {}

  has(name: string): boolean {
    return Boolean(this.env[`PINCER_SECRET_${name}`]);
  }

  /**
   * Gives the key for a request to `url`, or the OAuth token that it buys, but none that the site has just `refused`.
   */
  async valueFor(name: string, oauth: Auth["oauth"], url: URL, refused: readonly string[]): Promise<string> {
    const secret = this.#secretFor(name, url);
    if (!oauth || (oauth.orToken && !secret.includes(":"))) return secret;
    const tokenUrl = new URL(oauth.tokenUrl, url);
    // Throws unless the token's host may have the key too.
    this.#secretFor(name, tokenUrl);
    const key = `${name} ${tokenUrl} ${oauth.scope}`;
    const known = this.#tokens.get(key);
    const token = await known?.catch(() => undefined);
    if (token && token.expires > this.clock.now() && !refused.includes(token.value)) return token.value;
    // Calls that find the same token stale share one request for the next.
    const newer = this.#tokens.get(key);
    const requested = newer && newer !== known ? newer : this.#requestToken(name, secret, tokenUrl, oauth.scope);
    this.#tokens.set(key, requested);
    return (await requested).value;
  }

  /** Reads a key from the environment. Throws unless it may be sent to `url`. */
  #secretFor(name: string, url: URL): string {
    const variable = `PINCER_SECRET_${name}`;
    const value = this.env[variable]?.trim();
    const hosts = this.env[`${variable}_HOST`];
    if (!value || !hosts) {
      throw new InputError(`Set ${variable} to the key and ${variable}_HOST to its host, then restart the gateway.`);
    }
    if (!/^[\x20-\x7e]+$/.test(value)) throw new InputError(`${variable} must be one line of ASCII text.`);
    if (!hosts.split(",").some((host) => allows(host.trim(), url))) {
      throw new InputError(`${variable} is for ${hosts} alone (${variable}_HOST), and was not sent to ${url.origin}.`);
    }
    return value;
  }

  /** Gets a token with OAuth client credentials. Servers take them in the form or as Basic, and do not say which. */
  async #requestToken(name: string, secret: string, url: URL, scope?: string): Promise<Token> {
    const [, id, password] = /^([^:]+):(.+)$/.exec(secret) ?? [];
    if (!id || !password) throw new InputError(`PINCER_SECRET_${name} must be CLIENT_ID:CLIENT_SECRET.`);
    const unsent = (why: string): SiteError =>
      new SiteError({ kind: "unsent", browser: false, message: `${url.host} gave no OAuth token: ${why}.` });
    const post = (fields: Record<string, string>, headers = {}): Promise<Response> =>
      fetch(url, {
        method: "POST",
        headers: { accept: "application/json", ...headers },
        body: new URLSearchParams({ grant_type: "client_credentials", ...(scope && { scope }), ...fields }),
        redirect: "manual",
        signal: AbortSignal.timeout(TOKEN_TIMEOUT),
      }).catch(() => Promise.reject(unsent("it cannot be reached")));

    let response = await post({ client_id: id, client_secret: password });
    if (response.status === 400 || response.status === 401) {
      const basic = btoa(`${encodeURIComponent(id)}:${encodeURIComponent(password)}`);
      response = await post({}, { authorization: `Basic ${basic}` });
    }
    const token = tokenReply.safeParse(await response.json().catch(() => undefined)).data;
    if (!response.ok || !token) throw unsent(`it answered HTTP ${response.status}. Check PINCER_SECRET_${name}`);
    const lifetime = token.expires_in ? token.expires_in * SECOND : HOUR;
    return { value: token.access_token, expires: this.clock.now() + 0.9 * lifetime };
  }
}

/** Whether `url` is on a key's host. A key crosses the network in the clear only where the operator wrote http://. */
function allows(host: string, url: URL): boolean {
  const scheme = LOOPBACK.test(url.hostname) ? url.protocol : "https:";
  const bound = URL.parse(host.includes("://") ? host : `${scheme}//${host}`);
  return bound?.hostname === url.hostname && bound.protocol === url.protocol && [url.port, ""].includes(bound.port);
}
