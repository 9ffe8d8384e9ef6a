import { existsSync, readFileSync } from "node:fs";
import { z } from "zod";
import { InputError, messageOf, parseInput } from "../errors.ts";
import { LANGUAGES } from "../messages/index.ts";
import { type Environment, homeOf } from "./home.ts";
import { VARIABLES } from "./variables.ts";

const text = z.string().trim().min(1);
const whole = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.preprocess(
    (value) => (typeof value === "string" ? Number(value) : value),
    z.int({ error }).min(min, error).max(max, error),
  );
};
const port = whole(0, 65535);
const flag = z.union([z.boolean(), z.stringbool()], { error: "must be true or false" });
const webAddress = z.url({ protocol: /^https?$/, error: "must be an http(s):// address" });
const baseAddress = webAddress.transform((url) => url.replace(/\/+$/, ""));
export const cdpAddress = z.url({ protocol: /^(https?|wss?)$/, error: "must be an http(s):// or ws(s):// address" });
const listOf = (item: z.ZodType<string, string>) =>
  z
    .preprocess(
      (value) => (typeof value === "string" ? value.split(/[\s,]+/).filter(Boolean) : value),
      z.array(z.preprocess(String, item)),
    )
    .default([]);

function isTimezone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
    return true;
  } catch {
    return false;
  }
}

const schema = z.strictObject({
  server: z
    .strictObject({
      host: text.default("127.0.0.1"),
      port: port.optional(),
      publicUrl: baseAddress.optional(),
      token: text.optional(),
    })
    .prefault({}),
  browser: z
    .strictObject({
      mode: z.enum(["lazy_local", "direct_cdp", "extension_relay"]).optional(),
      cdpUrl: cdpAddress.optional(),
      chromePath: text.optional(),
      headless: flag.optional(),
      allowHosts: listOf(text),
      port: port.optional(),
      extensionRelayPort: port.optional(),
      idleSeconds: whole(1, 604_800).default(900),
    })
    .prefault({})
    .transform((browser) => ({ ...browser, mode: browser.mode ?? (browser.cdpUrl ? "direct_cdp" : "lazy_local") })),
  language: z.enum(LANGUAGES, { error: "must be en or zh" }).optional(),
  timezone: text
    .refine(isTimezone, "must be a time zone such as Europe/Berlin")
    .default(() => Intl.DateTimeFormat().resolvedOptions().timeZone),
  logLevel: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
  chat: z
    .strictObject({ turnsPerMinute: whole(1, 10_000).default(20), messageGapMs: whole(0, 60_000).default(1000) })
    .prefault({}),
  model: z
    .strictObject({
      apiKey: text.optional(),
      baseUrl: baseAddress.optional(),
      name: text.optional(),
      provider: z
        .enum([
          "openai",
          "azure",
          "anthropic",
          "dashscope",
          "deepseek",
          "gemini",
          "openrouter",
          "ollama",
          "llamacpp",
          "other",
        ])
        .optional(),
      api: z.enum(["chat", "responses"]).optional(),
      transcriptionModel: text.optional(),
      vision: flag.optional(),
      maxSteps: whole(1, 200).default(25),
    })
    .prefault({}),
  telegram: z
    .strictObject({
      botToken: text.optional(),
      apiRoot: baseAddress.optional(),
      allowedUsers: listOf(z.string().regex(/^\d+$/, "must be numeric Telegram user ids, not names")),
      webhookUrl: webAddress.optional(),
    })
    .prefault({}),
  slack: z
    .strictObject({
      botToken: text.optional(),
      appToken: text.optional(),
      signingSecret: text.optional(),
      apiUrl: baseAddress.optional(),
      allowedUsers: listOf(text),
    })
    .prefault({}),
});

export type Settings = z.output<typeof schema>;

export const DEFAULT_PORT = 19001;

const stored = z.record(z.string(), z.unknown());

/** `pincer.json` as it is written, without defaults. */
export function readSettingsFile(path: string): Record<string, unknown> {
  const content = existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : "";
  if (!content.trim()) return {};
  let value: unknown;
  try {
    value = JSON.parse(content);
  } catch (error) {
    throw new InputError(`${path} is not valid JSON (${messageOf(error)}). Mend it, or delete it and run pincer init.`);
  }
  parseInput(schema, value, path);
  return stored.parse(value);
}

export function withSetting(settings: Record<string, unknown>, key: string, value: unknown): Record<string, unknown> {
  const [section = key, name] = key.split(".");
  return { ...settings, [section]: name ? { ...stored.parse(settings[section] ?? {}), [name]: value } : value };
}

export function loadSettings(env: Environment): Settings {
  let merged = readSettingsFile(homeOf(env).settings);
  for (const [variable, key] of Object.entries(VARIABLES)) {
    const value = env[variable]?.trim();
    if (!value) continue;
    // Checked alone first, so that the error names the variable.
    parseInput(schema, withSetting({}, key, value), variable);
    merged = withSetting(merged, key, value);
  }
  const settings = parseInput(schema, merged, "Settings");
  if (settings.browser.mode === "direct_cdp" && !settings.browser.cdpUrl) {
    throw new InputError("PINCER_BROWSER_MODE is direct_cdp, but there is no address. Set PINCER_CDP_URL too.");
  }
  return settings;
}
