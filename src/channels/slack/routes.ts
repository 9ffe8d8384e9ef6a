import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import { type Clock, MINUTE, SECOND } from "../../clock.ts";
import { MB } from "../files.ts";
import type { Answer } from "./listener.ts";

const LARGEST_SKEW = 5 * MINUTE;
const verification = z.object({ type: z.literal("url_verification"), challenge: z.string() });

/** Answers 200 only after `hear` has returned; after anything else Slack sends an event again. */
export function eventRoutes(signingSecret: string, clock: Clock, hear: (body: unknown) => Promise<Answer>): Hono {
  return new Hono().post("/slack/events", bodyLimit({ maxSize: MB }), async (c) => {
    const text = await c.req.text();
    const time = Number(c.req.header("X-Slack-Request-Timestamp"));
    const { isValidSlackRequest } = await import("@slack/bolt");
    const signed = isValidSlackRequest({
      signingSecret,
      body: text,
      headers: { "x-slack-signature": c.req.header("X-Slack-Signature") ?? "", "x-slack-request-timestamp": time },
      nowMilliseconds: clock.now(),
    });
    // Bolt refuses only old timestamps, and one from the future could be replayed until then.
    if (!signed || time * SECOND > clock.now() + LARGEST_SKEW) return c.text("Wrong signature or timestamp", 401);

    const body = parsed(text, c.req.header("Content-Type"));
    if (body === undefined) return c.text("The body is not JSON", 400);
    const challenge = verification.safeParse(body).data?.challenge;
    if (challenge) return c.json({ challenge });
    try {
      const answer = await hear(body);
      return answer ? c.json(answer) : c.body(null, 200);
    } catch {
      return c.text("The event was not stored", 503);
    }
  });
}

/** Events are JSON, slash commands a form, and taps JSON inside a form. */
function parsed(text: string, type = ""): unknown {
  const form = type.startsWith("application/x-www-form-urlencoded") && Object.fromEntries(new URLSearchParams(text));
  try {
    if (!form) return JSON.parse(text);
    return form.payload ? JSON.parse(form.payload) : form;
  } catch {
    return undefined;
  }
}
