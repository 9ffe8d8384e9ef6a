import type { Api } from "grammy";
import { Hono } from "hono";
import type { Channel, ChannelStatus, Inbox, IncomingFile } from "../../chat/channel.ts";
import type { Message } from "../../chat/message.ts";
import { type Clock, MINUTE, systemClock } from "../../clock.ts";
import type { Log } from "../../config/log.ts";
import type { Settings } from "../../config/settings.ts";
import { messageOf, PincerError } from "../../errors.ts";
import { LANGUAGES, type Language, worded } from "../../messages/index.ts";
import { Reconnector } from "../reconnector.ts";
import { shortened } from "../split.ts";
import { placeOf } from "./address.ts";
import { grammySignal, TelegramClient } from "./client.ts";
import { render, type TelegramPart } from "./render.ts";
import { edit, send } from "./send.ts";
import { type Identity, migrationIn, translate } from "./updates.ts";
import { type Webhook, webhookOf, webhookRoutes } from "./webhook.ts";

const WANTED = ["message", "callback_query"] as const;
const POLL_SECONDS = 25;
const REST_AFTER_EMPTY_POLL_MS = 50;
const LONGEST_TAP_NOTICE = 200;

export class TelegramChannel implements Channel<TelegramPart> {
  readonly name = "telegram";
  readonly forms = false;
  readonly routes: Hono;
  readonly #client: TelegramClient;
  readonly #reconnector: Reconnector;
  readonly #webhook?: Webhook;
  readonly #gapMs: number;
  #inbox?: Inbox;
  #identity?: Identity;
  #offset?: number;

  constructor(
    { telegram, chat }: Settings,
    private readonly log: Log,
    private readonly clock: Clock = systemClock,
  ) {
    const { webhookUrl, botToken } = telegram;
    this.#client = new TelegramClient(telegram);
    this.#reconnector = new Reconnector("Telegram", log, clock);
    this.#gapMs = chat.messageGapMs;
    this.#webhook = webhookUrl && botToken ? webhookOf(webhookUrl, botToken) : undefined;
    this.routes = this.#webhook ? webhookRoutes(this.#webhook, (update) => this.#accept(update)) : new Hono();
  }

  start(inbox: Inbox): void {
    this.#inbox = inbox;
    this.#reconnector.start(async (up, signal) => {
      const { username } = await this.#identify(signal);
      this.#setMenu(inbox.language ?? "en", {}, signal);
      for (const language of LANGUAGES) this.#setMenu(inbox.language ?? language, { language_code: language }, signal);
      if (this.#webhook) await this.#register(this.#webhook, () => up(`@${username}, by webhook`), signal);
      else await this.#poll(() => up(`@${username}, by long polling`), signal);
    });
  }

  showMenu(user: string, language: Language): void {
    this.#setMenu(language, { scope: { type: "chat", chat_id: user } });
  }

  #setMenu(language: Language, audience: Parameters<Api["setMyCommands"]>[1], signal?: AbortSignal): void {
    const commands = this.#inbox?.commands ?? [];
    const menu = commands.map(({ name, description }) => ({
      command: name,
      description: worded(description, language),
    }));
    this.#optional(this.#client.call((api) => api.setMyCommands(menu, audience, signal && grammySignal(signal))));
  }

  stop(): Promise<void> {
    this.#inbox = undefined;
    return this.#reconnector.stop();
  }

  status(): ChannelStatus {
    return this.#reconnector.status;
  }

  render(message: Message): TelegramPart[] {
    return render(message);
  }

  async send(address: string, part: TelegramPart): Promise<string> {
    return String(await send(this.#client, address, part));
  }

  edit(address: string, id: string, part: TelegramPart): Promise<void> {
    return edit(this.#client, address, Number(id), part);
  }

  /** One message a second to a chat, 20 a minute to a group, 30 a second in all. Edits count as messages. */
  pace(address: string): { key: string; gapMs: number }[] {
    const { chat } = placeOf(address);
    return [
      { key: `telegram:${chat}`, gapMs: chat < 0 ? 3 * this.#gapMs : this.#gapMs },
      { key: "telegram", gapMs: Math.ceil(this.#gapMs / 30) },
    ];
  }

  async directAddress(user: string): Promise<string> {
    return user;
  }

  download(file: IncomingFile, signal: AbortSignal): Promise<Uint8Array> {
    return this.#client.download(file, signal);
  }

  async #identify(signal?: AbortSignal): Promise<Identity> {
    this.#identity ??= await this.#client.call((api) => api.getMe(signal && grammySignal(signal)));
    return this.#identity;
  }

  async #poll(up: () => void, signal: AbortSignal): Promise<void> {
    // A webhook left from an earlier set-up would block polling.
    if (this.#offset === undefined) {
      await this.#optional(this.#client.call((api) => api.deleteWebhook({}, grammySignal(signal))));
    }
    // The first poll returns at once, so that the status is soon known.
    for (let timeout = 0; !signal.aborted; timeout = POLL_SECONDS) {
      const query = { offset: this.#offset, timeout, allowed_updates: WANTED };
      const updates = await this.#client.call((api) => api.getUpdates(query, grammySignal(signal)));
      for (const update of updates) {
        await this.#accept(update);
        // Asking for a higher offset is what confirms an update.
        this.#offset = update.update_id + 1;
      }
      up();
      if (updates.length === 0 && timeout > 0) await this.clock.sleep(REST_AFTER_EMPTY_POLL_MS, signal);
    }
  }

  async #register({ url, secret }: Webhook, up: () => void, signal: AbortSignal): Promise<void> {
    const options = { secret_token: secret, allowed_updates: WANTED };
    await this.#client.call((api) => api.setWebhook(url, options, grammySignal(signal)));
    while (!signal.aborted) {
      up();
      // Nothing else would show that the token has been revoked.
      await this.clock.sleep(5 * MINUTE, signal);
      await this.#client.call((api) => api.getMe(grammySignal(signal)));
    }
  }

  async #accept(update: unknown): Promise<void> {
    const translated = translate(update, await this.#identify());
    if (!this.#inbox) throw new PincerError("The Telegram channel is stopped.");
    const moved = migrationIn(update);
    if (moved) this.#inbox.move(this.name, moved.from, moved.to);
    if (!translated) return;
    const { event, query } = translated;
    const { notice } = this.#inbox.receive(this.name, event);
    if (query) {
      const text = notice && shortened(notice, LONGEST_TAP_NOTICE);
      this.#optional(this.#client.call((api) => api.answerCallbackQuery(query, { text })));
    } else if (notice) {
      for (const part of render({ kind: "text", text: notice })) this.#optional(this.send(event.user.id, part));
    }
  }

  async #optional(call: Promise<unknown>): Promise<void> {
    await call.catch((error) => this.log.debug(`An optional Telegram call failed: ${messageOf(error)}`));
  }
}
