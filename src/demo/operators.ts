import { Database } from "bun:sqlite";
import { existsSync } from "node:fs";
import { drizzle } from "drizzle-orm/bun-sqlite";
import { People } from "../chat/index.ts";
import { systemClock } from "../clock.ts";
import { type Environment, homeOf } from "../config/home.ts";
import { loadSettings } from "../config/settings.ts";

/** The settings that let the operators of the user's own home into the demo, so that nobody pairs twice. */
export function allowedUsers(env: Environment): Environment {
  const { database } = homeOf(env);
  const settings = loadSettings(env);
  if (!existsSync(database) || !(settings.telegram.botToken ?? settings.slack.botToken)) return {};
  using client = new Database(database, { readonly: true });
  const operators = new People(drizzle(client), systemClock, []).list().filter(({ role }) => role === "operator");
  const on = (channel: "telegram" | "slack"): string =>
    operators
      .flatMap(({ id }) => (id.startsWith(`${channel}:`) ? id.slice(channel.length + 1) : []))
      .concat(settings[channel].allowedUsers)
      .join();
  return { TELEGRAM_ALLOWED_USERS: on("telegram"), SLACK_ALLOWED_USERS: on("slack") };
}
