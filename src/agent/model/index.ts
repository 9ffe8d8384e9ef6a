import { type Clock, MINUTE, SECOND } from "../../clock.ts";
import type { Log } from "../../config/log.ts";
import type { Settings } from "../../config/settings.ts";
import { PincerError } from "../../errors.ts";
import { message } from "../../messages/index.ts";
import type { ToolSpec } from "../../tools/call.ts";
import { ModelClient, type StreamOptions } from "./client.ts";
import { type Dialect, dialectAfter } from "./dialect.ts";
import { Draft } from "./draft.ts";
import { affordableTokens, briefWords, errorOf, type Failure, kindOf, OverflowError } from "./failure.ts";
import { hasPictures, type ModelMessage, wireMessages } from "./messages.ts";
import { type Provider, providerOf, urlOf } from "./providers.ts";
import { type Reply, replyOf } from "./reply.ts";
import { type ChatRequest, OUTPUT_ITEMS, responsesBody } from "./responses.ts";
import { wireTool } from "./schemas.ts";
import { fitsEasily, loadedContext, mayBeCut, probeOf } from "./truncation.ts";

export { OverflowError, toolsRemedy } from "./failure.ts";
export type { ModelMessage } from "./messages.ts";
export type { AssistantMessage, Call, Reply } from "./reply.ts";

/** Makes one request to the model, with its retries. */
export type Ask = (messages: ModelMessage[], tools: ToolSpec[], options: StreamOptions) => Promise<Reply>;

const MOST_TOOLS = 128;
const RETRY_PAUSES = [0.5 * SECOND, 2 * SECOND, 5 * SECOND];
const LONGEST_PAUSE = MINUTE;
const SHORTEST_USEFUL_REPLY = 1000;

export function hasModel({ apiKey, baseUrl }: Settings["model"]): boolean {
  return Boolean(apiKey || baseUrl);
}

/** A model on a server. It runs no tool, so sending a request again never repeats a call. */
export class Model {
  readonly available: boolean;
  readonly name: string;
  readonly host: string;
  readonly provider: Provider;
  readonly #url: string;
  readonly #client: ModelClient;
  #dialect: Dialect;
  #vision: boolean;
  #cutsPrompts: boolean;

  constructor(
    settings: Settings["model"],
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    const { apiKey, api } = settings;
    this.available = hasModel(settings);
    this.provider = providerOf(settings);
    this.name = settings.name ?? this.provider.defaultModel ?? "";
    this.#url = urlOf(settings);
    this.host = new URL(this.#url).host;
    const needed = this.provider.needResponses?.test(this.name) ? "responses" : "chat";
    this.#dialect = { api: api ?? needed, guessed: !api, fields: {} };
    this.#vision = settings.vision ?? true;
    this.#cutsPrompts = this.provider.cutsPrompts ?? false;
    const patienceMs = (this.provider.slow ? 5 : 3) * MINUTE;
    this.#client = new ModelClient({ url: this.#url, apiKey, patienceMs }, clock);
  }

  /** Throws unless the settings are enough to make a request. */
  require(): void {
    if (!this.available) {
      throw new PincerError(
        "No model is set up. Set OPENAI_API_KEY, or OPENAI_BASE_URL for a server that needs no key.",
      );
    }
    if (!this.name) throw new PincerError(`${this.host} serves many models. Set OPENAI_MODEL to one of them.`);
  }

  readonly ask: Ask = async (messages, tools, { signal, onText }) => {
    this.require();
    const pauses = [...RETRY_PAUSES];
    let pictures = this.#vision && messages.some(hasPictures);
    let { maxTokens } = this.provider;
    for (;;) {
      const dialect = this.#dialect;
      const request = { ...(await this.#request(messages, tools, pictures)), max_tokens: maxTokens };
      // Words that may answer a cut prompt are shown only once it is known that they do not.
      const live = !this.#cutsPrompts || fitsEasily(request, await this.contextSize(signal));
      const answer = await this.#send(request, { signal, onText: live ? onText : undefined });
      if (answer instanceof Draft) {
        await this.#requireUncut(request, answer, signal);
        if (!live && answer.text) onText?.(answer.text);
        return replyOf(answer, tools);
      }
      this.log.warn({ status: answer.status, words: answer.words }, "A model request failed");
      // Another conversation's request may have changed the dialect meanwhile.
      if (this.#dialect === dialect) this.#dialect = dialectAfter(dialect, answer) ?? dialect;
      if (this.#dialect !== dialect) continue;
      const affordable = affordableTokens(answer);
      if (affordable >= SHORTEST_USEFUL_REPLY && affordable < (maxTokens ?? Infinity)) {
        maxTokens = affordable;
        continue;
      }
      const kind = kindOf(answer, this.provider);
      // Any other refusal may be about this one picture, so later requests still send theirs.
      if (pictures && (kind === "blind" || kind === "refused")) {
        if (kind === "blind") this.#vision = false;
        pictures = false;
        continue;
      }
      if (!(await this.#waitOut(answer, pauses, signal))) throw errorOf(answer, this);
    }
  };

  /** Transcribes a recording with the named speech model of this server. */
  async transcribe(model: string, recording: File, signal: AbortSignal): Promise<string> {
    for (const pauses = [...RETRY_PAUSES]; ; ) {
      const answer = await this.#client.transcribe(model, recording, signal);
      if (typeof answer === "string") return answer.trim();
      if (await this.#waitOut(answer, pauses, signal)) continue;
      throw new PincerError(message("voice.failed", { host: this.host, words: briefWords(answer) }));
    }
  }

  /** The size of the context in tokens, on a server that cuts prompts to it and tells it. */
  async contextSize(signal: AbortSignal): Promise<number | undefined> {
    return this.#cutsPrompts ? loadedContext(this.#url, this.name, signal) : undefined;
  }

  /** Waits before a retry, if the failure may pass and a pause is left. Returns whether to try again. */
  async #waitOut(failure: Failure, pauses: number[], signal: AbortSignal): Promise<boolean> {
    const kind = kindOf(failure, this.provider);
    const usual = kind === "busy" || kind === "down" ? pauses.shift() : undefined;
    if (usual === undefined) return false;
    const pause = failure.retryAfterMs ?? (kind === "busy" ? this.provider.limitPauseMs : undefined) ?? usual;
    if (pause > LONGEST_PAUSE) return false;
    await this.clock.sleep(pause, signal);
    return true;
  }

  /** Throws if the server dropped part of the prompt without saying so. */
  async #requireUncut(request: ChatRequest, { usage, fingerprint }: Draft, signal: AbortSignal): Promise<void> {
    // Ollama signs its chunks, so it is known at any address.
    this.#cutsPrompts ||= fingerprint === "fp_ollama";
    if (!this.#cutsPrompts || usage.input === 0) return;
    const context = await this.contextSize(signal);
    // A reply that runs past the context pushes the start of the prompt out of it.
    if (usage.input + usage.output <= (context ?? Infinity)) {
      if (!mayBeCut(request, usage.input, context)) return;
      const probe = await this.#send(probeOf(request), { signal });
      if (probe instanceof Draft && probe.usage.input > usage.input) return;
    }
    throw new OverflowError(message("model.cut", { model: this.name }));
  }

  async #request(messages: ModelMessage[], tools: ToolSpec[], pictures: boolean): Promise<ChatRequest> {
    if (tools.length > MOST_TOOLS) this.log.warn({ tools: tools.length }, `Only ${MOST_TOOLS} tools are offered`);
    const offered = tools.slice(0, MOST_TOOLS).map((tool) => wireTool(tool, this.provider));
    return {
      model: this.name,
      messages: await wireMessages(messages, this.provider, pictures),
      tools: offered.length > 0 ? offered : undefined,
    };
  }

  #send(request: ChatRequest, options: StreamOptions): Promise<Draft | Failure> {
    const { api, fields } = this.#dialect;
    if (api === "responses") return this.#client.send(api, { ...responsesBody(request), ...fields }, options);
    const messages = request.messages.map(({ [OUTPUT_ITEMS]: _, ...message }) => message);
    const body = { ...request, messages, stream: true, stream_options: { include_usage: true }, ...fields };
    return this.#client.send(api, body, options);
  }
}
