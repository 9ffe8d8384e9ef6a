import { DeliveryError } from "../../chat/channel.ts";
import type { Attachment } from "../../config/files.ts";
import { MB, readAttachment } from "../files.ts";
import { placeOf } from "./address.ts";
import type { TelegramClient } from "./client.ts";
import type { TelegramPart } from "./render.ts";

const LARGEST_FILE = 50 * MB;
const PHOTO = { bytes: 10 * MB, sides: 10_000, ratio: 20 };
// A preview would make Telegram fetch an address that nobody approved.
const NO_PREVIEW = { link_preview_options: { is_disabled: true } };

export async function send(client: TelegramClient, address: string, part: TelegramPart): Promise<number> {
  if (part.file) return sendFile(client, address, part, part.file);
  const { chat, topic } = placeOf(address);
  const options = { ...optionsOf(part), message_thread_id: topic };
  return (await client.call((api) => api.sendMessage(chat, part.text, options))).message_id;
}

/** Edits a message. A part with no keyboard takes the message's buttons away. */
export async function edit(client: TelegramClient, address: string, id: number, part: TelegramPart): Promise<void> {
  if (part.file) throw new DeliveryError("A file that was sent cannot be edited.", "never");
  try {
    await client.call((api) => api.editMessageText(placeOf(address).chat, id, part.text, optionsOf(part)));
  } catch (error) {
    if (!(isRefusal(error) && error.message.includes("message is not modified"))) throw error;
  }
}

function optionsOf({ entities, keyboard }: TelegramPart) {
  return { ...NO_PREVIEW, entities, reply_markup: keyboard && { inline_keyboard: keyboard } };
}

async function sendFile(
  client: TelegramClient,
  address: string,
  part: TelegramPart,
  file: Attachment,
): Promise<number> {
  const { InputFile } = await import("grammy");
  const { chat, topic } = placeOf(address);
  const bytes = await readAttachment(file, LARGEST_FILE);
  const options = {
    message_thread_id: topic,
    ...(part.text && { caption: part.text, caption_entities: part.entities }),
  };
  // The name goes into a header as it is.
  const name = file.name.replace(/[\p{Cc}";\\]/gu, "_");
  const sendAs = async (method: "sendPhoto" | "sendAnimation" | "sendDocument"): Promise<number> =>
    (await client.call<{ message_id: number }>((api) => api[method](chat, new InputFile(bytes, name), options)))
      .message_id;

  try {
    if (file.kind === "animation") return await sendAs("sendAnimation");
    if (file.kind === "photo" && (await fitsPhoto(bytes))) return await sendAs("sendPhoto");
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
  return sendAs("sendDocument");
}

async function fitsPhoto(bytes: Buffer): Promise<boolean> {
  if (bytes.length > PHOTO.bytes) return false;
  try {
    const { width, height } = await new Bun.Image(bytes).metadata();
    return width + height <= PHOTO.sides && Math.max(width / height, height / width) <= PHOTO.ratio;
  } catch {
    return false;
  }
}

function isRefusal(error: unknown): error is DeliveryError {
  return error instanceof DeliveryError && error.retry === "never";
}
