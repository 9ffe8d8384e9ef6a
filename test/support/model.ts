import { countTokens } from "gpt-tokenizer";
import { type ChatBody, imagesIn, NO_VISION, OVERFLOW, type Provider, refusalOf } from "./model-rules.ts";
import { deltasOf } from "./model-stream.ts";

export interface ModelRequest extends ChatBody {
  headers: Headers;
  /** Of the messages and tools as JSON, by OpenAI's tokenizer; pictures are left out. */
  tokens: number;
  images: string[];
  toolNames: string[];
  /** The text of the last message that holds no picture. */
  last: string;
  /** The text of every message. */
  text: string;
}

export interface Reply {
  text?: string;
  /** `args` as a string is sent as it is, so it may be malformed. */
  calls?: { name: string; args?: unknown; id?: string }[];
  finish?: string;
  /** Answers with this HTTP error, and `text` as its message. */
  status?: number;
  headers?: Record<string, string>;
  /** Just before its last delta, the stream ends, goes silent, or carries an error. */
  fault?: "cut" | "stall" | "error";
}

export type Step = string | Reply | ((request: ModelRequest) => string | Reply | Promise<string | Reply>);

export interface ModelOptions {
  provider?: Provider;
  /** The key that the server demands; `null` for a server that takes none. */
  apiKey?: string | null;
  vision?: boolean;
  contextTokens?: number;
  /** Guesses a request's tokens from its length, for a benchmark in whose process the tokenizer would show. */
  rough?: boolean;
}

/** A reply that calls one tool. */
export const callTool = (name: string, args: unknown = {}): Reply => ({ calls: [{ name, args }] });

const textOf = ({ content }: any): string =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : (content ?? "");

function record(body: ChatBody, headers: Headers, rough: boolean): ModelRequest {
  const { messages = [], tools = [] } = body;
  const json = JSON.stringify({ messages, tools }, (key, value) => (key === "image_url" ? undefined : value));
  return {
    ...body,
    headers,
    tokens: rough ? json.length >> 2 : countTokens(json, { disallowedSpecial: new Set() }),
    images: imagesIn(messages),
    toolNames: tools.map((tool) => tool.function.name),
    last: textOf(messages.findLast((message) => imagesIn([message]).length === 0) ?? {}),
    text: messages.map(textOf).join("\n"),
  };
}

/** A scripted Chat Completions server on loopback. It streams, and refuses what real servers refuse. */
export class ModelServer {
  /** Every request that passed the server's checks. */
  readonly requests: ModelRequest[] = [];
  /** Why requests were refused. A sound client leaves this empty. */
  readonly refusals: string[] = [];
  readonly #options: Required<ModelOptions>;
  readonly #server;
  #steps: Step[] = [];
  #fallback: Step | undefined;
  #calls = 0;

  constructor(options: ModelOptions = {}) {
    this.#options = {
      provider: "openai",
      apiKey: "sk-test-key",
      vision: true,
      contextTokens: Infinity,
      rough: false,
      ...options,
    };
    this.#server = Bun.serve({ hostname: "127.0.0.1", port: 0, idleTimeout: 0, fetch: (r) => this.#answer(r) });
  }

  get url() {
    return `http://127.0.0.1:${this.#server.port}/v1`;
  }

  /** The variables that point Pincer at this server. */
  get env(): Record<string, string> {
    const { apiKey, provider } = this.#options;
    return {
      OPENAI_BASE_URL: this.url,
      OPENAI_API_KEY: apiKey ?? "",
      OPENAI_MODEL: "scripted",
      PINCER_MODEL_PROVIDER: provider,
    };
  }

  /** Queues one step for each coming request. */
  script(...steps: Step[]) {
    this.#steps.push(...steps);
    return this;
  }

  /** Answers whenever the script has run out. */
  always(step: Step) {
    this.#fallback = step;
    return this;
  }

  reset() {
    this.#steps = [];
    this.#fallback = undefined;
    this.requests.length = 0;
    this.refusals.length = 0;
  }

  stop() {
    return this.#server.stop(true);
  }

  async #answer(http: Request): Promise<Response> {
    const { apiKey, provider, vision, contextTokens, rough } = this.#options;
    const { pathname } = new URL(http.url);
    if (apiKey && http.headers.get("authorization") !== `Bearer ${apiKey}`) {
      return this.#refuse(401, "Incorrect API key provided.");
    }
    if (pathname === "/v1/models") return Response.json({ object: "list", data: [{ id: "scripted" }] });
    if (pathname !== "/v1/chat/completions") return this.#refuse(404, "404 page not found");
    const request = record((await http.json()) as ChatBody, http.headers, rough);
    const refusal = refusalOf(request, provider);
    if (refusal) return this.#refuse(400, refusal);
    if (!vision && request.images.length > 0) return this.#refuse(...NO_VISION[provider]);
    if (request.tokens > contextTokens) return this.#refuse(400, OVERFLOW[provider]);
    this.requests.push(request);
    const step = this.#steps.shift() ?? this.#fallback;
    if (step === undefined) return this.#refuse(400, `The script has no step for: ${request.last}`);
    try {
      const reply = typeof step === "function" ? await step(request) : step;
      return this.#reply(typeof reply === "string" ? { text: reply } : reply, request);
    } catch (error) {
      return this.#refuse(400, `The script threw: ${error}`);
    }
  }

  #refuse(status: number, message: string) {
    this.refusals.push(message);
    return this.#error(status, message);
  }

  #error(status: number, message: string, headers?: Record<string, string>) {
    const body = { error: { message, code: status } };
    return Response.json(this.#options.provider === "gemini" ? [body] : body, { status, headers });
  }

  #reply({ text = "", calls = [], finish, status, headers, fault }: Reply, request: ModelRequest) {
    if (status) return this.#error(status, text || "The server had an error.", headers);
    const { provider } = this.#options;
    const wireCalls = calls.map(({ name, args = {}, id = `call_${++this.#calls}` }) => ({
      id,
      name,
      arguments: typeof args === "string" ? args : JSON.stringify(args),
    }));
    const event = (data: object) => `data: ${JSON.stringify({ object: "chat.completion.chunk", ...data })}\n\n`;
    const events = deltasOf(text, wireCalls, provider).map((delta) => event({ choices: [{ index: 0, delta }] }));
    if (provider === "openrouter") events.unshift(": OPENROUTER PROCESSING\n\n");
    if (fault) events.pop();
    if (fault === "error") events.push(event({ error: { code: 502, message: "Provider disconnected" } }));
    if (!fault) {
      const reason = finish ?? (calls.length > 0 && provider !== "gemini" ? "tool_calls" : "stop");
      events.push(event({ choices: [{ index: 0, delta: {}, finish_reason: reason }] }));
      const output = countTokens(text + wireCalls.map((call) => call.arguments).join(""));
      const usage = { prompt_tokens: request.tokens, completion_tokens: output };
      if (request.stream_options?.include_usage) events.push(event({ choices: [], usage }));
      events.push("data: [DONE]\n\n");
    }
    const body = new ReadableStream({
      start(controller) {
        for (const line of events) controller.enqueue(new TextEncoder().encode(line));
        if (fault !== "stall") controller.close();
      },
    });
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  }
}
