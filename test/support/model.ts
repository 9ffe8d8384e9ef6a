import { countTokens } from "gpt-tokenizer";
import { chatBodyOf, responsesEvents, responsesRefusal } from "./model-responses.ts";
import {
  type ChatBody,
  imagesIn,
  NO_VISION,
  OVERFLOW,
  type Provider,
  refusalOf,
  responsesOnlyRefusal,
} from "./model-rules.ts";
import { deltasOf } from "./model-stream.ts";

export interface ModelRequest extends ChatBody {
  headers: Headers;
  /** The body as it came, if it came to the Responses API. The other fields are its translation. */
  responses?: any;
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
  /** More fields of the error. */
  error?: object;
  /** Just before its last delta, the stream ends, goes silent, or carries an error. */
  fault?: "cut" | "stall" | "error";
}

export type Step = string | Reply | ((request: ModelRequest) => string | Reply | Promise<string | Reply>);

export interface ModelOptions {
  provider?: Provider;
  /** The key that the server demands; `null` for a server that takes none. */
  apiKey?: string | null;
  vision?: boolean;
  /** Ollama cuts a longer prompt, and the others refuse it. */
  contextTokens?: number;
  /** Plays a model that takes tools only on the Responses API. */
  responsesOnly?: boolean;
  /** Paths that a proxy in front of the server does not pass on. */
  without?: string[];
  /** The tokens of reply that an OpenRouter balance covers. */
  affordable?: number;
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

/** As Ollama does: the oldest messages go, all but the system prompt and the last, and then half of the tokens. */
function cutToFit(request: ModelRequest, context: number): ModelRequest {
  if (request.tokens <= context) return request;
  const oldest = request.messages.slice(0, -1).findIndex(({ role }) => role !== "system");
  if (oldest < 0) return { ...request, tokens: context / 2 + 2 };
  const messages = request.messages.toSpliced(oldest, 1);
  return cutToFit(record({ ...request, messages }, request.headers, false), context);
}

/** A scripted model server on loopback. It streams, and refuses what real servers refuse. */
export class ModelServer {
  /** Every request that passed the server's checks. */
  readonly requests: ModelRequest[] = [];
  /** Why requests were refused. A sound client leaves this empty. */
  readonly refusals: string[] = [];
  /** The recordings that were transcribed. The double hears a file's bytes as its words. */
  readonly recordings: { model: string; name: string }[] = [];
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
      responsesOnly: false,
      without: [],
      affordable: 20_000,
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
    const { apiKey, provider, vision, contextTokens, rough, responsesOnly, without, affordable } = this.#options;
    const { pathname } = new URL(http.url);
    if (without.includes(pathname)) return this.#error(404, "404 page not found");
    if (pathname === "/api/ps") {
      return Response.json({ models: [{ name: "scripted:latest", context_length: Math.min(contextTokens, 2 ** 18) }] });
    }
    if (apiKey && http.headers.get("authorization") !== `Bearer ${apiKey}`) {
      return this.#refuse(401, "Incorrect API key provided.");
    }
    if (pathname === "/v1/models") return Response.json({ object: "list", data: [{ id: "scripted" }] });
    if (pathname === "/v1/audio/transcriptions") return this.#transcribe(await http.formData());
    const isResponses = pathname === "/v1/responses";
    if (!isResponses && pathname !== "/v1/chat/completions") return this.#refuse(404, "404 page not found");
    const body: any = await http.json();
    let request = record(isResponses ? chatBodyOf(body) : body, http.headers, rough);
    if (isResponses) request.responses = body;
    const ofApi = isResponses ? responsesRefusal(body) : responsesOnly && responsesOnlyRefusal(body);
    const refusal = ofApi || refusalOf(request, provider);
    if (refusal) return this.#refuse(400, refusal);
    const { max_tokens: reserved = 65_536 } = request;
    if (provider === "openrouter" && reserved > affordable) {
      const sums = `You requested up to ${reserved} tokens, but can only afford ${affordable}.`;
      return this.#refuse(402, `This request requires more credits, or fewer max_tokens. ${sums}`);
    }
    if (!vision && request.images.length > 0) return this.#refuse(...NO_VISION[provider]);
    if (provider === "ollama") request = cutToFit(request, contextTokens);
    if (request.tokens > contextTokens) return this.#refuse(400, OVERFLOW[provider]);
    if (request.max_tokens === 1) return this.#reply({ text: "I", finish: "length" }, request);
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

  async #transcribe(form: FormData) {
    const [model, file] = [String(form.get("model")), form.get("file") as File];
    if (!/whisper|transcribe/.test(model)) return this.#refuse(404, `The model ${model} does not exist.`);
    if (!/\.(flac|mp3|mp4|mpeg|mpga|m4a|ogg|wav|webm)$/.test(file.name)) {
      return this.#refuse(400, "Unsupported file format");
    }
    this.recordings.push({ model, name: file.name });
    return Response.json({ text: await file.text() });
  }

  #refuse(status: number, message: string) {
    this.refusals.push(message);
    return this.#error(status, message);
  }

  #error(status: number, message: string, headers?: Record<string, string>, more?: object) {
    const body = { error: { message, code: status, ...more } };
    return Response.json(this.#options.provider === "gemini" ? [body] : body, { status, headers });
  }

  #reply({ text = "", calls = [], finish, status, headers, error, fault }: Reply, request: ModelRequest) {
    if (status) return this.#error(status, text || "The server had an error.", headers, error);
    const { provider } = this.#options;
    const wireCalls = calls.map(({ name, args = {}, id = `call_${++this.#calls}` }) => ({
      id,
      name,
      arguments: typeof args === "string" ? args : JSON.stringify(args),
    }));
    const output = countTokens(text + wireCalls.map((call) => call.arguments).join(""));
    if (request.responses) {
      const usage = { input_tokens: request.tokens, output_tokens: output };
      return stream(responsesEvents(request.responses, { text, calls: wireCalls, finish, fault, usage }), fault);
    }
    const head = { object: "chat.completion.chunk", ...(provider === "ollama" && { system_fingerprint: "fp_ollama" }) };
    const event = (data: object) => `data: ${JSON.stringify({ ...head, ...data })}\n\n`;
    const events = deltasOf(text, wireCalls, provider).map((delta) => event({ choices: [{ index: 0, delta }] }));
    if (provider === "openrouter") events.unshift(": OPENROUTER PROCESSING\n\n");
    if (provider === "azure") events.unshift(event({ choices: [], prompt_filter_results: [] }));
    if (fault) events.pop();
    if (fault === "error") events.push(event({ error: { code: 502, message: "Provider disconnected" } }));
    if (!fault) {
      const reason = finish ?? (calls.length > 0 && provider !== "gemini" ? "tool_calls" : "stop");
      events.push(event({ choices: [{ index: 0, delta: {}, finish_reason: reason }] }));
      const usage = { prompt_tokens: request.tokens, completion_tokens: output };
      if (request.stream_options?.include_usage) events.push(event({ choices: [], usage }));
      events.push("data: [DONE]\n\n");
    }
    return stream(events, fault);
  }
}

function stream(events: string[], fault: Reply["fault"]) {
  const body = new ReadableStream({
    start(controller) {
      for (const line of events) controller.enqueue(new TextEncoder().encode(line));
      if (fault !== "stall") controller.close();
    },
  });
  return new Response(body, { headers: { "content-type": "text/event-stream" } });
}
