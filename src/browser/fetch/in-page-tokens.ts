import type { Placed } from "./in-page-placing.ts";
import type { PageRequest, PageResult, PageToken } from "./request.ts";

interface FoundTokens {
  headers: Record<string, string>;
  /** The tokens that go in the query or the body. */
  placed: Placed[];
  secrets: string[];
  /** A digest of the values, which becomes the reply's `tokenMark`. */
  mark: string;
}

export interface TokenReader {
  headersFor(request: PageRequest): Promise<FoundTokens | PageResult>;
  /** The tokens that the page does not hold yet. */
  missing(tokens: PageToken[]): PageToken[];
}

/** Runs in the page's main world, where its variables live, and hands them to the isolated one. */
export function announceGlobals(channel: string, tokens: PageToken[]): void {
  const values = tokens.map(({ header, name, steps }) => {
    const keys = [...name.split(/[.[\]'"]+/).filter(Boolean), ...steps];
    const parsed = (value: unknown): object => Object(typeof value === "string" ? JSON.parse(value) : value);
    try {
      return [header, keys.reduce<unknown>((value, key) => Reflect.get(parsed(value), key), window)];
    } catch {
      return [header];
    }
  });
  dispatchEvent(new CustomEvent(channel, { detail: JSON.stringify(values) }));
}

/** Runs in the page's isolated world, from its source text: it can use nothing outside itself. */
export function installTokens(channel: string): TokenReader {
  const usualCsrf: PageToken[] = [
    { header: "x-csrf-token", place: "meta", name: "csrf-token", steps: [], prefix: "" },
    { header: "x-xsrf-token", place: "cookie", name: "XSRF-TOKEN", steps: [], prefix: "" },
    { header: "x-csrftoken", place: "cookie", name: "csrftoken", steps: [], prefix: "" },
  ];
  const fetched = new Map<string, Promise<string | PageResult>>();
  let globals = new Map<string, unknown>();
  let cookies: string | undefined;
  addEventListener(channel, (event) => {
    if (event instanceof CustomEvent) globals = new Map([...globals, ...JSON.parse(event.detail)]);
  });

  function cookie(name: string): string | undefined {
    // Reading them is a call to another process, which costs a tenth of a request.
    cookies ??= document.cookie;
    const pair = cookies.split("; ").find((one) => one.startsWith(`${name}=`));
    const value = pair?.slice(name.length + 1);
    try {
      return value && decodeURIComponent(value);
    } catch {
      return value;
    }
  }

  function input(name: string): string | undefined {
    const inputs = [...document.querySelectorAll("input")];
    return (inputs.find((one) => one.name === name) ?? inputs.find((one) => one.id === name))?.value;
  }

  /** The quoted text after the nth `before` in the page's own scripts. */
  function inScript(before: string, nth: number): string | undefined {
    const source = [...document.querySelectorAll("script:not([src])")].map((script) => script.textContent).join("\n");
    return /^\s*["']?([^"'\s,;)]+)/.exec(source.split(before)[nth + 1] ?? "")?.[1];
  }

  /** Sites often store a token as JSON: in quotes, or inside an object. */
  function inside(text: string | null | undefined, steps: string[]): unknown {
    if (!text || (steps.length === 0 && !text.startsWith('"'))) return text;
    try {
      return steps.reduce(
        (value, key) => (typeof value === "string" ? JSON.parse(value) : value)[key],
        JSON.parse(text),
      );
    } catch {
      return undefined;
    }
  }

  function held({ header, place, name, steps }: PageToken): unknown {
    switch (place) {
      case "localStorage":
      case "sessionStorage":
        return inside(window[place].getItem(name), steps);
      case "cookie":
        return inside(cookie(name), steps);
      case "meta":
        return inside(document.querySelector(`meta[name="${CSS.escape(name)}"]`)?.getAttribute("content"), steps);
      case "input":
        return inside(input(name), steps);
      case "global":
        return globals.get(header);
      case "script":
        return inScript(name, Number(steps[0] ?? 0));
      case "url":
        return undefined;
    }
  }

  function usable(value: unknown): string | undefined {
    const text = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
    return /^[\x20-\xff]+$/.test(text) ? text : undefined;
  }

  async function fetchToken(url: string, timeoutMs: number): Promise<string | PageResult> {
    const failed = (why: string): PageResult => ({ kind: "unsent", reason: `its token ${why}`, browser: false });
    try {
      const signal = AbortSignal.timeout(timeoutMs);
      const response = await fetch(url, { credentials: "include", cache: "no-store", signal });
      const text = (await response.text()).trim();
      if (response.status === 429 || response.status >= 500) return failed(`request got HTTP ${response.status}`);
      return response.ok && !text.startsWith("<") ? text : { kind: "token_refused" };
    } catch {
      return failed("could not be fetched");
    }
  }

  function markOf(values: string[]): string {
    let hash = 0;
    for (const character of values.join("\n")) hash = (Math.imul(hash, 31) + character.charCodeAt(0)) | 0;
    return values.length === 0 ? "" : String(hash);
  }

  /** Masking a shop's id or a language would spoil what is shown, so a value must look like a secret. */
  function isSecret(header: string, value: string): boolean {
    return value.length >= (/auth|token|key|[cx]srf|nonce|secret|session|sig/.test(header) ? 8 : 20);
  }

  return {
    missing(tokens) {
      cookies = undefined;
      return tokens.filter((token) => token.place !== "url" && !usable(held(token)));
    },

    async headersFor({ method, tokens, timeoutMs, withoutCookies }) {
      const headers: Record<string, string> = {};
      const placed: Placed[] = [];
      const secrets: string[] = [];
      cookies = undefined;
      // A read needs the usual tokens only to have them masked, and the tab reads the cookies for that itself.
      const usual = usualCsrf.filter(({ place }) => method !== "GET" || place !== "cookie");
      for (const token of withoutCookies ? [] : [...usual, ...tokens]) {
        let value = held(token);
        if (token.place === "url") {
          if (!fetched.has(token.name)) fetched.set(token.name, fetchToken(token.name, timeoutMs));
          const text = await fetched.get(token.name);
          if (typeof text === "object") return text;
          value = inside(text, token.steps);
        }
        const text = usable(value);
        if (text === undefined) continue;
        if (isSecret(token.header.toLowerCase(), text)) secrets.push(text);
        if (token.in === "query" || token.in === "body") placed.push([token.in, token.header, token.prefix + text]);
        else if (method !== "GET" || tokens.includes(token)) headers[token.header] = token.prefix + text;
      }
      return { headers, placed, secrets, mark: markOf([...Object.values(headers), ...placed.flat()]) };
    },
  };
}
