import { Hono } from "hono";
import {
  type Channel,
  type ChannelStatus,
  DeliveryError,
  type Inbox,
  type IncomingFile,
  type Quote,
} from "../../chat/channel.ts";
import type { Message } from "../../chat/message.ts";
import { type Clock, MINUTE, systemClock, untilAborted } from "../../clock.ts";
import type { Log } from "../../config/log.ts";
import type { Settings } from "../../config/settings.ts";
import { messageOf, PincerError } from "../../errors.ts";
import { Reconnector } from "../reconnector.ts";
import { placeOf } from "./address.ts";
import { describeBot } from "./check.ts";
import { SlackClient } from "./client.ts";
import { type Bot, threadQuote } from "./events.ts";
import { type Answer, Listener } from "./listener.ts";
import { render, type SlackPart } from "./render.ts";
import { eventRoutes } from "./routes.ts";
import { edit, send } from "./send.ts";
import { listenOnSocket } from "./socket.ts";

export class SlackChannel implements Channel<SlackPart> {
  readonly name = "slack";
  readonly forms = true;
  readonly routes: Hono;
  readonly #client: SlackClient;
  readonly #reconnector: Reconnector;
  #listener?: Listener;
  #bot: Bot = { id: "", name: "pincer" };

  constructor(
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly clock: Clock = systemClock,
  ) {
    const { appToken, signingSecret } = settings.slack;
    this.#client = new SlackClient(settings.slack);
    this.#reconnector = new Reconnector("Slack", log, clock);
    this.routes =
      signingSecret && !appToken ? eventRoutes(signingSecret, clock, (body) => this.#hear(body)) : new Hono();
  }

  start(inbox: Inbox): void {
    const { appToken } = this.settings.slack;
    const [client, log] = [this.#client, this.log];
    const listener = new Listener(client, inbox, log, this.clock);
    this.#listener = listener;
    this.#reconnector.start(async (up, signal) => {
      const detail = await untilAborted(describeBot(client, this.settings.slack), signal);
      this.#bot = await untilAborted(listener.botUser(), signal);
      if (appToken) return listenOnSocket({ client, listener, appToken, log }, () => up(detail), signal);
      up(detail);
      // Nothing else would show that the token has been revoked.
      await this.clock.sleep(5 * MINUTE, signal);
    });
  }

  stop(): Promise<void> {
    this.#listener = undefined;
    return this.#reconnector.stop();
  }

  status(): ChannelStatus {
    return this.#reconnector.status;
  }

  render(message: Message): SlackPart[] {
    return render(message);
  }

  send(address: string, part: SlackPart): Promise<string> {
    return send(this.#client, address, part);
  }

  edit(address: string, id: string, part: SlackPart): Promise<void> {
    return edit(this.#client, address, id, part);
  }

  /** Slack's limits: one message a second to a channel, and 50 edits a minute in all. */
  pace(address: string, call: "send" | "edit"): { key: string; gapMs: number }[] {
    const gapMs = this.settings.chat.messageGapMs;
    const channel = { key: `slack:${placeOf(address).channel}`, gapMs };
    return call === "send" ? [channel] : [channel, { key: "slack:edits", gapMs: Math.ceil((gapMs * 60) / 50) }];
  }

  /** Opens the direct chat with a user. A message could be sent to the user's id, but a file cannot. */
  async directAddress(user: string): Promise<string> {
    const { channel } = await this.#client.call((web) => web.conversations.open({ users: user }));
    if (!channel?.id) throw new DeliveryError(`Slack opened no direct conversation with ${user}.`, "never");
    return channel.id;
  }

  download(file: IncomingFile, signal: AbortSignal): Promise<Uint8Array> {
    return this.#client.download(file, signal);
  }

  async threadBefore(address: string, message: string, signal: AbortSignal): Promise<(Quote & { id: string })[]> {
    const { channel, thread_ts: ts = message } = placeOf(address);
    const bot = (await this.#listener?.botUser()) ?? this.#bot;
    const messages: unknown[] = [];
    let cursor: string | undefined;
    do {
      const query = { channel, ts, latest: message, limit: 200, cursor };
      const page = await untilAborted(
        this.#client.call((web) => web.conversations.replies(query)),
        signal,
      );
      messages.push(...(page.messages ?? []));
      cursor = page.response_metadata?.next_cursor;
    } while (cursor);
    // Every page begins with the message that opened the thread.
    const quotes = new Map(messages.flatMap((said) => threadQuote(said, channel, bot)).map((said) => [said.id, said]));
    return [...quotes.values()].filter((said) => Number(said.ts) < Number(message));
  }

  /** Slack keeps a message that starts with a slash for itself, and runs no slash command in a thread. */
  commandPrefix(address: string): string {
    return placeOf(address).thread_ts ? `@${this.#bot.name} /` : "/pincer ";
  }

  async #hear(body: unknown): Promise<Answer> {
    if (!this.#listener) throw new PincerError("The Slack channel is stopped.");
    return this.#listener.hear(body).catch((error) => {
      this.log.warn(`A Slack event was not acknowledged: ${messageOf(error)}`);
      throw error;
    });
  }
}
