/** @jsxRuntime automatic @jsxImportSource hono/jsx */

import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { etag } from "hono/etag";
import { InputError, PincerError, textOfError } from "../errors.ts";
import { LARGEST_REQUEST } from "../http/procedures.ts";
import { message, type Text } from "../messages/index.ts";
import { sayIn } from "../tools/wording/index.ts";
import { withOwnControls } from "./advice.ts";
import { logo, script, styles } from "./assets.ts";
import { browserRoutes } from "./browser.tsx";
import { chatRoutes } from "./chat/routes.tsx";
import { problemText } from "./form.ts";
import { jobRoutes } from "./jobs/routes.ts";
import { libraryRoutes } from "./library/routes.ts";
import { waitForChange } from "./long-poll.ts";
import { type ConsoleParts, type Env, PERSON, type Visit } from "./parts.ts";
import { recordRoutes } from "./records/routes.ts";
import { Empty } from "./ui/blocks.tsx";
import { page } from "./ui/page.tsx";
import { unattendedRoutes } from "./unattended.tsx";

export type ConsoleApp = Hono<Env>;

function errorPage(c: Visit, status: 404 | 409 | 413 | 500, text: Text): Response {
  const { say } = c.var;
  const title = say(`deadEnd.${status}`);
  c.status(status);
  return page(
    c,
    { title },
    <Empty title={title}>
      {withOwnControls(problemText(c, text), say)} <a href="/console/chat">{say("console.backToChat")}</a>
    </Empty>,
  );
}

/** Every page behind the sign-in. */
export async function createApp(parts: ConsoleParts): Promise<ConsoleApp> {
  const assets = [
    ["main.js", "text/javascript", await script("main")],
    ["main.css", "text/css", styles("base", "layout", "controls", "tables", "records", "chat")],
    ["logo.svg", "image/svg+xml", logo()],
  ] as const;
  const app = new Hono<Env>().basePath("/console");
  for (const [name, type, content] of assets) {
    const headers = { "content-type": `${type}; charset=utf-8`, "cache-control": "private, no-cache" };
    app.get(`/${name}`, etag(), (c) => c.body(content, 200, headers));
  }
  const limit = bodyLimit({
    maxSize: LARGEST_REQUEST,
    onError: (c) => errorPage(c, 413, message("console.tooLarge")),
  });
  const setVariables = (c: Visit): void => {
    const tag = c.req.header("accept-language");
    if (tag) parts.locales.noteApp(PERSON, tag);
    c.set("parts", parts);
    const locale = parts.locales.of(PERSON);
    c.set("locale", locale);
    c.set("say", sayIn(locale.language));
  };
  return app
    .use((c, next) => {
      setVariables(c);
      return next();
    })
    .use(limit, waitForChange)
    .get("/", (c) => c.redirect("/console/chat"))
    .route("/", chatRoutes())
    .route("/", jobRoutes())
    .route("/", unattendedRoutes())
    .route("/", recordRoutes())
    .route("/", libraryRoutes())
    .route("/", browserRoutes())
    .notFound((c) => {
      setVariables(c);
      return errorPage(c, 404, message("console.noSuchPage"));
    })
    .onError((error, c) => {
      const text = textOfError(error);
      if (error instanceof InputError) return errorPage(c, 404, text);
      if (error instanceof PincerError) return errorPage(c, 409, text);
      if (!c.req.raw.signal.aborted) parts.log.error({ err: error }, "A page of the console failed");
      return errorPage(c, 500, text);
    });
}
