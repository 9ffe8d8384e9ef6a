import { type Clock, MINUTE, SECOND } from "../../clock.ts";
import type { Log } from "../../config/log.ts";
import type { Settings } from "../../config/settings.ts";
import { PincerError } from "../../errors.ts";
import type { ToolSpec } from "../../tools/call.ts";
import { Connection, type StreamOptions } from "./connection.ts";
import { Draft } from "./draft.ts";
import { errorOf, type Failure, kindOf } from "./failure.ts";
import type { JsonObject } from "./json.ts";
import { hasPictures, type Message, wireMessages } from "./messages.ts";
import { ADJUSTMENTS, OPENAI_URL, type Provider, providerOf } from "./providers.ts";
import { type Reply, replyOf } from "./reply.ts";
import { wireTool } from "./schemas.ts";

export { OverflowError, toolsRemedy } from "./failure.ts";
export type { Message } from "./messages.ts";
export type { AssistantMessage, Call, Reply } from "./reply.ts";

/** One request to the model, with its retries. */
export type Ask = (messages: Message[], tools: ToolSpec[], options: StreamOptions) => Promise<Reply>;

const MOST_TOOLS = 128;
const RETRY_PAUSES = [0.5 * SECOND, 2 * SECOND, 5 * SECOND];
const LONGEST_PAUSE = MINUTE;

/** A Chat Completions server. It runs no tool, so sending a request again never repeats a call. */
export class Model {
  readonly available: boolean;
  readonly name: string;
  readonly host: string;
  readonly provider: Provider;
  readonly #connection: Connection;
  readonly #adjustments = new Set<JsonObject>();
  #vision: boolean;

  constructor(
    settings: Settings["model"],
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    const { apiKey, baseUrl: url = OPENAI_URL } = settings;
    this.available = Boolean(apiKey || settings.baseUrl);
    this.provider = providerOf(settings);
    this.name = settings.name ?? this.provider.defaultModel ?? "";
    this.host = new URL(url).host;
    this.#vision = settings.vision ?? true;
    this.#connection = new Connection({ url, apiKey, patienceMs: (this.provider.slow ? 5 : 3) * MINUTE }, clock);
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

  readonly ask: Ask = async (messages, tools, options) => {
    this.require();
    const pauses = [...RETRY_PAUSES];
    let pictures = this.#vision && messages.some(hasPictures);
    for (;;) {
      const answer = await this.#connection.send(await this.#body(messages, tools, pictures), options);
      if (answer instanceof Draft) return replyOf(answer, tools);
      this.log.warn({ status: answer.status, words: answer.words }, "A model request failed");
      if (this.#adjustTo(answer)) continue;
      const kind = kindOf(answer);
      // A refusal in other words may be about this one picture, so it teaches nothing.
      if (pictures && (kind === "blind" || kind === "refused")) {
        if (kind === "blind") this.#vision = false;
        pictures = false;
        continue;
      }
      const pause = kind === "busy" || kind === "down" ? pauses.shift() : undefined;
      if (pause === undefined || (answer.retryAfterMs ?? 0) > LONGEST_PAUSE) {
        throw errorOf(answer, { host: this.host, model: this.name, provider: this.provider });
      }
      await this.clock.sleep(answer.retryAfterMs ?? pause, options.signal);
    }
  };

  #adjustTo({ words }: Failure): boolean {
    const found = ADJUSTMENTS.find(({ refusal, fields }) => refusal.test(words) && !this.#adjustments.has(fields));
    if (found) this.#adjustments.add(found.fields);
    return found !== undefined;
  }

  async #body(messages: Message[], tools: ToolSpec[], pictures: boolean): Promise<JsonObject> {
    if (tools.length > MOST_TOOLS) this.log.warn({ tools: tools.length }, `Only ${MOST_TOOLS} tools are offered`);
    const offered = tools.slice(0, MOST_TOOLS).map((tool) => wireTool(tool, this.provider));
    const body = {
      model: this.name,
      messages: await wireMessages(messages, this.provider, pictures),
      tools: offered.length > 0 ? offered : undefined,
      stream: true,
      stream_options: { include_usage: true },
    };
    return Object.assign(body, ...this.#adjustments);
  }
}
