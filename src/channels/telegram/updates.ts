import { z } from "zod";
import type { Incoming, IncomingFile } from "../../chat/channel.ts";
import { addressOf } from "./address.ts";

export interface Identity {
  id: number;
  username: string;
}

const user = z.object({
  id: z.number(),
  is_bot: z.boolean().optional(),
  first_name: z.string().optional(),
  last_name: z.string().optional(),
  username: z.string().optional(),
  language_code: z.string().optional(),
});
const file = z.object({
  file_id: z.string(),
  file_name: z.string().optional(),
  file_size: z.number().optional(),
  mime_type: z.string().optional(),
});
const place = z.object({
  chat: z.object({ id: z.number(), type: z.string().optional() }),
  message_thread_id: z.number().optional(),
  is_topic_message: z.boolean().optional(),
});
const message = place.extend({
  from: user,
  text: z.string().optional(),
  caption: z.string().optional(),
  reply_to_message: z.object({ from: user.optional(), forum_topic_created: z.object({}).optional() }).optional(),
  photo: z.array(file).optional(),
  document: file.optional(),
  voice: file.optional(),
  audio: file.optional(),
  video: file.optional(),
});
const update = z.object({
  update_id: z.number(),
  message: message.optional(),
  callback_query: z.object({ id: z.string(), from: user, message: place, data: z.string() }).optional(),
});

/** Nothing for an update that is not meant for the bot. `query` is a tap's id, which Telegram wants answered. */
export function translate(value: unknown, bot: Identity): { event: Incoming; query?: string } | undefined {
  const { data } = update.safeParse(value);
  if (!data) return undefined;
  // Each bot counts its updates by itself.
  const id = `${bot.id}:${data.update_id}`;
  const { callback_query: tap, message: said } = data;
  if (tap) return { event: { id, ...originOf(tap.message, tap.from), kind: "tap", button: tap.data }, query: tap.id };
  if (!said || said.from.is_bot) return undefined;

  const written = (said.text ?? said.caption ?? "").trim();
  const recipient = /^\/\w+@(\w+)/.exec(written)?.[1];
  if (recipient && recipient.toLowerCase() !== bot.username.toLowerCase()) return undefined;
  const mention = new RegExp(`(?<=^/\\w+)@${bot.username}\\b|(?<!\\w)@${bot.username}\\b[,:]? ?`, "gi");
  const text = written.replace(mention, "").trim();
  const files = filesOf(said);
  if (!written && files.length === 0) return undefined;

  const direct = said.chat.type === "private";
  // In a forum, every message is also a reply to the one that opened its topic.
  const replies = said.reply_to_message?.from?.id === bot.id && !said.reply_to_message.forum_topic_created;
  if (!(direct || replies || text !== written || /^\/\w/.test(text))) return undefined;
  const words = text || (files.length > 0 ? "" : "/help");
  return { event: { id, ...originOf(said, said.from), kind: "message", text: words, files, direct, addressed: "yes" } };
}

function originOf(where: z.output<typeof place>, from: z.output<typeof user>): Pick<Incoming, "address" | "user"> {
  const name = [from.first_name, from.last_name].filter(Boolean).join(" ") || from.username || String(from.id);
  return {
    // Outside forums, a chain of replies has a thread id too, to which nothing can be sent.
    address: addressOf(where.chat.id, where.is_topic_message ? where.message_thread_id : undefined),
    user: { id: String(from.id), name, language: from.language_code },
  };
}

function filesOf({ photo, document, voice, audio, video }: z.output<typeof message>): IncomingFile[] {
  const largest = photo?.at(-1);
  if (largest) return [{ id: largest.file_id, name: "photo.jpg", size: largest.file_size, image: true }];
  const sent = document ?? voice ?? audio ?? video;
  if (!sent) return [];
  const image = /^image\/(png|jpeg|webp|gif)$/.test(sent.mime_type ?? "");
  return [{ id: sent.file_id, name: sent.file_name ?? (document ? "file" : "recording"), size: sent.file_size, image }];
}
