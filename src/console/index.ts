import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { deleteCookie, getCookie, setCookie } from "hono/cookie";
import { isTrustworthy } from "../browser/live/index.ts";
import { SECOND } from "../clock.ts";
import type { Language } from "../messages/index.ts";
import { languageOfTag } from "../tools/locales.ts";
import { sayIn } from "../tools/wording/index.ts";
import { type ConsoleAccess, type Credentials, SESSION_LIFE } from "./access.ts";
import type { ConsoleApp } from "./app.tsx";
import { KEY_HEADER, keyOf, teachKey } from "./port-key.ts";
import { signInPage } from "./sign-in.ts";

export { ConsoleAccess, LINK_LIFE } from "./access.ts";

interface Options {
  access: ConsoleAccess;
  /** Tells this gateway's cookie from another's on the same host. */
  home: string;
  /** Called at the first request that has a session. */
  load(): Promise<ConsoleApp>;
  /** Called at the first request for the page behind a card's link, which needs no session. */
  loadLinkedPlans(): Promise<Hono>;
  /** The language that is set for everyone. Without one, the sign-in page follows the browser. */
  language?: Language;
  onUse(): void;
  onSignOut(): Promise<void>;
}

const COOKIE = { path: "/console", httpOnly: true, sameSite: "Strict" } as const;

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  // With no-referrer, a browser sends a form's origin as "null".
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

const REFUSALS = { wrong: 401, throttled: 429 } as const;

/** The sign-in page, and the console behind it. It answers every request, so it goes last, and after `sameOrigin`. */
export function consoleRoutes({ access, home, load, loadLinkedPlans, language, onUse, onSignOut }: Options): Hono {
  const cookie = `pincer_${Bun.SHA256.hash(home, "hex").slice(0, 8)}`;
  const sessionOf = (c: Context): Credentials => ({ session: getCookie(c, cookie) ?? "", key: keyOf(c) });
  const languageOf = (c: Context): Language => language ?? languageOfTag(c.req.header("accept-language") ?? "");
  let app: Promise<ConsoleApp> | undefined;
  let linkedPlans: Promise<Hono> | undefined;

  const signedIn: MiddlewareHandler = async (c, next) => {
    if (!access.admits(sessionOf(c))) {
      if (c.req.header("accept")?.includes("text/html")) return signInPage(c, 401, languageOf(c));
      return c.json({ error: "This needs a token or a session. Run pincer console to sign in." }, 401);
    }
    if (c.req.method !== "GET" && !hasSafeOrigin(c)) return refuseOrigin(c);
    onUse();
    return await next();
  };

  return new Hono()
    .use(async (c, next) => {
      await next();
      for (const [name, value] of Object.entries(HEADERS)) if (!c.res.headers.has(name)) c.header(name, value);
    })
    .get("/", (c) => signInPage(c, 200, languageOf(c)))
    .post("/", bodyLimit({ maxSize: 1024, onError: (c) => refuse(c, "wrong", languageOf(c)) }), async (c) => {
      if (!hasSafeOrigin(c)) return refuseOrigin(c);
      const outcome = access.signIn(await c.req.text(), c.req.header(KEY_HEADER));
      if ("refused" in outcome) return refuse(c, outcome.refused, languageOf(c));
      const secure = c.req.header("origin")?.startsWith("https:");
      setCookie(c, cookie, outcome.session, { ...COOKIE, secure, maxAge: SESSION_LIFE / SECOND });
      return c.body(null, 204);
    })
    .on(["GET", "POST"], "/console/key", teachKey)
    .get("/plan/:code", async (c) => {
      linkedPlans ??= loadLinkedPlans();
      return (await linkedPlans).fetch(c.req.raw);
    })
    .use(signedIn)
    .get("/console/session", (c) => c.body(null, 204))
    .post("/console/sign-out", async (c) => {
      access.signOut(sessionOf(c));
      await onSignOut();
      deleteCookie(c, cookie, COOKIE);
      return c.redirect("/", 303);
    })
    .all("*", async (c) => {
      app ??= load();
      return (await app).fetch(c.req.raw, { signedIn: () => access.admits(sessionOf(c)) });
    });
}

/** Whether the page is on HTTPS or loopback. Behind a proxy, only the `Origin` header of a POST still tells that. */
function hasSafeOrigin(c: Context): boolean {
  const origin = URL.parse(c.req.header("origin") ?? "");
  return origin !== null && isTrustworthy(origin);
}

function refuseOrigin(c: Context): Response {
  return c.json({ error: "The console works only from its own pages, over HTTPS or on this machine." }, 403);
}

function refuse(c: Context, kind: keyof typeof REFUSALS, language: Language): Response {
  if (kind === "throttled") c.header("retry-after", "60");
  return c.json({ error: sayIn(language)(`signIn.${kind}`) }, REFUSALS[kind]);
}
