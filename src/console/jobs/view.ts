import type { Context } from "hono";
import { z } from "zod";
import { InputError } from "../../errors.ts";
import { message } from "../../messages/index.ts";

export const ROW_STATES = ["pending", "done", "failed", "unknown", "skipped"] as const;

const query = z.object({
  search: z.string().trim().catch(""),
  state: z.enum(ROW_STATES).optional().catch(undefined),
  page: z.coerce.number().int().min(1).max(1e6).catch(1),
});

/** Which part of a list is on show. */
export type View = z.output<typeof query>;

export function viewOf(c: Pick<Context, "req">): View {
  return query.parse(c.req.query());
}

export function linkTo(path: string, { search, state, page = 1 }: Partial<View>): string {
  const wanted = Object.entries({ search, state, page: page > 1 && `${page}` });
  const parameters = new URLSearchParams(wanted.flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return parameters.size > 0 ? `${path}?${parameters}` : path;
}

/** A form would change a key's line breaks, so a key travels as JSON. */
export const keyField = (key: string): string => JSON.stringify(key);

export function keyFrom(field: string): string {
  try {
    return z.string().parse(JSON.parse(field));
  } catch {
    throw new InputError(message("console.staleForm"));
  }
}
