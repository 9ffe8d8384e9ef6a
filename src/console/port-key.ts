// A browser sends a cookie to every port of its host, so another server on this machine can get the console's. What it
// has learned by HTTP authentication, it sends to one port only. So a session on plain HTTP needs both: the cookie, and
// a key that the sign-in page makes up, keeps in localStorage, and teaches the browser again after each of its restarts.
import type { Context } from "hono";

/** The header in which the sign-in page names its key. The header alone proves nothing. */
export const KEY_HEADER = "pincer-key";

/** The key that the browser sent by itself. */
export function keyOf(c: Context): string | undefined {
  const [, encoded = ""] = /^Basic (\S+)$/.exec(c.req.header("authorization") ?? "") ?? [];
  return Buffer.from(encoded, "base64").toString().split(":")[1];
}

/** A POST challenges the browser for the named key, so that it learns it. A GET only tells whether it has. */
export function teachKey(c: Context): Response {
  const named = c.req.header(KEY_HEADER);
  if (named && named === keyOf(c)) return c.body(null, 204);
  // Any other challenge would open the browser's password dialog.
  if (named && c.req.method === "POST") c.header("www-authenticate", 'Basic realm="Pincer"');
  return c.body(null, 401);
}
