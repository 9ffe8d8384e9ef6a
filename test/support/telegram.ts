import { until } from "./basics.ts";
import { Reader } from "./person.ts";
import type { Person, Platform, Shown } from "./platform.ts";
import { TelegramApi, type TelegramMessage } from "./telegram-api.ts";

const GROUP = -1001234;
const NAMES: Record<string, string> = { 101: "Owner", 102: "Colleague", 666: "Stranger" };

/** Telegram, with people in it: `const owner = new TelegramDouble().person(); await owner.say("/help")`. */
export class TelegramDouble extends TelegramApi implements Platform {
  readonly name = "telegram";
  readonly users = { owner: "101", colleague: "102", stranger: "666" };
  readonly mode: "polling" | "webhook";
  #updates = 0;
  #last?: { update_id: number };

  constructor({ mode = "polling", gapMs = 0 }: { mode?: "polling" | "webhook"; gapMs?: number } = {}) {
    super(gapMs);
    this.mode = mode;
  }

  env(gatewayUrl?: string): Record<string, string> {
    if (this.mode === "webhook" && !gatewayUrl) throw new Error("A webhook needs the gateway's address");
    return {
      TELEGRAM_BOT_TOKEN: this.token,
      TELEGRAM_API_ROOT: this.url,
      TELEGRAM_ALLOWED_USERS: `${this.users.owner},${this.users.colleague}`,
      PINCER_MESSAGE_GAP_MS: String(this.gapMs),
      ...(this.mode === "webhook" && { TELEGRAM_WEBHOOK_URL: `${gatewayUrl}/telegram/webhook` }),
    };
  }

  person(id = this.users.owner) {
    return new TelegramPerson(this, id, Number(id));
  }

  member(id = this.users.owner, topic = 7) {
    return new TelegramPerson(this, id, GROUP, topic);
  }

  /** Someone in a group that has no topics. */
  inGroup(chat: number, id = this.users.owner) {
    return new TelegramPerson(this, id, chat);
  }

  /** Makes a group a supergroup. A bot that was away for over a day is not `told`. */
  async upgrade(from: number, to: number, { told = true } = {}) {
    this.upgraded.set(from, to);
    if (!told) return;
    await this.inGroup(from).post({ migrate_to_chat_id: to });
    await this.inGroup(to).post({ migrate_from_chat_id: from, from: { id: 1087968824, is_bot: true } });
  }

  /** Sends any update, and waits until the bot has confirmed it. */
  deliver(content: object) {
    this.#last = { update_id: ++this.#updates, ...content };
    return this.redeliver();
  }

  async redeliver() {
    const update = this.#last!;
    if (this.mode === "webhook") await until(() => this.#post(update), "the webhook to take the update");
    else {
      const entry = this.enqueue(update);
      await until(() => !this.pending.includes(entry), "the bot to confirm the update");
    }
  }

  async #post(update: object) {
    if (!this.webhook) return false;
    const headers = {
      "Content-Type": "application/json",
      "X-Telegram-Bot-Api-Secret-Token": this.webhook.secret ?? "",
    };
    const response = await fetch(this.webhook.url, { method: "POST", headers, body: JSON.stringify(update) }).catch(
      () => {},
    );
    return response?.ok;
  }
}

class TelegramPerson extends Reader implements Person {
  readonly address: string;

  constructor(
    private readonly telegram: TelegramDouble,
    readonly id: string,
    private readonly chat: number,
    private readonly topic?: number,
  ) {
    super();
    this.address = topic ? `${chat}:${topic}` : String(chat);
  }

  say(text: string) {
    return this.post({ text: this.#addressed(text) });
  }

  /** Sends a message with exactly these fields: in a group, nothing mentions the bot. */
  post(fields: object) {
    return this.telegram.deliver({
      message: { message_id: 1, date: 1, ...this.#place(), from: this.#from(), ...fields },
    });
  }

  sendFile(name: string, content: string | Uint8Array, caption = "") {
    return this.post({ document: this.document(name, content), caption: this.#addressed(caption) || undefined });
  }

  document(name: string, content: string | Uint8Array) {
    return { ...this.#upload(content), file_name: name, mime_type: Bun.file(name).type.split(";")[0] };
  }

  /** Each file is an update of its own, and only one has the caption. */
  async sendAlbum(files: Record<string, string>, caption?: string, captioned = Object.keys(files).at(-1)) {
    const media_group_id = crypto.randomUUID();
    for (const [name, content] of Object.entries(files)) {
      const words = name === captioned && caption !== undefined && { caption: this.#addressed(caption) };
      await this.post({ document: this.document(name, content), media_group_id, ...words });
    }
  }

  /** Replies to a message that has these fields. */
  reply(text: string, to: object) {
    return this.post({ text: this.#addressed(text), reply_to_message: { message_id: 1, from: this.#from(), ...to } });
  }

  sendPhoto(content: Uint8Array, caption = "") {
    const photo = [this.#upload("thumbnail"), this.#upload(content)];
    return this.post({ photo, caption: this.#addressed(caption) || undefined });
  }

  messages(): TelegramMessage[] {
    return this.telegram.sent.filter(({ address }) => address === this.address);
  }

  notices() {
    return [...this.telegram.answers].flatMap(([tap, text]) => (text && tap.startsWith(`${this.id}:`) ? [text] : []));
  }

  protected press({ id }: Shown, label: string) {
    const buttons = [...this.telegram.sent[Number(id) - 1]!.data];
    const data = (buttons.find(([text]) => text === label) ?? buttons.findLast(([text]) => text.includes(label)))?.[1];
    if (!data) throw new Error(`Message ${id} never had a button ${label}`);
    const message = { message_id: Number(id), date: 1, ...this.#place() };
    const tap = `${this.id}:${crypto.randomUUID()}`;
    return this.telegram.deliver({
      callback_query: { id: tap, from: this.#from(), message, chat_instance: "1", data },
    });
  }

  #addressed(text: string) {
    if (this.chat > 0) return text;
    const mention = `@${this.telegram.bot.username}`;
    return text.startsWith("/") ? text.replace(/^\/\w+/, `$&${mention}`) : `${mention} ${text}`;
  }

  #from() {
    return { id: Number(this.id), is_bot: false, first_name: NAMES[this.id] ?? `User ${this.id}` };
  }

  #place() {
    const chat = {
      id: this.chat,
      type: this.chat > 0 ? "private" : String(this.chat).startsWith("-100") ? "supergroup" : "group",
    };
    return { chat, ...(this.topic && { message_thread_id: this.topic, is_topic_message: true }) };
  }

  #upload(content: string | Uint8Array) {
    const bytes = Buffer.from(content);
    const id = `file-${this.telegram.files.size}`;
    this.telegram.files.set(id, bytes);
    return { file_id: id, file_unique_id: id, file_size: bytes.length };
  }
}
