import type { PageRequest } from "./request.ts";

export type Placed = [place: "query" | "body", name: string, value: string];

/** Runs in the page, from its source text. Adds tokens to a request's query, or to a body of any encoding. */
export function placeTokens(
  { url, body, headers }: PageRequest,
  tokens: Placed[],
): Pick<PageRequest, "url" | "body" | "headers"> {
  if (tokens.length === 0) return { url, body, headers };
  const address = new URL(url);
  const type = headers["content-type"] ?? (body ? "" : "application/x-www-form-urlencoded");
  const boundary = /boundary=(\S+)/.exec(type)?.[1];
  let text = body;
  for (const [place, name, value] of tokens) {
    const pair = String(new URLSearchParams([[name, value]]));
    if (place === "query") {
      const others = address.search
        .slice(1)
        .split("&")
        .filter((one) => one && !new URLSearchParams(one).has(name));
      address.search = [...others, pair].join("&");
    } else if (boundary) {
      text = `--${boundary}\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${value}\r\n${text}`;
    } else if (type.includes("urlencoded")) {
      text = text ? `${text}&${pair}` : pair;
    } else {
      // As text, since parsing would round a long number.
      const member = `${JSON.stringify(name)}:${JSON.stringify(value)}`;
      text = text?.replace(/^\s*\{(\s*\})?/, (_, end) => `{${member}${end ?? ","}`);
    }
  }
  return { url: address.href, body: text, headers: text && type ? { ...headers, "content-type": type } : headers };
}
