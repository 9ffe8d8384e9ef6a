import { createHmac } from "node:crypto";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { timingSafeEqual } from "hono/utils/buffer";
import { MB } from "../files.ts";

const USUAL_PATH = "/telegram/webhook";

export interface Webhook {
  url: string;
  secret: string;
}

/** The secret follows from the token, so an update that was on its way during a restart is still let in. */
export function webhookOf(address: string, token: string): Webhook {
  const url = new URL(address);
  if (url.pathname === "/") url.pathname = USUAL_PATH;
  return { url: url.href, secret: createHmac("sha256", token).update("pincer webhook").digest("hex") };
}

/** Answers 200 only after `accept` has returned; after anything else Telegram sends the update again. */
export function webhookRoutes({ url, secret }: Webhook, accept: (update: unknown) => Promise<void>): Hono {
  const paths = [...new Set([new URL(url).pathname, USUAL_PATH])];
  return new Hono().on("POST", paths, bodyLimit({ maxSize: MB }), async (c) => {
    const given = c.req.header("X-Telegram-Bot-Api-Secret-Token") ?? "";
    if (!(await timingSafeEqual(given, secret))) return c.text("Wrong secret token", 401);
    const update: unknown = await c.req.json().catch(() => undefined);
    if (update === undefined) return c.text("The body is not JSON", 400);
    return accept(update).then(
      () => c.body(null, 200),
      () => c.text("The update was not stored", 503),
    );
  });
}
