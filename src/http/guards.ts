import { isIP } from "node:net";
import type { MiddlewareHandler } from "hono";
import { sameSecret } from "../brute-force.ts";

/**
 * Answers only to the gateway's own names and to IP addresses. Otherwise a web page could reach the gateway by pointing
 * a name of its own at it (DNS rebinding).
 */
export function knownHost(names: readonly string[]): MiddlewareHandler {
  return async (c, next) => {
    const name = URL.parse(`http://${c.req.header("host")}`)?.hostname ?? "";
    if (name === "localhost" || names.includes(name) || isIP(name.replace(/^\[|\]$/g, ""))) return next();
    return c.json({ error: "This is not a name of the gateway. To use it, set PINCER_PUBLIC_URL." }, 403);
  };
}

export function sameOrigin(publicUrl: string | undefined): MiddlewareHandler {
  return async (c, next) => {
    const origin = c.req.header("origin");
    const own = URL.parse(origin ?? "")?.host === c.req.header("host") || origin === URL.parse(publicUrl ?? "")?.origin;
    return origin === undefined || own ? next() : c.json({ error: "Requests from other origins are refused." }, 403);
  };
}

export function bearer(token: () => string): MiddlewareHandler {
  return async (c, next) => {
    if (sameSecret(c.req.header("authorization"), `Bearer ${token()}`)) return next();
    const error = "The token is missing or wrong. Send PINCER_TOKEN as a bearer token.";
    return c.json({ error }, 401, { "www-authenticate": "Bearer" });
  };
}
