import { SECOND } from "../../clock.ts";
import type { Settings } from "../../config/settings.ts";
import { message, type Text } from "../../messages/index.ts";
import type { ErrorPattern } from "./failure.ts";

type ProviderName = NonNullable<Settings["model"]["provider"]>;

/** How one kind of model server differs from the others. */
export interface Provider {
  /** Tells the provider from its base address. */
  address?: RegExp;
  /** Completes an address that is only the provider's host. */
  path?: string;
  defaultModel?: string;
  /** The models that take tools only on the Responses API. */
  needResponses?: RegExp;
  /** Takes only the OpenAPI subset of JSON Schema. */
  plainSchemas?: boolean;
  /** Refuses an object with no properties, even for a tool that takes no arguments. */
  noEmptyParameters?: boolean;
  /** Takes only letters, digits and `_.-` in the name of a tool's parameter. */
  plainNames?: boolean;
  /** Fields that an assistant message must have, even where the model sent none. */
  assistantFields?: Record<string, unknown>;
  /** The longest reply to ask for, where leaving it open does harm. */
  maxTokens?: number;
  /** Cuts a prompt that does not fit, and answers all the same. */
  cutsPrompts?: boolean;
  /** May load a model, or read a prompt on a CPU, for minutes before the first word. */
  slow?: boolean;
  /** How long to wait after a 429 that names no time. */
  limitPauseMs?: number;
  /** The words of its own refusals. */
  wordings?: ErrorPattern[];
  /** What to do when tool calls fail. */
  toolsRemedy?: Text;
}

const OPENAI_URL = "https://api.openai.com/v1";
const OPENAI = { defaultModel: "gpt-5.4-mini", needResponses: /^gpt-[6-9]|^(gpt-5|o\d).*-(pro|codex)\b/ };
const LONGEST_REPLY_TOKENS = 8192;

export const PROVIDERS: Record<ProviderName, Provider> = {
  openai: {
    ...OPENAI,
    address: /^api\.openai\.com$/,
    path: "/v1",
    // This 429 never passes: the one request is over the account's tokens for a minute.
    wordings: [["overflow", /request too large/i]],
  },
  azure: {
    ...OPENAI,
    address: /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/,
    path: "/openai/v1",
    wordings: [
      ["key", /invalid subscription key/i],
      ["credit", /subscription.{0,60} is disabled|DisabledSubscription/i],
      ["overflow", /input tokens exceed the configured limit/i],
    ],
  },
  anthropic: {
    address: /^api\.anthropic\.com$/,
    path: "/v1",
    plainNames: true,
    maxTokens: LONGEST_REPLY_TOKENS,
    wordings: [
      ["credit", /credit balance is too low|reached your specified.* usage limits/i],
      ["overflow", /prompt is too long|exceed context limit/i],
    ],
  },
  dashscope: {
    address: /(^|\.)dashscope[\w-]*\.aliyuncs\.com$|\.maas\.aliyuncs\.com$/,
    path: "/compatible-mode/v1",
    defaultModel: "qwen-plus",
    limitPauseMs: 20 * SECOND,
    wordings: [
      ["credit", /Arrearage|account is in good standing|FreeTierOnly|free allocated quota/i],
      ["overflow", /range of input length/i],
      // Here OpenAI's code for an empty account means a limit for the minute.
      ["busy", /insufficient_quota|allocated quota exceeded/i],
    ],
  },
  deepseek: {
    address: /^api\.deepseek\.com$/,
    defaultModel: "deepseek-flash",
    assistantFields: { reasoning_content: "" },
  },
  gemini: {
    address: /\.googleapis\.com$/,
    defaultModel: "gemini-3.8-flash",
    plainSchemas: true,
    noEmptyParameters: true,
    // A model that the free tier lacks gets a 429 with a time to wait, which no wait mends.
    wordings: [["credit", /free_tier\w*, limit: 0\b|prepayment credits are depleted/i]],
  },
  // Any vendor may be behind it. With no limit it reserves the price of the model's longest reply.
  openrouter: {
    address: /(^|\.)openrouter\.ai$/,
    path: "/api/v1",
    plainSchemas: true,
    plainNames: true,
    maxTokens: LONGEST_REPLY_TOKENS,
  },
  ollama: {
    address: /:11434$|^ollama\.com$/,
    path: "/v1",
    slow: true,
    cutsPrompts: true,
    toolsRemedy: message("model.toolsOnOllama"),
  },
  llamacpp: { address: /:8080$/, defaultModel: "default", slow: true, toolsRemedy: message("model.toolsOnLlamaCpp") },
  other: { ...OPENAI, slow: true },
};

function providerAt(url: string): Provider | undefined {
  const { host } = new URL(url);
  return Object.values(PROVIDERS).find(({ address }) => address?.test(host));
}

export function providerOf({ provider, baseUrl = OPENAI_URL }: Settings["model"]): Provider {
  return provider ? PROVIDERS[provider] : (providerAt(baseUrl) ?? PROVIDERS.other);
}

/** Vendors' consoles often show the host alone as the endpoint. */
export function urlOf({ baseUrl = OPENAI_URL }: Settings["model"]): string {
  const { origin, pathname } = new URL(baseUrl);
  const path = pathname === "/" && providerAt(baseUrl)?.path;
  return path ? origin + path : baseUrl;
}
