import type { Context } from "hono";
import { getCookie } from "hono/cookie";

export interface Session {
  id: string;
  csrfToken: string;
}

/** Browsers share cookies between a host's ports, so each shop's cookie has a name of its own. */
function cookieName(url: string): string {
  return `shop_session_${new URL(url).port}`;
}

export class Sessions {
  readonly #open = new Map<string, Session>();

  /** Opens a session, and returns the `Set-Cookie` header that hands it to a browser. */
  open(url: string): string {
    const session = { id: crypto.randomUUID(), csrfToken: crypto.randomUUID() };
    this.#open.set(session.id, session);
    return `${cookieName(url)}=${session.id}; Path=/; HttpOnly; SameSite=Lax; Max-Age=86400`;
  }

  of(c: Context): Session | undefined {
    return this.#open.get(getCookie(c, cookieName(c.req.url)) ?? "");
  }

  close(session: Session): void {
    this.#open.delete(session.id);
  }

  closeAll(): void {
    this.#open.clear();
  }
}
