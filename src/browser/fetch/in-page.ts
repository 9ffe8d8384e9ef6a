import type { placeTokens } from "./in-page-placing.ts";
import type { TokenReader } from "./in-page-tokens.ts";
import type { PageRequest, PageResult, Reply } from "./request.ts";

export interface InPage {
  send(request: PageRequest): Promise<PageResult>;
  missing: TokenReader["missing"];
}

/** Runs in the page's isolated world, from its source text: it can use nothing outside itself. */
export function installFetch(tokens: TokenReader, place: typeof placeTokens, maxBytes: number): InPage {
  const credentialsByOrigin = new Map<string, Promise<RequestCredentials>>();
  let inFlight = 0;

  // A page that reloads itself would cut off the requests that are on their way.
  window.navigation?.addEventListener("navigate", (event) => {
    if (inFlight > 0 && !event.destination.sameDocument) event.preventDefault();
  });

  /** Finds out with a HEAD request whether an API takes cookies. One that is open to every origin refuses them. */
  async function probeCredentials(url: string): Promise<RequestCredentials> {
    const works = (credentials: RequestCredentials): Promise<boolean> =>
      fetch(url, { method: "HEAD", credentials, signal: AbortSignal.timeout(5000) }).then(Boolean, () => false);
    return !(await works("include")) && (await works("omit")) ? "omit" : "include";
  }

  function credentialsFor(url: string): Promise<RequestCredentials> | RequestCredentials {
    const { origin } = new URL(url);
    if (origin === location.origin) return "include";
    const known = credentialsByOrigin.get(origin) ?? probeCredentials(url);
    credentialsByOrigin.set(origin, known);
    return known;
  }

  async function bytesOf(response: Response): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    const reader = response.body?.getReader();
    for (let next = await reader?.read(); next?.value; next = await reader?.read()) {
      chunks.push(next.value);
      size += next.value.length;
      if (size > maxBytes) return void reader?.cancel();
    }
    const bytes = new Uint8Array(size);
    for (const chunk of chunks.reverse()) {
      size -= chunk.length;
      bytes.set(chunk, size);
    }
    return bytes;
  }

  function byteText(bytes: Uint8Array): string {
    let text = "";
    for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
    return text;
  }

  /** Reads a reply, with its body in base64. `SiteTab` decodes text, which is faster there than in Chrome. */
  async function replyOf(response: Response, request: PageRequest): Promise<Omit<Reply, "tokenMark">> {
    const { status, redirected, url } = response;
    const contentType = response.headers.get("content-type") ?? "";
    const binary = request.read !== "text" && response.ok && !contentType.includes("html");
    const bytes = await bytesOf(response);
    const body = bytes && btoa(byteText(bytes));
    const shown = [...response.headers].filter(([name]) => !/auth|token|[cx]srf|nonce|session/.test(name));
    return { kind: "reply", status, redirected, url, headers: Object.fromEntries(shown), body, binary };
  }

  async function exchange(request: PageRequest): Promise<PageResult> {
    const { method, referrer } = request;
    const found = await tokens.headersFor(request);
    if ("kind" in found) return found;
    if (found.mark === request.unlessTokenMark) return { kind: "same_tokens" };
    if (request.onlyTokens) return { kind: "new_tokens" };
    const { url, body, headers: own } = place(request, found.placed);
    const headers = { ...found.headers, ...own };
    const credentials = request.withoutCookies ? "omit" : await credentialsFor(url);
    const signal = AbortSignal.timeout(request.timeoutMs);
    try {
      const response = await fetch(url, { method, headers, body, referrer, credentials, signal, cache: "no-store" });
      return { ...(await replyOf(response, request)), tokenMark: found.mark, secrets: found.secrets };
    } catch {
      return { kind: signal.aborted ? "timeout" : "dropped" };
    }
  }

  return {
    missing: tokens.missing,
    send(request) {
      inFlight++;
      return exchange(request).finally(() => inFlight--);
    },
  };
}
