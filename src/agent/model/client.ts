import type OpenAI from "openai";
import type { ClientOptions } from "openai";
import { type Clock, SECOND } from "../../clock.ts";
import { redact } from "../../config/log.ts";
import { messageOf, PincerError } from "../../errors.ts";
import { isRecord } from "../../expressions/index.ts";
import { message } from "../../messages/index.ts";
import type { Api } from "./dialect.ts";
import { Draft } from "./draft.ts";
import { type Failure, retryAfterOf } from "./failure.ts";
import type { JsonObject } from "./json.ts";
import { chunkOfEvent } from "./responses.ts";

export interface StreamOptions {
  signal: AbortSignal;
  /** Gets the whole text so far. It starts over when the request is sent again. */
  onText?: (text: string) => void;
}

interface Server {
  url: string;
  apiKey?: string;
  /** How long a stream may be silent. */
  patienceMs: number;
}

const PATHS: Record<Api, string> = { chat: "/chat/completions", responses: "/responses" };
/** Error codes that say more than the message beside them. */
const TELLING_CODE = /^(insufficient_quota|context_length_exceeded|Arrearage|AllocationQuota\.FreeTierOnly)$/;
const BROKEN_FINISHES = ["error", "insufficient_system_resource"];
const LONGEST_REPLY = 500_000;
/** The client holds an event until it is whole. A reply of the greatest length fits, however JSON spells it. */
const LARGEST_EVENT_BYTES = 8 * LONGEST_REPLY;

/** Makes single streamed requests. Only a reply that the server finished comes out. */
export class ModelClient {
  #client: OpenAI | undefined;

  constructor(
    private readonly server: Server,
    private readonly clock: Clock,
  ) {}

  async send(api: Api, body: JsonObject, { signal, onText }: StreamOptions): Promise<Draft | Failure> {
    const { patienceMs } = this.server;
    const draft = new Draft();
    let failure: Failure = { words: "the reply was cut off" };
    let chunks = 0;
    let unparsedBytes = 0;
    const isEndless = (): boolean =>
      Math.max(draft.size, chunks) > LONGEST_REPLY || unparsedBytes > LARGEST_EVENT_BYTES;
    const client = (await this.#open()).withOptions({
      fetch: meteredFetch((bytes) => {
        unparsedBytes += bytes;
        return unparsedBytes <= LARGEST_EVENT_BYTES;
      }),
    });
    using silence = watchSilence(this.clock, patienceMs);
    try {
      const options = { body, stream: true, signal: AbortSignal.any([signal, silence.signal]) };
      for await (const chunk of await client.post<AsyncIterable<unknown>>(PATHS[api], options)) {
        silence.break();
        const before = draft.text;
        draft.add(api === "responses" ? chunkOfEvent(chunk) : chunk);
        chunks++;
        unparsedBytes = 0;
        if (isEndless()) break;
        if (draft.text !== before) onText?.(draft.text);
      }
    } catch (error) {
      failure = await this.#failureOf(error);
    }
    signal.throwIfAborted();
    // Asking again would only pay for the same reply again.
    if (isEndless()) throw new PincerError(message("model.endless", { characters: LONGEST_REPLY }));
    if (draft.finish && !BROKEN_FINISHES.includes(draft.finish)) return draft;
    if (silence.signal.aborted) return { words: `silent for ${patienceMs / SECOND} s` };
    return failure;
  }

  async transcribe(model: string, file: File, signal: AbortSignal): Promise<string | Failure> {
    try {
      const { audio } = await this.#open();
      const options = { signal, timeout: this.server.patienceMs };
      const { text } = await audio.transcriptions.create({ model, file }, options);
      return typeof text === "string" ? text : { status: 200, words: "the answer holds no text" };
    } catch (error) {
      signal.throwIfAborted();
      return this.#failureOf(error);
    }
  }

  async #open(): Promise<OpenAI> {
    const { url, apiKey } = this.server;
    const { OpenAI } = await import("openai");
    this.#client ??= new OpenAI({
      baseURL: url,
      // The client insists on a key; a null header keeps this one from being sent.
      apiKey: apiKey ?? "none",
      defaultHeaders: apiKey ? undefined : { Authorization: null },
      maxRetries: 0,
      logLevel: "off",
    });
    return this.#client;
  }

  async #failureOf(error: unknown): Promise<Failure> {
    const { APIError } = await import("openai");
    const secrets = this.server.apiKey ? [this.server.apiKey] : [];
    if (!(error instanceof APIError)) return { words: redact(messageOf(error), secrets) };
    const code = TELLING_CODE.test(String(error.code)) ? error.code : "";
    const body = `${JSON.stringify(error.error)} ${error.message}`;
    return {
      status: error.status,
      words: redact(`${wordsOf(error.error) ?? error.message} ${code}`, secrets),
      retryAfterMs: retryAfterOf(error.headers, body, this.clock.now()),
    };
  }
}

/** A `fetch` whose body fails once `mayGoOn` refuses a piece of that many bytes. */
function meteredFetch(mayGoOn: (bytes: number) => boolean): NonNullable<ClientOptions["fetch"]> {
  return async (url, init) => {
    const response = await fetch(url, init);
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform: (piece, next) => (mayGoOn(piece.length) ? next.enqueue(piece) : next.error(new Error("Too long"))),
    });
    return new Response(response.body?.pipeThrough(meter), response);
  };
}

/** Gemini wraps its error in a list, and OpenRouter keeps the upstream's words in `metadata`. */
function wordsOf(error: unknown): string | undefined {
  if (typeof error === "string") return error;
  if (Array.isArray(error)) return wordsOf(error[0]);
  if (!isRecord(error)) return undefined;
  const upstream = isRecord(error.metadata) ? error.metadata.raw : undefined;
  return wordsOf(upstream ?? error.message ?? error.error);
}

/** A signal that aborts once `break` has not been called for `ms`. */
function watchSilence(clock: Clock, ms: number): Disposable & { signal: AbortSignal; break(): void } {
  const silent = new AbortController();
  const over = new AbortController();
  let deadline = clock.now() + ms;
  const watch = async (): Promise<void> => {
    while (clock.now() < deadline) await clock.sleep(deadline - clock.now(), over.signal);
    silent.abort();
  };
  watch().catch(() => {});
  return {
    signal: silent.signal,
    break: () => {
      deadline = clock.now() + ms;
    },
    [Symbol.dispose]: () => over.abort(),
  };
}
