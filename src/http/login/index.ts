import type { Server } from "bun";
import { type Context, Hono } from "hono";
import { z } from "zod";
import { isTrustworthy, type Logins } from "../../browser/live/index.ts";
import { type Language, message, worded } from "../../messages/index.ts";
import { languageOfTag } from "../../tools/index.ts";
import type { SocketData } from "../relay.ts";
import { buildScript, contentPolicy, refusedPage, viewPage } from "./page.ts";

type Env = { Bindings: Server<SocketData> };

const REFUSALS = {
  wrong: { status: 401, error: "live.wrongLink" },
  throttled: { status: 429, error: "live.throttled" },
} as const;

const subprotocols = z.tuple([z.literal("pincer-live"), z.string()]);

/** The live view. Its routes guard themselves by the link, and need Bun's server as Hono's `env`. */
export function loginRoutes(logins: Logins, publicUrl: string | undefined): Hono<Env> {
  let script: Promise<string> | undefined;
  return new Hono<Env>()
    .use("/login/*", async (c, next) => {
      c.header("cache-control", "no-store");
      c.header("x-content-type-options", "nosniff");
      await next();
    })
    .get("/login/:id", async (c) => {
      const link = logins.peek(c.req.param("id"));
      const nonce = crypto.randomUUID();
      c.header("content-security-policy", contentPolicy(nonce));
      if (link.kind !== "ok") {
        const cameFromConsole = URL.parse(c.req.header("referer") ?? "")?.pathname.startsWith("/console/");
        const options = { nonce, language: languageOf(c), returnTo: cameFromConsole ? "/console" : undefined };
        const { error, status } = REFUSALS[link.kind];
        return c.html(refusedPage(worded(message(error), options.language), options), status);
      }
      script ??= buildScript();
      return c.html(viewPage({ ...link, script: await script, nonce }));
    })
    .use("/login/:id/:step", async (c, next) => {
      if (isOwnOrigin(c, publicUrl)) return next();
      return c.json({ error: "The live view works only from its own page, over HTTPS or on this machine." }, 403);
    })
    .post("/login/:id/open", (c) => {
      const opened = logins.open(c.req.param("id"), bearerOf(c));
      return opened.kind === "ok" ? c.json({ key: opened.key }) : refuse(c, opened.kind);
    })
    .post("/login/:id/check", (c) => {
      // A browser does not tell a script why a WebSocket was refused.
      const entry = logins.enter(c.req.param("id"), bearerOf(c));
      return entry.kind === "ok" ? c.body(null, 204) : refuse(c, entry.kind);
    })
    .get("/login/:id/view", (c) => {
      // A script cannot set a WebSocket's headers, so the key follows the name in the list of subprotocols.
      const [name, key = ""] = subprotocols.safeParse(c.req.header("sec-websocket-protocol")?.split(/,\s*/)).data ?? [];
      const entry = logins.enter(c.req.param("id"), key);
      if (entry.kind !== "ok") return refuse(c, entry.kind);
      c.env.upgrade(c.req.raw, { data: { open: entry.connect }, headers: { "sec-websocket-protocol": name ?? "" } });
      return c.body(null, 204);
    });
}

/** Whether a request comes from the live view's own page, over a safe line. Only `Origin` shows that behind a proxy. */
function isOwnOrigin(c: Context, publicUrl: string | undefined): boolean {
  const origin = URL.parse(c.req.header("origin") ?? "");
  if (!origin || !isTrustworthy(origin)) return false;
  return origin.host === c.req.header("host") || origin.origin === URL.parse(publicUrl ?? "")?.origin;
}

function bearerOf(c: Context): string {
  return c.req.header("authorization")?.replace(/^Bearer /, "") ?? "";
}

function refuse(c: Context, kind: keyof typeof REFUSALS): Response {
  const { error, status } = REFUSALS[kind];
  if (kind === "throttled") c.header("retry-after", "60");
  return c.json({ error: worded(message(error), languageOf(c)) }, status);
}

/** The browser's language, for a refused link, which names no person. */
function languageOf(c: Context): Language {
  return languageOfTag(c.req.header("accept-language") ?? "");
}
