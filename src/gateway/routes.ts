import { type ErrorHandler, Hono, type MiddlewareHandler } from "hono";
import { redact } from "../config/log.ts";
import { InputError, messageOf, PincerError } from "../errors.ts";
import { bearer, knownHost, sameOrigin } from "../http/guards.ts";
import { hookRoutes } from "../http/hooks.ts";
import { loginRoutes } from "../http/login/index.ts";
import { procedureRoutes } from "../http/procedures.ts";
import { relayRoutes } from "../http/relay.ts";
import { createApi } from "./api/index.ts";
import { WebConsole } from "./console.ts";
import type { Lifetime } from "./lifetime.ts";
import type { Handlers } from "./listener.ts";
import { metricsText } from "./metrics.ts";
import type { Parts } from "./parts.ts";

/** Every route of the gateway. `platformRoutes` guard themselves by secret or signature, as hooks and links do. */
export function createRoutes(parts: Parts, lifetime: Lifetime, platformRoutes: readonly Hono[]): Handlers {
  const { settings, token, log } = parts;
  const { host, publicUrl } = settings.server;
  const names = [
    host,
    ...[publicUrl, settings.telegram.webhookUrl].flatMap((url) => URL.parse(url ?? "")?.hostname ?? []),
  ];

  const whileRunning: MiddlewareHandler = async (c, next) => {
    if (lifetime.stopping) return c.json({ error: "The gateway is stopping. Try again in a moment." }, 503);
    using _ = lifetime.trackRequest();
    return await next();
  };
  const onError: ErrorHandler = (error, c) => {
    if (!(error instanceof PincerError) && !c.req.raw.signal.aborted) log.error({ err: error }, "A request failed");
    const status = error instanceof InputError ? 400 : error instanceof PincerError ? 409 : 500;
    return c.json({ error: redact(messageOf(error)) }, status);
  };
  const newApp = (): Hono => new Hono().onError(onError).use(knownHost(names), whileRunning);

  const health = new Hono().get("/healthz", (c) => c.json({ ok: true }));
  const relay = relayRoutes(parts.browsers.relay);
  const withToken = bearer(() => token.value);
  const web = new WebConsole(parts, lifetime);
  const api = new Hono()
    .get("/metrics", withToken, async (c) => c.text(await metricsText(parts)))
    .use("/api/*", withToken)
    .route("/", procedureRoutes(createApi(parts, lifetime, web)));

  const main = newApp().route("/", relay).use(sameOrigin(publicUrl)).route("/", health).route("/", api);
  for (const routes of platformRoutes) main.route("/", routes);
  main.route("/", hookRoutes(parts.hooks)).route("/", loginRoutes(parts.logins, publicUrl));
  main.route("/", web.routes);
  return {
    main: main.fetch,
    browser: newApp().use(sameOrigin(publicUrl)).route("/", health).route("/", api).fetch,
    relay: newApp().route("/", relay).route("/", health).fetch,
  };
}
