import { Faults } from "./person.ts";
import type { Shown } from "./platform.ts";
import {
  checkFile,
  checkKeyboard,
  checkText,
  type Entity,
  mentionsIn,
  parametersOf,
  Refusal,
} from "./telegram-limits.ts";

export interface TelegramMessage extends Shown {
  entities: Entity[];
  /** The data of every button that it has had, by label. */
  data: Map<string, string>;
}

type Fault = 400 | 401 | 403 | 409 | 429 | 502 | "down";
const FAULTS = {
  400: "injected",
  401: "Unauthorized",
  403: "Forbidden: bot was blocked by the user",
  409: "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running",
  429: "Too Many Requests: retry after 1",
  502: "Bad Gateway",
};

/** The Bot API on loopback. It refuses what Telegram refuses. */
export class TelegramApi {
  readonly token = "7000001:AAH-a-token-that-only-the-test-double-takes";
  readonly bot = { id: 7000001, is_bot: true, first_name: "Pincer", username: "pincer_bot" };
  readonly calls: { method: string; parameters: Record<string, any> }[] = [];
  readonly sent: TelegramMessage[] = [];
  readonly refused: string[] = [];
  readonly mentioned: string[] = [];
  /** Answers to taps, by the tap's id. */
  readonly answers = new Map<string, string | undefined>();
  readonly files = new Map<string, Uint8Array>();
  /** Updates that the bot has not confirmed. */
  pending: { update: { update_id: number }; handedOut?: boolean }[] = [];
  menu: { command: string; description: string }[] = [];
  /** Those for one language or one chat. */
  menus = {};
  webhook?: { url: string; secret?: string };
  /** The supergroups that groups have become. */
  readonly upgraded = new Map<number, number>();
  #faults = new Faults<Fault>();
  #lastWrite = new Map<number, number>();
  #poll?: (conflict: boolean) => void;
  #server = Bun.serve({ hostname: "127.0.0.1", port: 0, idleTimeout: 0, fetch: (request) => this.#serve(request) });
  readonly url = this.#server.url.origin;

  /** `gapMs`: writes to one chat that come closer than this get a 429; three times this in a group. */
  constructor(readonly gapMs = 0) {}

  /** Fails the next calls of a method, or of all (`*`). Returns a function that ends the fault. */
  fail(method: string, fault: Fault, times = 1) {
    const mend = this.#faults.add(method, fault, times);
    if (method === "*" || method === "getUpdates") this.#poll?.(false);
    return mend;
  }

  async stop() {
    this.#poll?.(false);
    await this.#server.stop(true);
  }

  protected enqueue(update: { update_id: number }) {
    const entry = { update };
    this.pending.push(entry);
    this.#poll?.(false);
    return entry;
  }

  async #serve(request: Request): Promise<Response> {
    const [, download, token, method = ""] = /^(\/file)?\/bot([^/]*)\/(.*)$/.exec(new URL(request.url).pathname) ?? [];
    // An answer before the end of an upload would break the connection.
    const parameters = await parametersOf(request);
    const fault = this.#faults.take(download ? "download" : method);
    if (fault === "down") return new Response("<h1>Bad Gateway</h1>", { status: 502 });
    try {
      if (token !== this.token) throw new Refusal("Unauthorized", 401);
      if (fault) throw new Refusal(FAULTS[fault], fault, fault === 429 ? { retry_after: 1 } : undefined);
      if (download) return new Response(this.files.get(method) as BodyInit);
      this.calls.push({ method, parameters });
      return Response.json({ ok: true, result: await this.#call(method, parameters, request.signal) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { code, message, hints } = error;
      if (!fault && ![401, 409].includes(code) && !/not modified|upgraded/.test(message))
        this.refused.push(`${method}: ${message}`);
      return Response.json({ ok: false, error_code: code, description: message, parameters: hints }, { status: code });
    }
  }

  async #call(method: string, p: Record<string, any>, signal: AbortSignal): Promise<unknown> {
    const migrate_to_chat_id = this.upgraded.get(p.chat_id);
    if (migrate_to_chat_id)
      throw new Refusal("group chat was upgraded to a supergroup chat", 400, { migrate_to_chat_id });
    switch (method) {
      case "getMe":
        return this.bot;
      case "getUpdates":
        return this.#getUpdates(p, signal);
      case "setWebhook":
        if (!/^[\w-]{1,256}$/.test(p.secret_token ?? "x"))
          throw new Refusal("secret token contains unallowed characters");
        this.webhook = { url: p.url, secret: p.secret_token };
        return true;
      case "deleteWebhook":
        this.webhook = undefined;
        return true;
      case "setMyCommands":
        for (const { command, description } of p.commands) {
          if (!/^[a-z\d_]{1,32}$/.test(command) || !/^.{1,256}$/.test(description))
            throw new Refusal("BOT_COMMAND_INVALID");
        }
        if (p.scope || p.language_code) this.menus[p.scope?.chat_id ?? p.language_code] = p.commands;
        else this.menu = p.commands;
        return true;
      case "answerCallbackQuery":
        if (p.text?.length > 200) throw new Refusal("MESSAGE_TOO_LONG");
        if (!this.answers.has(p.callback_query_id)) this.answers.set(p.callback_query_id, p.text);
        return true;
      case "getFile":
        if (!this.files.has(p.file_id)) throw new Refusal("invalid file_id");
        if (this.files.get(p.file_id)!.length > 20 * 1024 * 1024) throw new Refusal("file is too big");
        return { file_id: p.file_id, file_path: p.file_id };
      case "sendMessage":
        return this.#add(p, this.#content(p));
      case "sendPhoto":
      case "sendAnimation":
      case "sendDocument": {
        const kind = method.slice(4).toLowerCase() as "photo";
        const file = { ...p[p[kind].replace("attach://", "")], kind };
        const [text, entities] = [p.caption ?? "", p.caption_entities ?? []];
        await checkFile(kind, file.bytes);
        checkText(text, entities, 1024);
        return this.#add(p, { text, entities, keyboard: [] }, file);
      }
      case "editMessageText": {
        const content = this.#content(p);
        const message = this.sent[p.message_id - 1];
        if (message?.address.split(":")[0] !== String(p.chat_id)) throw new Refusal("message to edit not found");
        if (message.file) throw new Refusal("there is no text in the message to edit");
        const { text, entities, buttons, data } = message;
        const keyboard = buttons.map((text) => ({ text, callback_data: data.get(text) }));
        if (Bun.deepEquals(content, { text, entities, keyboard })) throw new Refusal("message is not modified");
        this.#throttle(p.chat_id);
        return this.#show(message, content);
      }
      default:
        throw new Refusal("Not Found", 404);
    }
  }

  async #getUpdates({ offset = 0, timeout = 0 }: Record<string, any>, signal: AbortSignal) {
    if (this.webhook) throw new Refusal("Conflict: can't use getUpdates method while webhook is active", 409);
    this.#poll?.(true);
    // An update that a test delivers again has an old id, and is handed out once more all the same.
    this.pending = this.pending.filter(({ update, handedOut }) => !handedOut || update.update_id >= offset);
    if (this.pending.length === 0 && timeout > 0) {
      const { promise, resolve } = Promise.withResolvers<boolean>();
      const timer = setTimeout(resolve, timeout * 1000, false);
      signal.addEventListener("abort", () => resolve(false));
      this.#poll = resolve;
      const conflict = await promise.finally(() => clearTimeout(timer));
      if (conflict) throw new Refusal(FAULTS[409], 409);
    }
    const batch = this.pending.slice(0, 100);
    for (const entry of batch) entry.handedOut = true;
    return batch.map(({ update }) => update);
  }

  #content(p: Record<string, any>) {
    const content = {
      text: (p.text ?? "") as string,
      entities: (p.entities ?? []) as Entity[],
      keyboard: (p.reply_markup?.inline_keyboard.flat() ?? []) as { text: string; callback_data: string }[],
    };
    if (!content.text.trim()) throw new Refusal("message text is empty");
    if (p.parse_mode) throw new Refusal("this double reads entities only");
    checkText(content.text, content.entities, 4096);
    checkKeyboard(content.keyboard);
    return content;
  }

  #add(p: Record<string, any>, content: Content, file?: Shown["file"]) {
    if (!Number.isInteger(p.chat_id)) throw new Refusal("chat not found");
    this.#throttle(p.chat_id);
    const address = [p.chat_id, p.message_thread_id].filter(Boolean).join(":");
    const id = String(this.sent.length + 1);
    const message = { id, address, file, text: "", entities: [], buttons: [], versions: [], data: new Map() };
    this.sent.push(message);
    return this.#show(message, content);
  }

  #show(message: TelegramMessage, { text, entities, keyboard }: Content) {
    Object.assign(message, { text, entities, buttons: keyboard.map(({ text }) => text) });
    message.versions.push(text);
    for (const button of keyboard) message.data.set(button.text, button.callback_data);
    this.mentioned.push(...mentionsIn(text, entities));
    return { message_id: Number(message.id), date: 1, chat: { id: Number.parseInt(message.address, 10) }, text };
  }

  #throttle(chat: number) {
    const early = (this.#lastWrite.get(chat) ?? 0) + this.gapMs * (chat < 0 ? 3 : 1) - Date.now();
    if (early > 0) throw new Refusal("Too Many Requests", 429, { retry_after: Math.ceil(early / 1000) });
    this.#lastWrite.set(chat, Date.now());
  }
}

interface Content {
  text: string;
  entities: Entity[];
  keyboard: { text: string; callback_data: string }[];
}
