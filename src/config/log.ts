import pino, { type DestinationStream, type Logger } from "pino";
import type { Environment } from "./home.ts";
import { knownSecrets, mask } from "./mask.ts";
import type { Settings } from "./settings.ts";

export type Log = Pick<Logger, "debug" | "info" | "warn" | "error">;

const SHORTEST_SECRET = 6;

export function secretsOf({ server, model, telegram, slack }: Settings, env: Environment): string[] {
  const skillSecrets = Object.keys(env)
    .filter((name) => name.startsWith("PINCER_SECRET_") && !name.endsWith("_HOST"))
    .map((name) => env[name]);
  return [server.token, model.apiKey, telegram.botToken, slack.botToken, slack.appToken, slack.signingSecret]
    .concat(skillSecrets)
    .filter((secret): secret is string => secret !== undefined && secret.length >= SHORTEST_SECRET);
}

/** `mask`, for a text that may also hold one of `secrets`. */
export function redact(text: string, secrets: readonly string[] = []): string {
  return mask(text, [...secrets, ...knownSecrets()]);
}

/** One JSON object a line. Secrets are removed from the finished line, wherever in it they stand. */
export function createLog(level: Settings["logLevel"], secrets: readonly string[], output?: DestinationStream): Log {
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      hooks: { streamWrite: (line) => redact(line, secrets) },
    },
    output ?? process.stderr,
  );
}
