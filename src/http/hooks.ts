import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { SECOND } from "../clock.ts";
import type { Hooks } from "../jobs/hooks/index.ts";

const MAX_BODY_BYTES = 1024 * 1024;

/** `POST /hooks/ID`, which guards itself by the hook's secret. */
export function hookRoutes(hooks: Hooks): Hono {
  const limit = bodyLimit({
    maxSize: MAX_BODY_BYTES,
    // The rest of the body is never read, so the connection cannot carry another request.
    onError: (c) => c.json({ error: "The body is larger than 1 MB. Send it in parts." }, 413, { Connection: "close" }),
  });
  return new Hono().post("/hooks/:id", limit, async (c) => {
    const body = new Uint8Array(await c.req.arrayBuffer());
    const receipt = await hooks.receive(c.req.param("id"), { headers: c.req.raw.headers, body });
    switch (receipt.kind) {
      case "accepted":
        return c.json({ job: receipt.job }, 202);
      case "ping":
        return c.json({ job: null }, 200);
      case "invalid":
        return c.json({ error: receipt.message }, 400);
      case "unsigned":
        return c.json({ error: "The signature or token is missing, wrong or too old, or there is no such hook." }, 401);
      case "throttled":
        return c.json({ error: receipt.message }, 429, {
          "Retry-After": `${Math.ceil(receipt.retryAfterMs / SECOND)}`,
        });
    }
  });
}
