import type { Settings } from "../../config/settings.ts";

type ProviderName = NonNullable<Settings["model"]["provider"]>;

/** How one kind of Chat Completions server differs from the others. */
export interface Provider {
  /** Tells the provider from its base address. */
  address?: RegExp;
  defaultModel?: string;
  /** Takes only the OpenAPI subset of JSON Schema. */
  plainSchemas?: boolean;
  /** Fields that an assistant message must have, even where the model sent none. */
  assistantFields?: Record<string, unknown>;
  /** May load a model, or read a prompt on a CPU, for minutes before the first word. */
  slow?: boolean;
  /** What to do when tool calls fail. */
  toolsRemedy?: string;
}

export const OPENAI_URL = "https://api.openai.com/v1";
const OPENAI_MODEL = "gpt-5.4-mini";

const PROVIDERS: Record<ProviderName, Provider> = {
  openai: { address: /^api\.openai\.com$/, defaultModel: OPENAI_MODEL },
  deepseek: {
    address: /^api\.deepseek\.com$/,
    defaultModel: "deepseek-flash",
    assistantFields: { reasoning_content: "" },
  },
  gemini: { address: /\.googleapis\.com$/, defaultModel: "gemini-3.8-flash", plainSchemas: true },
  openrouter: { address: /(^|\.)openrouter\.ai$/ },
  ollama: {
    address: /:11434$|^ollama\.com$/,
    slow: true,
    toolsRemedy: "Set OPENAI_MODEL to a model that supports tools, and OLLAMA_CONTEXT_LENGTH to 16384 or more.",
  },
  llamacpp: {
    address: /:8080$/,
    defaultModel: "default",
    slow: true,
    toolsRemedy: "Start llama-server with --jinja and a model that supports tools.",
  },
  other: { defaultModel: OPENAI_MODEL, slow: true },
};

export function providerOf({ provider, baseUrl = OPENAI_URL }: Settings["model"]): Provider {
  if (provider) return PROVIDERS[provider];
  const { host } = new URL(baseUrl);
  return Object.values(PROVIDERS).find(({ address }) => address?.test(host)) ?? PROVIDERS.other;
}

/** Differences between the models of one provider, which only a refusal tells: its words, and the fields that mend it. */
export const ADJUSTMENTS: { refusal: RegExp; fields: Record<string, unknown> }[] = [
  { refusal: /set reasoning_effort to 'none'/, fields: { reasoning_effort: "none" } },
  { refusal: /stream_options|include_usage/, fields: { stream_options: undefined } },
];
