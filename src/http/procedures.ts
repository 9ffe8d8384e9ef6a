import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { z } from "zod";
import { InputError, parseInput } from "../errors.ts";

/** One call of the private API: `POST /api/NAME` with a JSON body. */
export interface Procedure<Input extends z.ZodType = z.ZodType, Result = unknown> {
  input: Input;
  /** The signal aborts when the client goes away. */
  run(input: z.output<Input>, signal: AbortSignal): Result;
}

export function procedure<Input extends z.ZodType, Result>(
  input: Input,
  run: Procedure<Input, Result>["run"],
): Procedure<Input, Result> {
  return { input, run };
}

/** A few files of the largest size, in base64. */
export const LARGEST_REQUEST = 64 * 2 ** 20;

export function procedureRoutes(procedures: Record<string, Procedure>): Hono {
  const limit = bodyLimit({
    maxSize: LARGEST_REQUEST,
    onError: (c) => c.json({ error: "The request is over 64 MB. Send fewer or smaller files." }, 413),
  });
  return new Hono().post("/api/:name", limit, async (c) => {
    const name = c.req.param("name");
    const called = Object.hasOwn(procedures, name) ? procedures[name] : undefined;
    if (!called) return c.json({ error: `The gateway has no ${name}. If Pincer was updated, restart it.` }, 404);
    const body = await c.req.json().catch(() => {
      throw new InputError("The request's body is not JSON.");
    });
    return Response.json({ result: await called.run(parseInput(called.input, body, name), c.req.raw.signal) });
  });
}
