import type { MiddlewareHandler } from "hono";
import { CONSOLE } from "../chat/index.ts";
import { SECOND } from "../clock.ts";
import type { ConsoleParts, Env } from "./parts.ts";

const POLL_INTERVAL = SECOND / 10;
const LONGEST_WAIT = 20 * SECOND;

/**
 * A hash that changes whenever a page might: at any write to the database, and with the state that is only in memory.
 */
function stampOf({ db, chat, browsers }: Pick<ConsoleParts, "db" | "chat" | "browsers">): string {
  const writes = db.$client.query("SELECT total_changes()").values();
  const connected = browsers.profiles.list().map(({ id }) => browsers.current(id) !== undefined);
  const state = [process.pid, writes, chat.isServing(CONSOLE), connected, browsers.relay.status()];
  return Bun.hash(JSON.stringify(state)).toString(36);
}

/**
 * Long polling: a live page asks for itself again with the stamp that it has, and is answered once that is out of date.
 */
export const waitForChange: MiddlewareHandler<Env> = async (c, next) => {
  const { parts } = c.var;
  const { clock, stopping } = parts;
  const known = c.req.header("pincer-stamp");
  const signal = AbortSignal.any([c.req.raw.signal, stopping]);
  const deadline = clock.now() + LONGEST_WAIT;
  while (!signal.aborted && known === stampOf(parts) && clock.now() < deadline && c.env.signedIn()) {
    await clock.sleep(POLL_INTERVAL, signal).catch(() => {});
  }
  if (signal.aborted) return c.body(null, 503);
  if (!c.env.signedIn()) return c.body(null, 401);
  c.set("stamp", stampOf(parts));
  return await next();
};
