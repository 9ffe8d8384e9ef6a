import type { Api, GrammyError } from "grammy";
import { ChatMoved, DeliveryError, type IncomingFile } from "../../chat/channel.ts";
import { SECOND } from "../../clock.ts";
import { redact } from "../../config/log.ts";
import type { Settings } from "../../config/settings.ts";
import { InputError, PincerError } from "../../errors.ts";
import { checkDownloadSize, readDownload } from "../files.ts";

const TIMEOUT_SECONDS = 60;

/** Calls Telegram. grammY's own errors hold the token in an address, so none of them leaves this class. */
export class TelegramClient {
  readonly #token: string;
  readonly #root: string;
  #api?: Api;

  constructor({ botToken, apiRoot }: Settings["telegram"]) {
    this.#token = botToken ?? "";
    this.#root = apiRoot ?? "https://api.telegram.org";
  }

  /** Calls Telegram's Bot API, and turns any failure into a `DeliveryError`. */
  async call<T>(request: (api: Api) => Promise<T>): Promise<T> {
    if (!this.#token) throw new DeliveryError("Telegram has no bot token. Set TELEGRAM_BOT_TOKEN.", "later");
    const { Api, GrammyError } = await import("grammy");
    this.#api ??= new Api(this.#token, { apiRoot: this.#root, timeoutSeconds: TIMEOUT_SECONDS });
    try {
      return await request(this.#api);
    } catch (error) {
      throw error instanceof GrammyError ? this.#refusal(error) : this.#unreachable();
    }
  }

  async download(file: IncomingFile, signal: AbortSignal): Promise<Uint8Array> {
    checkDownloadSize(file, file.size);
    const { file_path: path } = await this.call((api) => api.getFile(file.id, grammySignal(signal)));
    try {
      const patience = AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_SECONDS * SECOND)]);
      const response = await fetch(`${this.#root}/file/bot${this.#token}/${path}`, { signal: patience });
      if (response.ok) return await readDownload(file, response);
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof InputError) throw error;
    }
    throw new PincerError(`Telegram did not hand over ${file.name}. Send it again.`);
  }

  #refusal({ error_code: code, description, parameters }: GrammyError): DeliveryError {
    const words = redact(String(description), [this.#token]);
    if (code === 401 || code === 404) {
      return new DeliveryError("Telegram refuses the bot token. Copy TELEGRAM_BOT_TOKEN from @BotFather.", "later");
    }
    if (code === 409) {
      const remedy = "Stop it, or give Pincer a bot of its own.";
      return new DeliveryError(`Another program takes this bot's Telegram updates (${words}). ${remedy}`, "later");
    }
    if (parameters.migrate_to_chat_id) return new ChatMoved(String(parameters.migrate_to_chat_id));
    if (code === 429) {
      return new DeliveryError("Telegram asks Pincer to slow down.", "later", (parameters.retry_after ?? 1) * SECOND);
    }
    if (code >= 400 && code < 500) return new DeliveryError(`Telegram refused: ${words}`, "never");
    return new DeliveryError(`Telegram is failing (${words}).`, "later");
  }

  #unreachable(): DeliveryError {
    const { host } = new URL(this.#root);
    return new DeliveryError(`Cannot reach Telegram at ${host}. Check the network and TELEGRAM_API_ROOT.`, "later");
  }
}

/** grammY takes the standard signal, but declares a polyfill's. */
export function grammySignal(signal: AbortSignal): Parameters<Api["getMe"]>[0] {
  return signal as unknown as Parameters<Api["getMe"]>[0];
}
