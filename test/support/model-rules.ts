export const PROVIDERS = [
  "openai",
  "azure",
  "anthropic",
  "dashscope",
  "deepseek",
  "gemini",
  "openrouter",
  "ollama",
  "llamacpp",
] as const;
export type Provider = (typeof PROVIDERS)[number];

export interface ChatBody {
  model: string;
  stream?: boolean;
  max_tokens?: number;
  reasoning_effort?: string;
  stream_options?: { include_usage?: boolean };
  messages: any[];
  tools?: { type: string; function: { name: string; description?: string; parameters?: any } }[];
}

const TOOL_NAME = /^[a-zA-Z0-9_-]{1,64}$/;
const NOT_IN_GEMINI = [
  "$schema",
  "$ref",
  "$defs",
  "additionalProperties",
  "propertyNames",
  "const",
  "exclusiveMinimum",
];

export const NO_VISION: Record<Provider, [status: number, message: string]> = {
  openai: [400, "Invalid content type. image_url is only supported by certain models."],
  azure: [400, "Invalid content type. image_url is only supported by certain models."],
  anthropic: [400, "This model does not support image input."],
  dashscope: [400, "<400> InternalError.Algo.InvalidParameter: The model does not support multimodal input."],
  deepseek: [400, "Failed to deserialize the JSON body: unknown variant `image_url`, expected `text`"],
  gemini: [400, "Image input modality is not enabled for this model"],
  openrouter: [404, "No endpoints found that support image input"],
  ollama: [500, "this model is missing data required for image input"],
  llamacpp: [500, "image input is not supported - hint: if this is unexpected, you may need to provide the mmproj"],
};

export const OVERFLOW: Record<Provider, string> = {
  openai: "This model's maximum context length is 8192 tokens. Please reduce the length of the messages.",
  azure: "Input tokens exceed the configured limit of 272000 tokens. Your messages resulted in 300000 tokens.",
  anthropic: "prompt is too long: 210000 tokens > 200000 maximum",
  dashscope: "<400> InternalError.Algo.InvalidParameter: Range of input length should be [1, 129024]",
  deepseek: "This model's maximum context length is 131072 tokens. However, you requested more.",
  gemini: "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).",
  openrouter: "This endpoint's maximum context length is 8192 tokens.",
  ollama: "prompt too long; exceeded max context length",
  llamacpp: "the request exceeds the available context size, try increasing it",
};

export function imagesIn(messages: any[]): string[] {
  return messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .filter((part) => part.type === "image_url")
    .map((part) => part.image_url.url);
}

/** Why a real server would answer this request with a 400, if it would. */
export function refusalOf(body: ChatBody, provider: Provider): string | undefined {
  if (!body.model) return "you must provide a model parameter";
  if (!body.messages?.length) return "messages must not be empty";
  if (body.stream_options && !body.stream) return "stream_options is only allowed when stream is true";
  return toolsRefusal(body, provider) ?? messagesRefusal(body.messages, provider);
}

/** Why OpenAI's newest model would refuse this on Chat Completions, which takes no tools for it at any effort. */
export function responsesOnlyRefusal({ model, tools, reasoning_effort }: ChatBody) {
  if (reasoning_effort === "none") {
    return "Unsupported value: 'reasoning_effort' does not support 'none' with this model. Supported values are: 'low', 'medium', 'high', and 'xhigh'.";
  }
  if (!tools) return;
  return `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`;
}

function toolsRefusal({ tools }: ChatBody, provider: Provider) {
  if (!tools) return;
  if (tools.length === 0 || tools.length > 128) return `tools must hold 1 to 128 items, not ${tools.length}`;
  if (new Set(tools.map((tool) => tool.function.name)).size < tools.length) return "tool names must be unique";
  for (const { name, parameters } of tools.map((tool) => tool.function)) {
    if (!TOOL_NAME.test(name)) return `Invalid tool name ${name}: does not match ${TOOL_NAME}`;
    if (!parameters) continue;
    if (parameters.type !== "object" || parameters.anyOf || parameters.oneOf || parameters.allOf) {
      return `Invalid schema for function ${name}: the root must be an object`;
    }
    const odd = Object.keys(parameters.properties ?? {}).some((key) => !/^[a-zA-Z0-9_.-]{1,64}$/.test(key));
    if (odd && ["anthropic", "openrouter"].includes(provider)) return "Property keys should match pattern";
    if (provider === "openrouter" && !Object.keys(parameters.properties ?? {}).length) continue;
    const problem = schemaRefusal(parameters, provider);
    if (problem) return `Invalid schema for function ${name}: ${problem}`;
  }
}

function schemaRefusal(schema: any, provider: Provider): string | undefined {
  if (schema.type === "array" && !schema.items) return "array schema missing items";
  if (provider === "llamacpp") {
    if (Array.isArray(schema.type)) return "the template cannot render a list of types";
    if (schema.pattern) return "JSON schema conversion failed: Pattern must start with '^' and end with '$'";
    if (schema.maxLength >= 2000 || schema.maxItems >= 2000) return "failed to parse grammar";
  }
  // OpenRouter may send a request on to Vertex.
  if (provider === "gemini" || provider === "openrouter") {
    if (schema.anyOf && Object.keys(schema).length > 1) return "When using any_of, it must be the only field set.";
    if (schema.type === "null") return "type: null is no type";
    if (schema.required?.some((name: string) => !schema.properties?.[name])) return "required: property is not defined";
    const unknown = NOT_IN_GEMINI.find((key) => key in schema);
    if (unknown) return `Unknown name "${unknown}": Cannot find field.`;
    if (!schema.anyOf && typeof schema.type !== "string") return "type: must be specified";
    if (schema.enum?.some((value: unknown) => typeof value !== "string")) return "enum: only allowed for STRING type";
    if (schema.type === "object" && !Object.keys(schema.properties ?? {}).length) {
      return "properties: should be non-empty for OBJECT type";
    }
  }
  return [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items]
    .filter(Boolean)
    .map((child) => schemaRefusal(child, provider))
    .find(Boolean);
}

function messagesRefusal(messages: any[], provider: Provider) {
  const open = new Set<string>();
  const unanswered = () => `An assistant message with tool_calls must be followed by tool messages: ${[...open]}`;
  for (const [at, message] of messages.entries()) {
    if (message.role === "tool") {
      if (!open.delete(message.tool_call_id)) return "A tool message must answer a preceding message with tool_calls";
      if (imagesIn([message]).length > 0) return "Image URLs are only allowed for messages with role 'user'";
      if (message.content == null) return "A tool message needs content";
      continue;
    }
    if (open.size > 0) return unanswered();
    if (message.role === "system" && at > 0) return "System message must be at the beginning";
    if (message.role !== "assistant") continue;
    if (!message.content && !message.tool_calls) return "An assistant message needs content or tool_calls";
    if (message.output_items) return "Unknown parameter: output_items";
    if (provider === "anthropic" && message.content?.trim() === "") return "text must contain non-whitespace text";
    if (!message.tool_calls) continue;
    const problem = callsRefusal(message, messages[at - 1], provider);
    if (problem) return problem;
    for (const { id } of message.tool_calls) open.add(id);
  }
  if (open.size > 0) return unanswered();
}

function callsRefusal(message: any, previous: any, provider: Provider) {
  const calls: any[] = message.tool_calls;
  if (calls.length === 0) return "tool_calls must not be empty";
  if (new Set(calls.map(({ id }) => id)).size < calls.length) return "Duplicate tool call id";
  for (const call of calls) {
    if (!call.id || call.type !== "function") return "A tool call needs an id and a type";
    if (!TOOL_NAME.test(call.function.name)) return `Invalid tool_calls function name ${call.function.name}`;
    try {
      JSON.parse(call.function.arguments);
    } catch {
      return "invalid tool call arguments";
    }
  }
  if (provider === "deepseek" && typeof message.reasoning_content !== "string") {
    return "The reasoning_content in the thinking mode must be passed back to the API.";
  }
  if (provider === "openrouter" && !message.reasoning_details?.some((detail: any) => detail.signature)) {
    return "Reasoning details must be preserved in each request.";
  }
  if (provider !== "gemini") return;
  if (!calls[0].extra_content?.google?.thought_signature) return "Function call is missing a thought_signature";
  if (!["user", "tool"].includes(previous?.role)) return "A function call must come after a user turn or a response";
}
